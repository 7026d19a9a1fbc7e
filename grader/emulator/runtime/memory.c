/* Allocating, copying and setting memory. Trailing flags that change nothing here are left out of
 * the definitions. */
#include "emulator/runtime/runtime.h"

#include <inttypes.h>

#define LARGEST_CARDS_BYTES (UINT64_C(512) << 30)

enum direction { HOST_TO_HOST, HOST_TO_DEVICE, DEVICE_TO_HOST, DEVICE_TO_DEVICE, INFERRED };
enum { PITCH_ALIGNMENT = 512 };

static enum status allocate(void **pointer, size_t bytes, enum region_kind kind)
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

static enum status allocate_pitched(void **pointer, size_t *pitch, size_t width, size_t height)
{
    size_t bytes;
    if (!pitch)
        return STATUS_INVALID_VALUE;
    *pitch = round_up(width, PITCH_ALIGNMENT);
    if (*pitch < width || __builtin_mul_overflow(*pitch, height, &bytes))
        return STATUS_OUT_OF_MEMORY;
    return allocate(pointer, bytes, REGION_DEVICE);
}

/* The program may never look at the error. */
static void warn_of_call(struct phrase mistake, const char *cure)
{
    struct finding finding = {RULE_BAD_CALL, host_place_now(), .cure = cure};
    finding_add(&finding, "%s%s; the call fails", place_prefix(finding.place).text, mistake.text);
}

static enum status release(void *pointer, enum region_kind kind, enum region_kind other_kind)
{
    uint64_t address = (uint64_t)pointer;
    const struct region *region = region_at(address);
    if (!pointer)
        return STATUS_SUCCESS;
    if (region && region->start == address &&
        (region->kind == kind || region->kind == other_kind)) {
        region_free(region);
        return STATUS_SUCCESS;
    }
    if (kind == REGION_REGISTERED)
        return STATUS_NOT_REGISTERED;
    warn_of_call(
        phrase_of("%s is given %s", kind == REGION_PINNED ? "cudaFreeHost" : "cudaFree",
                  region && region->start != address ? "a pointer into the middle of an allocation"
                  : region                           ? "memory that another function allocated"
                  : is_zone_address(address) ? "memory that has been freed already, a double free"
                                             : "a host pointer that CUDA did not allocate"),
        "free each allocation once: cudaMalloc's with cudaFree, and cudaMallocHost's with "
        "cudaFreeHost");
    return STATUS_INVALID_VALUE;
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

/* Where the bytes are, or NULL after a warning. role is like "the source of a copy". */
static char *resolve(const void *pointer, uint64_t bytes, bool must_be_device, const char *role)
{
    uint64_t address = (uint64_t)pointer;
    const struct region *region = region_at(address);
    if (region && bytes <= region->bytes - (address - region->start))
        return region->host + (address - region->start);
    if (pointer && !region && !must_be_device && !is_device_address(address))
        return (char *)pointer;
    if (region)
        warn_of_call(phrase_of("%s is out of bounds: %" PRIu64 " bytes from byte %" PRIu64
                               " of an allocation of %" PRIu64 " bytes",
                               role, bytes, address - region->start, region->bytes),
                     "check the size, which is in bytes");
    else if (pointer && !is_device_address(address))
        warn_of_call(phrase_of("%s is a host pointer where a device pointer is needed", role),
                     "the destination comes first; check the order, and the direction");
    else
        warn_of_call(phrase_of("%s is %s", role,
                               pointer ? "in no allocation, or in a freed one" : "a null pointer"),
                     NULL);
    return NULL;
}

struct rows {
    const void *first;
    size_t pitch;
};

static uint64_t extent_of(struct rows rows, size_t width, size_t height)
{
    uint64_t bytes;
    if (__builtin_mul_overflow(rows.pitch, height - 1, &bytes) ||
        __builtin_add_overflow(bytes, width, &bytes))
        return UINT64_MAX;
    return bytes;
}

/* The stream of a call, and whether the call is one of the Async ones. */
struct queue {
    void *stream;
    bool is_async;
};

static bool is_on_device(const struct region *region)
{
    return region && region->kind <= REGION_VARIABLE;
}

/* Tells the listeners of the rows, and of whether the call returns only once they are done. */
static void announce_rows(struct copy_event row, size_t to_pitch, size_t from_pitch, size_t height,
                          struct queue queue)
{
    bool is_pageable = !row.to.region || (row.from.host && !row.from.region);
    bool stays_on_device =
        is_on_device(row.to.region) && (!row.from.host || is_on_device(row.from.region));
    row.stream = stream_enqueue(queue.stream);
    for (size_t i = 0; anybody_listens() && i < height; i++) {
        ANNOUNCE(copying, &row);
        row.to.host += to_pitch;
        row.from.host = row.from.host ? row.from.host + from_pitch : NULL;
    }
    /* An upload from pageable memory may still be on its way, but its source has been read. */
    if (queue.is_async ? is_pageable && !is_on_device(row.to.region) : !stays_on_device)
        stream_wait(queue.stream);
}

static enum status copy_rows(struct rows to, struct rows from, size_t width, size_t height,
                             unsigned direction, struct queue queue)
{
    void *stream = queue.stream;
    if (direction > INFERRED)
        return STATUS_INVALID_DIRECTION;
    if (stream_check(stream) || !width || !height)
        return stream_check(stream);
    if (width > to.pitch || width > from.pitch)
        return STATUS_INVALID_PITCH;
    char *target = resolve(to.first, extent_of(to, width, height), direction & HOST_TO_DEVICE,
                           "the destination of a cudaMemcpy");
    const char *origin = resolve(from.first, extent_of(from, width, height),
                                 direction & DEVICE_TO_HOST, "the source of a cudaMemcpy");
    if (!target || !origin)
        return STATUS_INVALID_VALUE;
    announce_rows((struct copy_event){.to = {region_at((uint64_t)to.first), target},
                                      .from = {region_at((uint64_t)from.first), origin},
                                      .bytes = width},
                  to.pitch, from.pitch, height, queue);
    for (size_t row = 0; row < height; row++)
        memmove(target + row * to.pitch, origin + row * from.pitch, width);
    return STATUS_SUCCESS;
}

static enum status copy(void *to, const void *from, size_t bytes, unsigned direction,
                        struct queue queue)
{
    return copy_rows((struct rows){to, bytes}, (struct rows){from, bytes}, bytes, 1, direction,
                     queue);
}

static enum status set_rows(struct rows to, int value, size_t width, size_t height,
                            struct queue queue)
{
    void *stream = queue.stream;
    if (stream_check(stream) || !width || !height)
        return stream_check(stream);
    char *target =
        resolve(to.first, extent_of(to, width, height), true, "the target of a cudaMemset");
    if (!target || width > to.pitch)
        return STATUS_INVALID_VALUE;
    announce_rows((struct copy_event){.to = {region_at((uint64_t)to.first), target},
                                      .bytes = width,
                                      .value = value},
                  to.pitch, 0, height, queue);
    for (size_t row = 0; row < height; row++)
        memset(target + row * to.pitch, value, width);
    return STATUS_SUCCESS;
}

/* Copies to the symbol if there is no `to`. */
static enum status copy_symbol(void *to, const void *from, const void *symbol, size_t bytes,
                               size_t offset, unsigned direction, struct queue queue)
{
    const struct region *region = variable_find(symbol);
    if (!region)
        return STATUS_INVALID_SYMBOL;
    if (offset > region->bytes)
        return STATUS_INVALID_VALUE;
    if (direction == HOST_TO_HOST || direction == (to ? HOST_TO_DEVICE : DEVICE_TO_HOST))
        return STATUS_INVALID_DIRECTION;
    void *inside = (void *)(region->start + offset);
    return copy(to ? to : inside, to ? inside : from, bytes, direction, queue);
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

/* The plain call waits for the whole device first. */
static enum status release_device(void *pointer, struct queue queue)
{
    if (stream_check(queue.stream))
        return STATUS_INVALID_HANDLE;
    if (!queue.is_async)
        device_wait();
    return release(pointer, REGION_DEVICE, REGION_MANAGED);
}

/* Defines a call and its Async twin. The work may use `queue`. */
#define WITHOUT_PARENTHESES(...) __VA_ARGS__
#define IN_QUEUE(stream, is_async, work)                                                           \
    ({                                                                                             \
        struct queue queue = {stream, is_async};                                                   \
        work;                                                                                      \
    })
#define STREAM_CALLS(name, parameters, work)                                                       \
    RUNTIME_CALL(name##Async, (WITHOUT_PARENTHESES parameters, void *stream),                      \
                 IN_QUEUE(stream, true, work))                                                     \
    RUNTIME_CALL(name, parameters, IN_QUEUE(NULL, false, work))

/* clang-format off */
RUNTIME_CALL(cudaMallocManaged, (void **out, size_t bytes), allocate(out, bytes, REGION_MANAGED))
RUNTIME_CALL(cudaMallocHost, (void **out, size_t bytes), allocate(out, bytes, REGION_PINNED))
RUNTIME_CALL(cudaHostAlloc, (void **out, size_t bytes), allocate(out, bytes, REGION_PINNED))
RUNTIME_CALL(cudaMallocPitch, (void **out, size_t *pitch, size_t width, size_t height),
             allocate_pitched(out, pitch, width, height))
RUNTIME_CALL(cudaFreeHost, (void *pointer),
             (device_wait(), release(pointer, REGION_PINNED, REGION_PINNED)))
RUNTIME_CALL(cudaHostRegister, (void *pointer, size_t bytes), register_host(pointer, bytes))
RUNTIME_CALL(cudaHostUnregister, (void *pointer),
             (device_wait(), release(pointer, REGION_REGISTERED, REGION_REGISTERED)))
RUNTIME_CALL(cudaHostGetDevicePointer, (void **device, void *host), map_host(device, host))
RUNTIME_CALL(cudaMemGetInfo, (size_t *free, size_t *total), describe_memory(free, total))
RUNTIME_CALL(cudaGetSymbolAddress, (void **out, const void *symbol),
             describe_symbol(symbol, out, NULL))
RUNTIME_CALL(cudaGetSymbolSize, (size_t *out, const void *symbol),
             describe_symbol(symbol, NULL, out))
RUNTIME_CALL(cudaMemPrefetchAsync, (const void *pointer), take_hint(pointer))
RUNTIME_CALL(cudaMemPrefetchAsync_v2, (const void *pointer), take_hint(pointer))
RUNTIME_CALL(cudaMemAdvise, (const void *pointer), take_hint(pointer))
RUNTIME_CALL(cudaMemAdvise_v2, (const void *pointer), take_hint(pointer))

STREAM_CALLS(cudaMalloc, (void **out, size_t bytes),
             stream_check(queue.stream) ? STATUS_INVALID_HANDLE
                                        : allocate(out, bytes, REGION_DEVICE))
STREAM_CALLS(cudaFree, (void *pointer), release_device(pointer, queue))
STREAM_CALLS(cudaMemcpy, (void *to, const void *from, size_t bytes, unsigned direction),
             copy(to, from, bytes, direction, queue))
STREAM_CALLS(cudaMemcpy2D, (void *to, size_t to_pitch, const void *from, size_t from_pitch,
                            size_t width, size_t height, unsigned direction),
             copy_rows((struct rows){to, to_pitch}, (struct rows){from, from_pitch}, width, height,
                       direction, queue))
STREAM_CALLS(cudaMemcpyToSymbol, (const void *symbol, const void *from, size_t bytes,
                                  size_t offset, unsigned direction),
             copy_symbol(NULL, from, symbol, bytes, offset, direction, queue))
STREAM_CALLS(cudaMemcpyFromSymbol, (void *to, const void *symbol, size_t bytes, size_t offset,
                                    unsigned direction),
             copy_symbol(to, NULL, symbol, bytes, offset, direction, queue))
STREAM_CALLS(cudaMemset, (void *to, int value, size_t bytes),
             set_rows((struct rows){to, bytes}, value, bytes, 1, queue))
STREAM_CALLS(cudaMemset2D, (void *to, size_t pitch, int value, size_t width, size_t height),
             set_rows((struct rows){to, pitch}, value, width, height, queue))
/* clang-format on */
