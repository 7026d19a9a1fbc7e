/* Allocating and freeing memory. Trailing flags that change nothing here are left out of the
 * definitions. */
#include "emulator/runtime/copy.h"

#define LARGEST_CARDS_BYTES (UINT64_C(512) << 30)

enum { PITCH_ALIGNMENT = 512 };

enum status memory_reserve(void **pointer, size_t bytes, enum region_kind kind)
{
    if (!pointer)
        return STATUS_INVALID_VALUE;
    *pointer = NULL;
    if (bytes > LARGEST_CARDS_BYTES)
        return STATUS_OUT_OF_MEMORY;
    if (bytes)
        *pointer = (void *)region_allocate(kind, bytes)->start;
    return STATUS_SUCCESS;
}

enum status memory_allocate(void **pointer, size_t bytes, enum region_kind kind)
{
    enum status status = captures_allow_unsafe_call("allocates memory");
    return status ? status : memory_reserve(pointer, bytes, kind);
}

static enum status allocate_pitched(void **pointer, size_t *pitch, size_t width, size_t height)
{
    size_t bytes;
    if (!pitch)
        return STATUS_INVALID_VALUE;
    *pitch = round_up(width, PITCH_ALIGNMENT);
    if (*pitch < width || __builtin_mul_overflow(*pitch, height, &bytes))
        return STATUS_OUT_OF_MEMORY;
    return memory_allocate(pointer, bytes, REGION_DEVICE);
}

static enum status allocate_volume(struct pitched_pointer *out, struct volume size)
{
    size_t rows;
    if (!out || __builtin_mul_overflow(size.y, size.z, &rows))
        return out ? STATUS_OUT_OF_MEMORY : STATUS_INVALID_VALUE;
    *out = (struct pitched_pointer){.width = size.x, .height = size.y};
    return allocate_pitched(&out->first, &out->pitch, size.x, rows);
}

enum status memory_release(void *pointer, enum region_kind kind)
{
    uint64_t address = (uint64_t)pointer;
    const struct region *region = region_at(address);
    if (!pointer)
        return STATUS_SUCCESS;
    if (region && region->start == address &&
        (region->kind == kind || (kind == REGION_DEVICE && region->kind == REGION_MANAGED))) {
        memory_pools_take_back(address);
        region_free(region);
        return STATUS_SUCCESS;
    }
    if (kind == REGION_REGISTERED)
        return STATUS_NOT_REGISTERED;
    warn_of_call(
        phrase_of("%s is given %s", kind == REGION_PINNED ? "cudaFreeHost" : "cudaFree",
                  region && region->start != address ? "a pointer into the middle of an allocation"
                  : region                           ? "memory that another function allocated"
                  : is_zone_address(address)
                      ? "memory that has been freed already, by a free or by cudaDeviceReset"
                      : "a host pointer that CUDA did not allocate"),
        "free each allocation once: cudaMalloc's with cudaFree, and cudaMallocHost's with "
        "cudaFreeHost");
    return STATUS_INVALID_VALUE;
}

enum status memory_free(void *pointer, enum region_kind kind)
{
    enum status status = captures_allow_unsafe_call("frees memory");
    if (status)
        return status;
    ANNOUNCE(waited, TIMELINE_HOST, TIMELINE_ALL);
    return memory_release(pointer, kind);
}

static enum status register_host(void *pointer, size_t bytes)
{
    if (!pointer || !bytes || is_device_address((uint64_t)pointer))
        return STATUS_INVALID_VALUE;
    return region_register(pointer, bytes) ? STATUS_SUCCESS : STATUS_ALREADY_REGISTERED;
}

static enum status map_host(void **device, void *host)
{
    const struct region *region = region_at((uint64_t)host);
    return region && region->kind >= REGION_PINNED ? DELIVER(device, host) : STATUS_INVALID_VALUE;
}

static enum status describe_symbol(const void *symbol, void **address, size_t *bytes)
{
    const struct region *region = variable_find(symbol);
    if (!region)
        return STATUS_INVALID_SYMBOL;
    return address ? DELIVER(address, (void *)region->start) : DELIVER(bytes, region->bytes);
}

static enum status describe_memory(size_t *free_bytes, size_t *total_bytes)
{
    (void)DELIVER(free_bytes, DEVICE_MEMORY_BYTES - regions_device_bytes());
    (void)DELIVER(total_bytes, DEVICE_MEMORY_BYTES);
    return STATUS_SUCCESS;
}

static enum status take_hint(const void *pointer)
{
    const struct region *region = region_at((uint64_t)pointer);
    return region && (region->kind == REGION_MANAGED || region->kind == REGION_MANAGED_VARIABLE)
               ? STATUS_SUCCESS
               : STATUS_INVALID_VALUE;
}

/* clang-format off */
RUNTIME_CALL(cudaMalloc, (void **out, size_t bytes),
             memory_allocate(out, bytes, REGION_DEVICE))
RUNTIME_CALL(cudaMallocManaged, (void **out, size_t bytes),
             memory_allocate(out, bytes, REGION_MANAGED))
RUNTIME_CALL(cudaMallocHost, (void **out, size_t bytes),
             memory_allocate(out, bytes, REGION_PINNED))
RUNTIME_CALL(cudaHostAlloc, (void **out, size_t bytes),
             memory_allocate(out, bytes, REGION_PINNED))
RUNTIME_CALL(cudaMallocPitch, (void **out, size_t *pitch, size_t width, size_t height),
             allocate_pitched(out, pitch, width, height))
RUNTIME_CALL(cudaMalloc3D, (struct pitched_pointer *out, struct volume size),
             allocate_volume(out, size))
RUNTIME_CALL(cudaFree, (void *pointer), memory_free(pointer, REGION_DEVICE))
RUNTIME_CALL(cudaFreeHost, (void *pointer), memory_free(pointer, REGION_PINNED))
RUNTIME_CALL(cudaHostRegister, (void *pointer, size_t bytes), register_host(pointer, bytes))
RUNTIME_CALL(cudaHostUnregister, (void *pointer), memory_free(pointer, REGION_REGISTERED))
RUNTIME_CALL(cudaHostGetDevicePointer, (void **device, void *host), map_host(device, host))
RUNTIME_CALL(cudaMemGetInfo, (size_t *free, size_t *total), describe_memory(free, total))
RUNTIME_CALL(cudaGetSymbolAddress, (void **out, const void *symbol),
             describe_symbol(symbol, out, NULL))
RUNTIME_CALL(cudaGetSymbolSize, (size_t *out, const void *symbol),
             describe_symbol(symbol, NULL, out))
STREAM_CALL(cudaMemPrefetchAsync, (const void *pointer), take_hint(pointer))
STREAM_CALL(cudaMemPrefetchAsync_v2, (const void *pointer), take_hint(pointer))
RUNTIME_CALL(cudaMemAdvise, (const void *pointer), take_hint(pointer))
RUNTIME_CALL(cudaMemAdvise_v2, (const void *pointer), take_hint(pointer))
/* clang-format on */
