#include <cuda_fp16.h>

struct Half {
    __host__ __device__ float operator()(float value) const
    {
        return __half2float(__float2half(value));
    }
};

void attend(const Attention &a)
{
    attendOnDevice<Half>(a);
}
