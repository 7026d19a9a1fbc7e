// What a submission gets from #include "../tester/utils.h". Grading always uses this copy.
#pragma once

#include <cuda_runtime.h>

#include <cstdlib>
#include <iostream>
#include <vector>

// Ends the program with a message if a CUDA runtime call fails.
#define CUDA_CHECK(call)                                                                           \
    {                                                                                              \
        cudaError_t cuda_check_status = (call);                                                    \
        if (cuda_check_status != cudaSuccess) {                                                    \
            std::cerr << "CUDA error at " << __FILE__ << ":" << __LINE__ << ": "                   \
                      << cudaGetErrorString(cuda_check_status) << std::endl;                       \
            std::exit(EXIT_FAILURE);                                                               \
        }                                                                                          \
    }
