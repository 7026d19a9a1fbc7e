// A vector's twin in device memory, freed at the end of its scope.
#pragma once

#include <memory>
#include <vector>

#include "../tester/utils.h"

template <typename T>
class DeviceVector
{
  public:
    explicit DeviceVector(const std::vector<T> &host) : bytes_(host.size() * sizeof(T))
    {
        T *raw = nullptr;
        CUDA_CHECK(cudaMalloc(&raw, bytes_));
        storage_.reset(raw);
        CUDA_CHECK(cudaMemcpy(raw, host.data(), bytes_, cudaMemcpyHostToDevice));
    }

    T *get() const
    {
        return storage_.get();
    }

    std::vector<T> download() const
    {
        std::vector<T> host(bytes_ / sizeof(T));
        CUDA_CHECK(cudaMemcpy(host.data(), get(), bytes_, cudaMemcpyDeviceToHost));
        return host;
    }

  private:
    size_t bytes_;
    std::unique_ptr<T, cudaError_t (*)(void *)> storage_{nullptr, cudaFree};
};
