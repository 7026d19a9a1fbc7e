/* The card that the emulator plays: an A100 with few multiprocessors and little memory. */
#ifndef CUGRADE_EMULATOR_DEVICE_H
#define CUGRADE_EMULATOR_DEVICE_H

#include <stdint.h>

#define DEVICE_NAME "cugrade emulator"
#define DEVICE_MEMORY_BYTES (UINT64_C(2) << 30)

enum {
    DEVICE_MAJOR = 8,
    DEVICE_MINOR = 0,
    DEVICE_MULTIPROCESSORS = 4,
    DEVICE_CLOCK_KHZ = 1410000,
    DEVICE_REGISTERS = 65536,
    DEVICE_CONSTANT_BYTES = 64 << 10,
    DEVICE_TOP_PRIORITY = -5,
    TEXTURE_ALIGNMENT = 512,
    TEXTURE_PITCH_ALIGNMENT = 32,
    WARP_LANES = 32,
    MAX_BLOCK_THREADS = 1024,
    MAX_BLOCK_Z = 64,
    MAX_GRID_X = INT32_MAX,
    MAX_GRID_YZ = 65535,
    MAX_SHARED_BYTES = 48 << 10,
    MAX_SHARED_OPT_IN_BYTES = 163 << 10,
    RESERVED_SHARED_BYTES = 1 << 10,
    MAX_LOCAL_BYTES = 512 << 10,
    MAX_PARAMETER_BYTES = 32764,
    MULTIPROCESSOR_THREADS = 2048,
    MULTIPROCESSOR_BLOCKS = 32,
    MULTIPROCESSOR_SHARED_BYTES = 164 << 10,
};

/* The values of cudaError_t that the emulator returns: value, our name, CUDA's name and text. */
#define CUDA_ERRORS(X)                                                                             \
    X(0, SUCCESS, cudaSuccess, "no error")                                                         \
    X(1, INVALID_VALUE, cudaErrorInvalidValue, "invalid argument")                                 \
    X(2, OUT_OF_MEMORY, cudaErrorMemoryAllocation, "out of memory")                                \
    X(9, INVALID_CONFIGURATION, cudaErrorInvalidConfiguration, "invalid configuration argument")   \
    X(12, INVALID_PITCH, cudaErrorInvalidPitchValue, "invalid pitch argument")                     \
    X(13, INVALID_SYMBOL, cudaErrorInvalidSymbol, "invalid device symbol")                         \
    X(20, INVALID_CHANNELS, cudaErrorInvalidChannelDescriptor, "invalid channel descriptor")       \
    X(21, INVALID_DIRECTION, cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy") \
    X(26, INVALID_FILTER, cudaErrorInvalidFilterSetting,                                           \
      "linear filtering not supported for non-float type")                                         \
    X(27, INVALID_NORM, cudaErrorInvalidNormSetting,                                               \
      "read as normalized float not supported for data type")                                      \
    X(98, INVALID_FUNCTION, cudaErrorInvalidDeviceFunction, "invalid device function")             \
    X(101, INVALID_DEVICE, cudaErrorInvalidDevice, "invalid device ordinal")                       \
    X(215, UNSUPPORTED_LIMIT, cudaErrorUnsupportedLimit,                                           \
      "limit is not supported on this architecture")                                               \
    X(400, INVALID_HANDLE, cudaErrorInvalidResourceHandle, "invalid resource handle")              \
    X(401, ILLEGAL_STATE, cudaErrorIllegalState,                                                   \
      "the operation cannot be performed in the present state")                                    \
    X(600, NOT_READY, cudaErrorNotReady, "device not ready")                                       \
    X(700, ILLEGAL_ADDRESS, cudaErrorIllegalAddress, "an illegal memory access was encountered")   \
    X(701, OUT_OF_RESOURCES, cudaErrorLaunchOutOfResources,                                        \
      "too many resources requested for launch")                                                   \
    X(702, LAUNCH_TIMEOUT, cudaErrorLaunchTimeout, "the launch timed out and was terminated")      \
    X(710, ASSERT, cudaErrorAssert, "device-side assert triggered")                                \
    X(712, ALREADY_REGISTERED, cudaErrorHostMemoryAlreadyRegistered,                               \
      "part or all of the requested memory range is already mapped")                               \
    X(713, NOT_REGISTERED, cudaErrorHostMemoryNotRegistered,                                       \
      "pointer does not correspond to a registered memory region")                                 \
    X(715, ILLEGAL_INSTRUCTION, cudaErrorIllegalInstruction,                                       \
      "an illegal instruction was encountered")                                                    \
    X(716, MISALIGNED_ADDRESS, cudaErrorMisalignedAddress, "misaligned address")                   \
    X(717, INVALID_ADDRESS_SPACE, cudaErrorInvalidAddressSpace,                                    \
      "operation not supported on global/shared address space")                                    \
    X(718, INVALID_PC, cudaErrorInvalidPc, "invalid program counter")                              \
    X(719, LAUNCH_FAILURE, cudaErrorLaunchFailure, "unspecified launch failure")                   \
    X(720, COOPERATIVE_TOO_LARGE, cudaErrorCooperativeLaunchTooLarge,                              \
      "too many blocks in cooperative launch")                                                     \
    X(900, CAPTURE_UNSUPPORTED, cudaErrorStreamCaptureUnsupported,                                 \
      "operation not permitted when stream is capturing")                                          \
    X(901, CAPTURE_INVALIDATED, cudaErrorStreamCaptureInvalidated,                                 \
      "operation failed due to a previous error during capture")                                   \
    X(902, CAPTURE_MERGE, cudaErrorStreamCaptureMerge,                                             \
      "operation would result in a merge of separate capture sequences")                           \
    X(903, CAPTURE_UNMATCHED, cudaErrorStreamCaptureUnmatched,                                     \
      "capture was not ended in the same stream as it began")                                      \
    X(904, CAPTURE_UNJOINED, cudaErrorStreamCaptureUnjoined, "capturing stream has unjoined work") \
    X(905, CAPTURE_ISOLATION, cudaErrorStreamCaptureIsolation,                                     \
      "dependency created on uncaptured work in another stream")                                   \
    X(906, CAPTURE_IMPLICIT, cudaErrorStreamCaptureImplicit,                                       \
      "operation would make the legacy stream depend on a capturing blocking stream")              \
    X(907, CAPTURED_EVENT, cudaErrorCapturedEvent,                                                 \
      "operation not permitted on an event last recorded in a capturing stream")                   \
    X(910, GRAPH_UPDATE_FAILURE, cudaErrorGraphExecUpdateFailure,                                  \
      "the graph update was not performed because it included changes which violated constraints " \
      "specific to instantiated graph update")                                                     \
    X(999, UNKNOWN, cudaErrorUnknown, "unknown error")

#define STATUS_ENUMERATOR(value, name, cuda_name, text) STATUS_##name = (value),
enum status { CUDA_ERRORS(STATUS_ENUMERATOR) };

/* Laid out like dim3. */
struct extent {
    uint32_t x, y, z;
};

static inline uint64_t extent_volume(struct extent extent)
{
    return (uint64_t)extent.x * extent.y * extent.z;
}

#endif
