/* Allocating in the order of a stream. A pool only counts: its memory is allocated and freed like
 * any other, so that a use after cudaFreeAsync is seen. */
#include "emulator/runtime/stream.h"

/* Numbered like cudaMemPoolAttr. The first three are ints. */
enum {
    POOL_FOLLOWS_EVENTS = 1,
    POOL_IS_OPPORTUNISTIC,
    POOL_ADDS_DEPENDENCIES,
    POOL_THRESHOLD,
    POOL_RESERVED,
    POOL_MOST_RESERVED,
    POOL_USED,
    POOL_MOST_USED,
    POOL_ATTRIBUTES,
};

struct memory_pool {
    uint64_t attributes[POOL_ATTRIBUTES];
};

struct loan {
    uint64_t start, bytes;
    struct memory_pool *from;
};

static struct pool pool;
static LIST(struct loan) loans;
static void *default_pool, *chosen_pool;

static enum status create(void **out)
{
    if (out)
        *(struct memory_pool *)handle_create_object(HANDLE_MEMORY_POOL, sizeof(struct memory_pool),
                                                    out) = (struct memory_pool){{0, 1, 1, 1}};
    return out ? STATUS_SUCCESS : STATUS_INVALID_VALUE;
}

static enum status check(const void *handle)
{
    return handle_find(handle, HANDLE_MEMORY_POOL) ? STATUS_SUCCESS : STATUS_INVALID_VALUE;
}

static void *default_handle(void)
{
    if (check(default_pool))
        create(&default_pool);
    return default_pool;
}

static void *current_handle(void)
{
    return check(chosen_pool) ? default_handle() : chosen_pool;
}

static void count(struct memory_pool *from, uint64_t change)
{
    uint64_t *attributes = from->attributes;
    attributes[POOL_RESERVED] = attributes[POOL_USED] += change;
    for (int most = POOL_MOST_RESERVED; most <= POOL_MOST_USED; most += 2)
        if (attributes[most] < attributes[POOL_USED])
            attributes[most] = attributes[POOL_USED];
}

void memory_pools_take_back(uint64_t start)
{
    for (size_t i = loans.count; i--;) {
        if (loans.items[i].start == start) {
            count(loans.items[i].from, -loans.items[i].bytes);
            loans.items[i] = loans.items[--loans.count];
            return;
        }
    }
}

/* A graph's allocation keeps its address from launch to launch, so it is made at once. */
static enum status allocate(void **out, size_t bytes, const void *handle, void *stream)
{
    struct memory_pool *from = handle_find(handle, HANDLE_MEMORY_POOL);
    enum status status =
        from ? stream_submit(stream, (struct work){.kind = WORK_ALLOCATION}) : STATUS_INVALID_VALUE;
    if (!status)
        status = frontier_is_captured(&stream_find(stream)->frontier)
                     ? memory_reserve(out, bytes, REGION_DEVICE)
                     : memory_allocate(out, bytes, REGION_DEVICE);
    if (status || !bytes)
        return status;
    *LIST_ADD(&pool, loans) = (struct loan){(uint64_t)*out, bytes, from};
    count(from, bytes);
    return STATUS_SUCCESS;
}

static void free_with_graph(const void *data)
{
    void *pointer = *(void *const *)data;
    if (region_at((uint64_t)pointer))
        memory_release(pointer, REGION_DEVICE);
}

static enum status release(void *pointer, void *handle)
{
    enum status status = stream_check(handle);
    if (status)
        return status;
    if (!frontier_is_captured(&stream_find(handle)->frontier))
        return memory_release(pointer, REGION_DEVICE);
    const struct region *region = region_at((uint64_t)pointer);
    if (region)
        ANNOUNCE(adopted, region, false);
    return stream_submit(handle,
                         (struct work){WORK_FREE, NULL, &pointer, sizeof pointer, free_with_graph});
}

static enum status move_attribute(const void *handle, unsigned which, void *value, bool sets)
{
    struct memory_pool *found = handle_find(handle, HANDLE_MEMORY_POOL);
    if (!found || !value || !which || which >= POOL_ATTRIBUTES ||
        (sets && (which == POOL_RESERVED || which == POOL_USED)))
        return STATUS_INVALID_VALUE;
    uint64_t *kept = &found->attributes[which];
    memcpy(sets ? kept : value, sets ? value : kept,
           which < POOL_THRESHOLD ? sizeof(int) : sizeof *kept);
    return STATUS_SUCCESS;
}

static enum status choose(int device, void *handle)
{
    enum status status = device ? STATUS_INVALID_DEVICE : check(handle);
    chosen_pool = status ? chosen_pool : handle;
    return status;
}

static enum status destroy(const void *handle)
{
    return handle != default_pool && handle_destroy(handle, HANDLE_MEMORY_POOL)
               ? STATUS_SUCCESS
               : STATUS_INVALID_VALUE;
}

/* clang-format off */
STREAM_CALL(cudaMallocAsync, (void **out, size_t bytes, void *stream),
            allocate(out, bytes, current_handle(), stream))
STREAM_CALL(cudaMallocFromPoolAsync, (void **out, size_t bytes, void *from, void *stream),
            allocate(out, bytes, from, stream))
STREAM_CALL(cudaFreeAsync, (void *pointer, void *stream), release(pointer, stream))
RUNTIME_CALL(cudaDeviceGetDefaultMemPool, (void **out, int device),
             device ? STATUS_INVALID_DEVICE : DELIVER(out, default_handle()))
RUNTIME_CALL(cudaDeviceGetMemPool, (void **out, int device),
             device ? STATUS_INVALID_DEVICE : DELIVER(out, current_handle()))
RUNTIME_CALL(cudaDeviceSetMemPool, (int device, void *handle), choose(device, handle))
RUNTIME_CALL(cudaMemPoolCreate, (void **out), create(out))
RUNTIME_CALL(cudaMemPoolDestroy, (void *handle), destroy(handle))
RUNTIME_CALL(cudaMemPoolTrimTo, (void *handle), check(handle))
RUNTIME_CALL(cudaMemPoolSetAccess, (void *handle), check(handle))
RUNTIME_CALL(cudaMemPoolGetAttribute, (void *handle, unsigned which, void *out),
             move_attribute(handle, which, out, false))
RUNTIME_CALL(cudaMemPoolSetAttribute, (void *handle, unsigned which, void *value),
             move_attribute(handle, which, value, true))
/* clang-format on */
