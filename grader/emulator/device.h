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
    X(21, INVALID_DIRECTION, cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy") \
    X(98, INVALID_FUNCTION, cudaErrorInvalidDeviceFunction, "invalid device function")             \
    X(101, INVALID_DEVICE, cudaErrorInvalidDevice, "invalid device ordinal")                       \
    X(215, UNSUPPORTED_LIMIT, cudaErrorUnsupportedLimit,                                           \
      "limit is not supported on this architecture")                                               \
    X(400, INVALID_HANDLE, cudaErrorInvalidResourceHandle, "invalid resource handle")              \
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
