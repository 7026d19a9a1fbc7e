/* Launches, with the limits of a real device, and the questions that programs ask about kernels. */
#include "emulator/machine/heap.h"
#include "emulator/machine/machine.h"
#include "emulator/runtime/stream.h"

#include <inttypes.h>

enum {
    /* Arguments of a launch may launch kernels themselves. */
    MAX_NESTED_LAUNCHES = 16,
    LARGEST_CARDS_SHARED_BYTES = 227 << 10,
    ATTRIBUTE_MAX_DYNAMIC_SHARED = 8,
    /* Preparing a warp costs about as much as running this many of its instructions. */
    WARP_SETUP_STEPS = 128,
};

/* Each <<<...>>> whose arguments are being worked out. */
static _Thread_local struct pushed {
    struct launch_shape shape;
    void *from;
} pushed[MAX_NESTED_LAUNCHES];
static _Thread_local unsigned pushed_count;

uint64_t entry_point_max_threads(const struct entry_point *entry)
{
    uint64_t bound = entry->kernel.entry->routine->max_threads;
    return bound && bound < MAX_BLOCK_THREADS ? bound : MAX_BLOCK_THREADS;
}

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static int blocks_per_multiprocessor(const struct entry_point *entry, uint64_t threads,
                                     uint64_t dynamic_shared_bytes)
{
    if (!threads || threads > entry_point_max_threads(entry) ||
        dynamic_shared_bytes > entry->dynamic_shared_limit)
        return 0;
    uint64_t shared = entry->kernel.static_shared_bytes + dynamic_shared_bytes;
    return least(
        least(MULTIPROCESSOR_THREADS / round_up(threads, WARP_LANES), MULTIPROCESSOR_BLOCKS),
        MULTIPROCESSOR_SHARED_BYTES / round_up(shared + RESERVED_SHARED_BYTES, 128));
}

static bool is_within(struct extent size, struct extent limit)
{
    return size.x && size.y && size.z && size.x <= limit.x && size.y <= limit.y &&
           size.z <= limit.z;
}

/* The program may never look at the error, so the warning says what went wrong. */
static enum status refuse(const struct entry_point *entry, struct launch_shape shape,
                          enum status status, const char *reason)
{
    struct finding finding = {RULE_BAD_CALL, .place = runtime_caller()};
    finding_add(&finding, "%skernel %s is not launched with <<<(%u,%u,%u), (%u,%u,%u), %zu>>>: %s",
                place_prefix(finding.place).text, entry->name, shape.grid.x, shape.grid.y,
                shape.grid.z, shape.block.x, shape.block.y, shape.block.z,
                shape.dynamic_shared_bytes, reason);
    return status;
}

static enum status check_shape(const struct entry_point *entry, struct launch_shape shape)
{
    uint64_t threads = extent_volume(shape.block);
    enum status bad_shape =
        toolkit_version >= 13000 ? STATUS_INVALID_VALUE : STATUS_INVALID_CONFIGURATION;
    if (!is_within(shape.grid, (struct extent){MAX_GRID_X, MAX_GRID_YZ, MAX_GRID_YZ}))
        return refuse(entry, shape, bad_shape,
                      "a grid has 1 to 2147483647 blocks in x, and 1 to 65535 in y and z");
    if (!is_within(shape.block,
                   (struct extent){MAX_BLOCK_THREADS, MAX_BLOCK_THREADS, MAX_BLOCK_Z}) ||
        threads > MAX_BLOCK_THREADS)
        return refuse(entry, shape, bad_shape,
                      "a block has 1 to 1024 threads, at most 64 of them in z");
    if (threads > entry_point_max_threads(entry))
        return refuse(entry, shape, STATUS_INVALID_VALUE,
                      "that is more threads than its __launch_bounds__ allow");
    if (shape.dynamic_shared_bytes > entry->dynamic_shared_limit)
        return refuse(
            entry, shape, STATUS_INVALID_VALUE,
            "a block has 48 KiB of shared memory unless cudaFuncSetAttribute allows more");
    if (entry->kernel.static_shared_bytes > MAX_SHARED_BYTES)
        report_needs_gpu("kernel %s declares over 48 KiB of shared memory, which a build for a "
                         "GPU refuses",
                         entry->name);
    if (!shape.is_cooperative)
        return STATUS_SUCCESS;
    uint64_t each = blocks_per_multiprocessor(entry, threads, shape.dynamic_shared_bytes);
    if (extent_volume(shape.grid) > each * DEVICE_MULTIPROCESSORS)
        report_needs_gpu("the cooperative launch of %s needs a GPU with more multiprocessors",
                         entry->name);
    return STATUS_SUCCESS;
}

/* What cooperative groups count their grid barrier in. */
static uint64_t fresh_grid_workspace(void)
{
    static struct region workspace;
    if (!workspace.start)
        workspace = *region_allocate(REGION_VARIABLE, 2 * sizeof(uint32_t));
    memset(workspace.host, 0, workspace.bytes);
    return workspace.start;
}

struct kernel_work {
    const struct entry_point *entry;
    struct launch_shape shape;
    char parameters[];
};

/* The latest launch. */
static struct {
    struct launch launch;
    const struct entry_point *entry;
    _Atomic bool goes_on;
    bool is_being_settled;
} latest;

static void end_launch(void)
{
    report_kernel_ended(latest.entry->mangled_name, latest.launch.thread_instructions);
    runtime_set_sticky(latest.launch.status);
}

bool launch_goes_on(void)
{
    return latest.goes_on;
}

void launch_await(void)
{
    if (latest.goes_on)
        latest.launch.is_host_free = false;
}

void launch_settle(void)
{
    if (!latest.goes_on || latest.is_being_settled)
        return;
    latest.is_being_settled = true;
    launch_resume(&latest.launch);
    end_launch();
    latest.goes_on = latest.is_being_settled = false;
}

static enum status run(const void *data, void *stream)
{
    static _Alignas(16) char parameters[MAX_PARAMETER_BYTES];
    const struct kernel_work *work = data;
    const struct kernel *kernel = &work->entry->kernel;
    struct launch_shape shape = work->shape;
    if (kernel->module->uses_heap)
        heap_prepare();
    latest.entry = work->entry;
    latest.launch = (struct launch){
        .kernel = kernel,
        .name = work->entry->name,
        .grid = shape.grid,
        .block = shape.block,
        .shared_bytes = shape.dynamic_shared_bytes
                            ? kernel->dynamic_shared_start + shape.dynamic_shared_bytes
                            : kernel->static_shared_bytes,
        .dynamic_shared_bytes = shape.dynamic_shared_bytes,
        .parameters = memcpy(parameters, work->parameters, kernel->parameter_bytes),
        .grid_workspace = shape.is_cooperative ? fresh_grid_workspace() : 0,
        .stream = stream_enqueue(stream),
    };
    budget_spend(round_up(extent_volume(shape.block), WARP_LANES) * WARP_SETUP_STEPS);
    report_kernel_began();
    if (launch_run(&latest.launch)) {
        end_launch();
    } else {
        latest.goes_on = latest.launch.is_host_free = true;
        runtime_settle_in_background();
    }
    return STATUS_SUCCESS;
}

enum status launch_work(const void *stub, struct launch_shape shape, void **arguments,
                        struct work *work)
{
    const struct entry_point *entry = entry_point_find(stub);
    if (!entry)
        return STATUS_INVALID_FUNCTION;
    const struct kernel *kernel = &entry->kernel;
    if (kernel->parameters.count && !arguments)
        return STATUS_INVALID_VALUE;
    struct kernel_work *data = work_room();
    *data = (struct kernel_work){entry, shape};
    for (size_t i = 0; i < kernel->parameters.count; i++)
        memcpy(data->parameters + kernel->parameters.items[i].offset, arguments[i],
               kernel->parameters.items[i].bytes);
    *work = (struct work){WORK_KERNEL, run, data, sizeof *data + kernel->parameter_bytes, NULL};
    return check_shape(entry, shape);
}

enum status launch_kernel(const void *stub, struct launch_shape shape, void **arguments)
{
    struct work work;
    enum status status = stream_check(shape.stream);
    status = status ? status : launch_work(stub, shape, arguments, &work);
    return status ? status : stream_submit(shape.stream, work);
}

static enum status set_attribute(const void *stub, int attribute, int value)
{
    struct entry_point *entry = entry_point_find(stub);
    if (!entry || attribute != ATTRIBUTE_MAX_DYNAMIC_SHARED)
        return entry ? STATUS_SUCCESS : STATUS_INVALID_FUNCTION;
    uint64_t total = entry->kernel.static_shared_bytes + value;
    if (value < 0 || total > LARGEST_CARDS_SHARED_BYTES)
        return STATUS_INVALID_VALUE;
    if (total > MAX_SHARED_OPT_IN_BYTES)
        report_needs_gpu("kernel %s asks for %" PRIu64
                         " bytes of shared memory, which only some GPUs have",
                         entry->name, total);
    entry->dynamic_shared_limit = value;
    return STATUS_SUCCESS;
}

static enum status occupancy(int *blocks, const void *stub, int threads, size_t shared_bytes)
{
    const struct entry_point *entry = entry_point_find(stub);
    if (!entry)
        return STATUS_INVALID_FUNCTION;
    return DELIVER(blocks, blocks_per_multiprocessor(entry, threads, shared_bytes));
}

EXPORT(unsigned, __cudaPushCallConfiguration, struct extent grid, struct extent block,
       size_t shared_bytes, void *stream)
{
    if (pushed_count == MAX_NESTED_LAUNCHES)
        report_needs_gpu("the program nests launches deeper than the emulator goes");
    pushed[pushed_count++] =
        (struct pushed){{grid, block, shared_bytes, stream, false}, __builtin_return_address(0)};
    return 0;
}

EXPORT(int, __cudaPopCallConfiguration, struct extent *grid, struct extent *block,
       size_t *shared_bytes, void **stream)
{
    if (!pushed_count)
        return STATUS_INVALID_CONFIGURATION;
    const struct launch_shape *shape = &pushed[--pushed_count].shape;
    /* The launch itself comes from a stub, which has the line of the kernel. */
    runtime_set_caller(pushed[pushed_count].from);
    *grid = shape->grid;
    *block = shape->block;
    *shared_bytes = shape->dynamic_shared_bytes;
    *stream = shape->stream;
    return STATUS_SUCCESS;
}

/* CUDA 13 launches by a handle: here, the stub again. */
EXPORT(int, __cudaGetKernel, const void **handle, const void *stub)
{
    return DELIVER(handle, stub);
}

#define LAUNCH_CALL(name, is_cooperative)                                                          \
    STREAM_CALL(                                                                                   \
        name,                                                                                      \
        (const void *stub, struct extent grid, struct extent block, void **arguments,              \
         size_t shared_bytes, void *stream),                                                       \
        launch_kernel(stub,                                                                        \
                      (struct launch_shape){grid, block, shared_bytes, stream, is_cooperative},    \
                      arguments))

/* clang-format off */
LAUNCH_CALL(__cudaLaunchKernel, false)
LAUNCH_CALL(cudaLaunchKernel, false)
LAUNCH_CALL(cudaLaunchCooperativeKernel, true)
RUNTIME_CALL(cudaFuncSetAttribute, (const void *stub, int attribute, int value),
             set_attribute(stub, attribute, value))
RUNTIME_CALL(cudaFuncSetCacheConfig, (const void *stub), set_attribute(stub, -1, 0))
RUNTIME_CALL(cudaFuncSetSharedMemConfig, (const void *stub), set_attribute(stub, -1, 0))
RUNTIME_CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor,
             (int *blocks, const void *stub, int threads, size_t shared_bytes),
             occupancy(blocks, stub, threads, shared_bytes))
RUNTIME_CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
             (int *blocks, const void *stub, int threads, size_t shared_bytes),
             occupancy(blocks, stub, threads, shared_bytes))
/* clang-format on */
