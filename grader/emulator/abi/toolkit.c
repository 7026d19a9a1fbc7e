/* The calls whose structs or names differ between CUDA versions. This file is compiled with the
 * toolkit that compiles the student's code, and so is no part of the library. */
#include "emulator/runtime/stream.h"

#include <cuda_runtime_api.h>

/* As RUNTIME_CALL, for a function that the toolkit's header has declared. */
#define TOOLKIT_CALL(name, parameters, work)                                                       \
    cudaError_t name parameters                                                                    \
    {                                                                                              \
        enum status status = runtime_enter();                                                      \
        return (cudaError_t)runtime_leave(status ? status : (work));                               \
    }

/* The attribute, the field of cudaDeviceProp, and their value. */
#define PROPERTIES(X)                                                                              \
    X(ComputeCapabilityMajor, major, DEVICE_MAJOR)                                                 \
    X(ComputeCapabilityMinor, minor, DEVICE_MINOR)                                                 \
    X(MultiProcessorCount, multiProcessorCount, DEVICE_MULTIPROCESSORS)                            \
    X(WarpSize, warpSize, WARP_LANES)                                                              \
    X(MaxThreadsPerBlock, maxThreadsPerBlock, MAX_BLOCK_THREADS)                                   \
    X(MaxBlockDimX, maxThreadsDim[0], MAX_BLOCK_THREADS)                                           \
    X(MaxBlockDimY, maxThreadsDim[1], MAX_BLOCK_THREADS)                                           \
    X(MaxBlockDimZ, maxThreadsDim[2], MAX_BLOCK_Z)                                                 \
    X(MaxGridDimX, maxGridSize[0], MAX_GRID_X)                                                     \
    X(MaxGridDimY, maxGridSize[1], MAX_GRID_YZ)                                                    \
    X(MaxGridDimZ, maxGridSize[2], MAX_GRID_YZ)                                                    \
    X(MaxSharedMemoryPerBlock, sharedMemPerBlock, MAX_SHARED_BYTES)                                \
    X(MaxSharedMemoryPerBlockOptin, sharedMemPerBlockOptin, MAX_SHARED_OPT_IN_BYTES)               \
    X(ReservedSharedMemoryPerBlock, reservedSharedMemPerBlock, RESERVED_SHARED_BYTES)              \
    X(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor, MULTIPROCESSOR_SHARED_BYTES)   \
    X(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor, MULTIPROCESSOR_THREADS)            \
    X(MaxBlocksPerMultiprocessor, maxBlocksPerMultiProcessor, MULTIPROCESSOR_BLOCKS)               \
    X(MaxRegistersPerBlock, regsPerBlock, DEVICE_REGISTERS)                                        \
    X(MaxRegistersPerMultiprocessor, regsPerMultiprocessor, DEVICE_REGISTERS)                      \
    X(TotalConstantMemory, totalConstMem, DEVICE_CONSTANT_BYTES)                                   \
    X(MaxPitch, memPitch, INT32_MAX)                                                               \
    X(TexturePitchAlignment, texturePitchAlignment, TEXTURE_PITCH_ALIGNMENT)                       \
    X(MaxTexture1DWidth, maxTexture1D, 131072)                                                     \
    X(MaxTexture2DWidth, maxTexture2D[0], 131072)                                                  \
    X(MaxTexture2DHeight, maxTexture2D[1], 65536)                                                  \
    X(MaxTexture3DWidth, maxTexture3D[0], 16384)                                                   \
    X(MaxTexture3DHeight, maxTexture3D[1], 16384)                                                  \
    X(MaxTexture3DDepth, maxTexture3D[2], 16384)                                                   \
    X(TextureAlignment, textureAlignment, TEXTURE_ALIGNMENT)                                       \
    X(L2CacheSize, l2CacheSize, 40 << 20)                                                          \
    X(GlobalMemoryBusWidth, memoryBusWidth, 5120)                                                  \
    X(AsyncEngineCount, asyncEngineCount, 3)                                                       \
    X(ConcurrentKernels, concurrentKernels, 1)                                                     \
    X(UnifiedAddressing, unifiedAddressing, 1)                                                     \
    X(CanMapHostMemory, canMapHostMemory, 1)                                                       \
    X(ManagedMemory, managedMemory, 1)                                                             \
    X(ConcurrentManagedAccess, concurrentManagedAccess, 1)                                         \
    X(PageableMemoryAccess, pageableMemoryAccess, 0)                                               \
    X(CooperativeLaunch, cooperativeLaunch, 1)                                                     \
    X(StreamPrioritiesSupported, streamPrioritiesSupported, 1)                                     \
    X(PciDomainId, pciDomainID, 0)                                                                 \
    X(PciBusId, pciBusID, 0)                                                                       \
    X(PciDeviceId, pciDeviceID, 0)                                                                 \
    X(Integrated, integrated, 0)                                                                   \
    X(EccEnabled, ECCEnabled, 0)

enum { MEMORY_CLOCK_KHZ = 1215000, TYPICAL_REGISTERS = 32 };
enum { PERSISTING_CACHE_BYTES = 30 << 20, POLICY_WINDOW_BYTES = 128 << 20 };
/* The first toolkits of CUDA 11 have no names for these. */
enum { ATTRIBUTE_PERSISTING_CACHE = 108, ATTRIBUTE_POLICY_WINDOW, ATTRIBUTE_MEMORY_POOLS = 115 };

const int toolkit_version = CUDART_VERSION;

static enum status get_properties(struct cudaDeviceProp *properties, int device)
{
    if (!properties || device)
        return device ? STATUS_INVALID_DEVICE : STATUS_INVALID_VALUE;
    *properties =
        (struct cudaDeviceProp){.name = DEVICE_NAME, .totalGlobalMem = DEVICE_MEMORY_BYTES};
#define SET_FIELD(attribute, field, value) properties->field = (value);
    PROPERTIES(SET_FIELD)
    properties->persistingL2CacheMaxSize = PERSISTING_CACHE_BYTES;
    properties->accessPolicyMaxWindowSize = POLICY_WINDOW_BYTES;
#if CUDART_VERSION >= 12000
    properties->memoryPoolsSupported = 1;
#endif
#if CUDART_VERSION < 13000
    properties->clockRate = DEVICE_CLOCK_KHZ;
    properties->memoryClockRate = MEMORY_CLOCK_KHZ;
    properties->deviceOverlap = 1;
#endif
    return STATUS_SUCCESS;
}

static int attribute_value(int which)
{
#define ATTRIBUTE_ROW(attribute, field, value) {cudaDevAttr##attribute, value},
    static const int rows[][2] = {{cudaDevAttrClockRate, DEVICE_CLOCK_KHZ},
                                  {cudaDevAttrMemoryClockRate, MEMORY_CLOCK_KHZ},
                                  {cudaDevAttrComputeMode, 0},
                                  {cudaDevAttrGpuOverlap, 1},
                                  {cudaDevAttrKernelExecTimeout, 0},
                                  {ATTRIBUTE_MEMORY_POOLS, 1},
                                  {ATTRIBUTE_PERSISTING_CACHE, PERSISTING_CACHE_BYTES},
                                  {ATTRIBUTE_POLICY_WINDOW, POLICY_WINDOW_BYTES},
                                  PROPERTIES(ATTRIBUTE_ROW)};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i][0] == which)
            return rows[i][1];
    report_needs_gpu("the program asks for device attribute %d, which the emulator lacks", which);
}

static enum status describe_kernel(struct cudaFuncAttributes *attributes, const void *stub)
{
    const struct entry_point *entry = entry_point_find(stub);
    if (!entry)
        return STATUS_INVALID_FUNCTION;
    struct cudaFuncAttributes found = {
        .sharedSizeBytes = entry->kernel.static_shared_bytes,
        .localSizeBytes = entry->kernel.entry->local_bytes,
        .maxThreadsPerBlock = entry_point_max_threads(entry),
        .numRegs = TYPICAL_REGISTERS,
        .ptxVersion = DEVICE_MAJOR * 10 + DEVICE_MINOR,
        .binaryVersion = DEVICE_MAJOR * 10 + DEVICE_MINOR,
        .maxDynamicSharedSizeBytes = entry->dynamic_shared_limit,
        .preferredShmemCarveout = -1,
    };
    return DELIVER(attributes, found);
}

static struct cudaPointerAttributes describe_pointer(void *pointer)
{
    const struct region *region = region_at((uint64_t)pointer);
    if (!region)
        return (struct cudaPointerAttributes){.device = cudaInvalidDeviceId,
                                              .hostPointer = pointer};
    bool on_device = region->kind <= REGION_VARIABLE;
    return (struct cudaPointerAttributes){.type = on_device ? cudaMemoryTypeDevice
                                                  : region->kind < REGION_PINNED
                                                      ? cudaMemoryTypeManaged
                                                      : cudaMemoryTypeHost,
                                          .devicePointer = pointer,
                                          .hostPointer = on_device ? NULL : pointer};
}

/* clang-format off */
TOOLKIT_CALL(cudaGetDeviceProperties, (struct cudaDeviceProp *out, int device),
             get_properties(out, device))
TOOLKIT_CALL(cudaDeviceGetAttribute, (int *out, enum cudaDeviceAttr which, int device),
             device ? STATUS_INVALID_DEVICE : DELIVER(out, attribute_value(which)))
TOOLKIT_CALL(cudaFuncGetAttributes, (struct cudaFuncAttributes *out, const void *stub),
             describe_kernel(out, stub))
TOOLKIT_CALL(cudaPointerGetAttributes, (struct cudaPointerAttributes *out, const void *pointer),
             DELIVER(out, describe_pointer((void *)pointer)))
TOOLKIT_CALL(cudaRuntimeGetVersion, (int *out), DELIVER(out, CUDART_VERSION))
TOOLKIT_CALL(cudaDriverGetVersion, (int *out), DELIVER(out, CUDART_VERSION))
/* clang-format on */

#if CUDART_VERSION >= 11080
static enum status launch_configured(const cudaLaunchConfig_t *config, const void *stub,
                                     void **arguments)
{
    if (!config)
        return STATUS_INVALID_VALUE;
    struct launch_shape shape = {{config->gridDim.x, config->gridDim.y, config->gridDim.z},
                                 {config->blockDim.x, config->blockDim.y, config->blockDim.z},
                                 config->dynamicSmemBytes,
                                 config->stream,
                                 false};
    for (unsigned i = 0; i < config->numAttrs; i++) {
        if (config->attrs[i].id == cudaLaunchAttributeCooperative)
            shape.is_cooperative = config->attrs[i].val.cooperative;
        else if (config->attrs[i].id == cudaLaunchAttributeClusterDimension)
            report_needs_gpu("the program launches clusters of blocks, which the emulator lacks");
    }
    return launch_kernel(stub, shape, arguments);
}

TOOLKIT_CALL(cudaLaunchKernelExC,
             (const cudaLaunchConfig_t *config, const void *stub, void **arguments),
             launch_configured(config, stub, arguments))
RUNTIME_CALL(cudaLaunchKernelExC_ptsz,
             (const cudaLaunchConfig_t *config, const void *stub, void **arguments),
             PER_THREAD(launch_configured(config, stub, arguments)))
#else
STREAM_CALL(cudaLaunchKernelExC, (void), (emulator_lacks("cudaLaunchKernelExC"), STATUS_UNKNOWN))
#endif
