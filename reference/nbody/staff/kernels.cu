// 65,536 bodies are 1 MiB, and make 4.3 billion pairs. Memory hardly matters; instructions do. A
// pair takes 13: three subtractions, three multiply-adds for the distance, a reciprocal square
// root, three multiplications, and three multiply-adds for the sum. At 33 trillion a second that is
// 1.7 ms, and every other instruction in the loop comes on top.
//
// So a lane holds several bodies, and one load from shared memory serves them all. That leaves too
// few threads to fill the GPU. So all warps of a block hold the same bodies, each takes a share of
// the pulling ones, and their sums are added at the end.
#include "../tester/utils.h"

namespace nbody_detail
{

constexpr int WARPS = 16;
constexpr int HELD = 4; // bodies for each lane
constexpr int THREADS = WARPS * 32, TILE = HELD * 32;

// rsqrtf spends three more instructions on numbers under 10^-38, which the softening rules out.
__device__ float reciprocal_root(float x)
{
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

__global__ void __launch_bounds__(THREADS)
    attract(const float4 *__restrict__ bodies, float *__restrict__ acceleration, int n,
            float softening_squared)
{
    __shared__ float4 pulling[WARPS][32];
    __shared__ float shares[WARPS][TILE * 3];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32, first = blockIdx.x * TILE;

    // A lane with no body of its own repeats the last: it is still needed to load the others.
    float4 own[HELD];
    float3 sums[HELD] = {};
#pragma unroll
    for (int h = 0; h < HELD; h++)
        own[h] = bodies[min(first + h * 32 + lane, n - 1)];

    // Padding has no mass, and a body is at no distance from itself. Neither needs a test.
    for (int base = warp * 32; base < n; base += THREADS) {
        pulling[warp][lane] = base + lane < n ? bodies[base + lane] : float4{0, 0, 0, 0};
        __syncwarp();
#pragma unroll 8
        for (int j = 0; j < 32; j++) {
            float4 other = pulling[warp][j];
#pragma unroll
            for (int h = 0; h < HELD; h++) {
                float x = other.x - own[h].x, y = other.y - own[h].y, z = other.z - own[h].z;
                float inverse = reciprocal_root(softening_squared + x * x + y * y + z * z);
                float pull = other.w * inverse * (inverse * inverse);
                sums[h].x += pull * x, sums[h].y += pull * y, sums[h].z += pull * z;
            }
        }
        __syncwarp();
    }

#pragma unroll
    for (int h = 0; h < HELD; h++) {
        float *share = &shares[warp][(h * 32 + lane) * 3];
        share[0] = sums[h].x, share[1] = sums[h].y, share[2] = sums[h].z;
    }
    __syncthreads();
    for (int i = threadIdx.x; i < min(TILE, n - first) * 3; i += THREADS) {
        float sum = 0;
        for (int w = 0; w < WARPS; w++)
            sum += shares[w][i];
        acceleration[first * 3 + i] = sum;
    }
}

} // namespace nbody_detail

void nbody(const float *bodies, float *acceleration, int n, float softening)
{
    using namespace nbody_detail;
    attract<<<(n + TILE - 1) / TILE, THREADS>>>(reinterpret_cast<const float4 *>(bodies),
                                                acceleration, n, softening * softening);
    CUDA_CHECK(cudaGetLastError());
}
