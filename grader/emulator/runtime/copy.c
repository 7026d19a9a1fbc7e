/* Copying and setting memory. */
#include "emulator/runtime/copy.h"

#include <inttypes.h>

enum direction { HOST_TO_HOST, HOST_TO_DEVICE, DEVICE_TO_HOST, DEVICE_TO_DEVICE, INFERRED };

char *memory_resolve(const void *pointer, uint64_t bytes, bool must_be_device, const char *role)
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

static enum status refuse(enum status status, const char *mistake, const char *cure)
{
    warn_of_call(phrase_of("%s", mistake), cure);
    return status;
}

static enum status refuse_pitch(enum status status)
{
    return refuse(status, "a row is wider than its pitch", "give both in bytes");
}

static enum status refuse_direction(void)
{
    return refuse(STATUS_INVALID_DIRECTION, "a copy is given a direction that it cannot have",
                  "check the order of the arguments");
}

static uint64_t extent_of(struct rows rows, struct volume size)
{
    uint64_t bytes, slices;
    if (__builtin_mul_overflow(rows.pitch, size.y - 1, &bytes) ||
        __builtin_mul_overflow(rows.slice_pitch, size.z - 1, &slices) ||
        __builtin_add_overflow(bytes, slices, &bytes) ||
        __builtin_add_overflow(bytes, size.x, &bytes))
        return UINT64_MAX;
    return bytes;
}

static bool is_on_device(const struct region *region)
{
    return region && region->kind <= REGION_VARIABLE;
}

static bool is_empty(struct volume size)
{
    return !size.x || !size.y || !size.z;
}

/* Tells the listeners if the call returns only once its rows are done. */
static void announce_return(const struct copy_event *row, void *stream, bool is_async)
{
    bool is_pageable = !row->to.region || (row->from.host && !row->from.region);
    bool stays_on_device =
        is_on_device(row->to.region) && (!row->from.host || is_on_device(row->from.region));
    /* An upload from pageable memory may still be on its way, but its source has been read. */
    if (is_async ? is_pageable && !is_on_device(row->to.region) : !stays_on_device)
        stream_wait(stream);
}

/* Sets the ends of the first row. A graph may run long after its pointers were first checked. */
static bool find_ends(const struct copy *copy, struct copy_event *row)
{
    row->to = (struct copy_end){region_at((uint64_t)copy->to.first),
                                memory_resolve(copy->to.first, extent_of(copy->to, copy->size),
                                               copy->direction & HOST_TO_DEVICE,
                                               "the destination of a cudaMemcpy")};
    row->from = (struct copy_end){
        region_at((uint64_t)copy->from.first),
        memory_resolve(copy->from.first, extent_of(copy->from, copy->size),
                       copy->direction & DEVICE_TO_HOST, "the source of a cudaMemcpy")};
    return row->to.host && row->from.host;
}

static enum status run_copy(const void *data, void *stream)
{
    const struct copy *copy = data;
    struct copy_event first = {.bytes = copy->size.x};
    if (!find_ends(copy, &first))
        return STATUS_INVALID_VALUE;
    first.stream = stream_enqueue(stream);
    for (size_t z = 0; z < copy->size.z; z++) {
        for (size_t y = 0; y < copy->size.y; y++) {
            struct copy_event row = first;
            row.to.host += z * copy->to.slice_pitch + y * copy->to.pitch;
            row.from.host += z * copy->from.slice_pitch + y * copy->from.pitch;
            ANNOUNCE(copying, &row);
            memmove((char *)row.to.host, row.from.host, row.bytes);
        }
    }
    announce_return(&first, stream, copy->is_async);
    return STATUS_SUCCESS;
}

enum status copy_work(struct copy copy, bool is_async, struct work *work)
{
    *work = (struct work){.kind = WORK_COPY};
    if (copy.direction > INFERRED)
        return refuse_direction();
    if (is_empty(copy.size))
        return STATUS_SUCCESS;
    if (copy.size.x > copy.to.pitch || copy.size.x > copy.from.pitch)
        return refuse_pitch(STATUS_INVALID_PITCH);
    copy.is_async = is_async;
    *work = (struct work){WORK_COPY, run_copy, memcpy(work_room(), &copy, sizeof copy), sizeof copy,
                          NULL};
    return find_ends(&copy, &(struct copy_event){0}) ? STATUS_SUCCESS : STATUS_INVALID_VALUE;
}

enum status copy_submit(struct copy copy, struct queue queue)
{
    struct work work;
    enum status status = copy_work(copy, queue.is_async, &work);
    return status ? status : stream_submit(queue.stream, work);
}

struct setting {
    struct rows to;
    struct volume size; /* x in bytes */
    uint32_t value, element_bytes;
    bool is_async;
};

static char *find_target(const struct setting *setting)
{
    return memory_resolve(setting->to.first, extent_of(setting->to, setting->size), true,
                          "the target of a cudaMemset");
}

static enum status run_setting(const void *data, void *stream)
{
    const struct setting *setting = data;
    char *target = find_target(setting);
    if (!target)
        return STATUS_INVALID_VALUE;
    struct copy_event row = {.stream = stream_enqueue(stream),
                             .to.region = region_at((uint64_t)setting->to.first),
                             .bytes = setting->size.x,
                             .value = setting->value};
    for (size_t z = 0; z < setting->size.z; z++) {
        for (size_t y = 0; y < setting->size.y; y++) {
            char *first = target + z * setting->to.slice_pitch + y * setting->to.pitch;
            row.to.host = first;
            ANNOUNCE(copying, &row);
            memset(first, row.value, row.bytes);
            for (size_t x = 0; setting->element_bytes > 1 && x < row.bytes;
                 x += setting->element_bytes)
                memcpy(first + x, &setting->value, setting->element_bytes);
        }
    }
    announce_return(&row, stream, setting->is_async);
    return STATUS_SUCCESS;
}

static enum status setting_work(struct setting setting, struct work *work)
{
    *work = (struct work){.kind = WORK_SET};
    if (is_empty(setting.size))
        return STATUS_SUCCESS;
    *work = (struct work){WORK_SET, run_setting, memcpy(work_room(), &setting, sizeof setting),
                          sizeof setting, NULL};
    if (setting.size.x > setting.to.pitch)
        return refuse_pitch(STATUS_INVALID_VALUE);
    return find_target(&setting) ? STATUS_SUCCESS : STATUS_INVALID_VALUE;
}

enum status fill_work(const struct fill *fill, struct work *work)
{
    size_t bytes;
    if (!fill || fill->element_bytes - 1 > 3 || fill->element_bytes == 3 ||
        __builtin_mul_overflow(fill->width, fill->element_bytes, &bytes))
        return STATUS_INVALID_VALUE;
    struct rows to = {fill->first, fill->height > 1 ? fill->pitch : bytes, 0};
    return setting_work(
        (struct setting){to, {bytes, fill->height, 1}, fill->value, fill->element_bytes, true},
        work);
}

static enum status set(struct rows to, int value, struct volume size, struct queue queue)
{
    struct work work;
    enum status status = setting_work((struct setting){to, size, value, 1, queue.is_async}, &work);
    return status ? status : stream_submit(queue.stream, work);
}

/* Copies to the symbol if there is no `to`. */
static enum status copy_symbol(void *to, const void *from, const void *symbol, size_t bytes,
                               size_t offset, unsigned direction, struct queue queue)
{
    const struct region *region = variable_find(symbol);
    if (!region)
        return refuse(STATUS_INVALID_SYMBOL,
                      "the symbol of a copy is no __device__ or __constant__ variable",
                      "pass the variable itself, without & or quotes; for memory from cudaMalloc, "
                      "use cudaMemcpy");
    if (offset > region->bytes)
        return refuse(STATUS_INVALID_VALUE, "the offset of a copy lies beyond its symbol",
                      "check the offset, which is in bytes");
    if (direction == HOST_TO_HOST || direction == (to ? HOST_TO_DEVICE : DEVICE_TO_HOST))
        return refuse_direction();
    void *inside = (void *)(region->start + offset);
    return copy_submit(linear_copy(to ? to : inside, to ? inside : from, bytes, direction), queue);
}

/* clang-format off */
QUEUED_CALLS(cudaMemcpy, (void *to, const void *from, size_t bytes, unsigned direction),
             copy_submit(linear_copy(to, from, bytes, direction), queue))
QUEUED_CALLS(cudaMemcpy2D, (void *to, size_t to_pitch, const void *from, size_t from_pitch,
                            size_t width, size_t height, unsigned direction),
             copy_submit((struct copy){{to, to_pitch, 0}, {from, from_pitch, 0}, {width, height, 1},
                                       direction, false}, queue))
QUEUED_CALLS(cudaMemcpyToSymbol, (const void *symbol, const void *from, size_t bytes,
                                  size_t offset, unsigned direction),
             copy_symbol(NULL, from, symbol, bytes, offset, direction, queue))
QUEUED_CALLS(cudaMemcpyFromSymbol, (void *to, const void *symbol, size_t bytes, size_t offset,
                                    unsigned direction),
             copy_symbol(to, NULL, symbol, bytes, offset, direction, queue))
QUEUED_CALLS(cudaMemset, (void *to, int value, size_t bytes),
             set((struct rows){to, bytes, 0}, value, (struct volume){bytes, 1, 1}, queue))
QUEUED_CALLS(cudaMemset2D, (void *to, size_t pitch, int value, size_t width, size_t height),
             set((struct rows){to, pitch, 0}, value, (struct volume){width, height, 1}, queue))
QUEUED_CALLS(cudaMemset3D, (struct pitched_pointer to, int value, struct volume size),
             set((struct rows){to.first, to.pitch, to.pitch * to.height}, value, size, queue))
/* clang-format on */
