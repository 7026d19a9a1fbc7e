// A matrix product as accurate as float32, on tensor cores that multiply float16.
//
// A float16 has 11 significant bits. Round x to one, call it hi, and round what is left, x - hi, to
// another, lo: together they have 22. Then
//
//     a * b = a.hi * b.hi + a.hi * b.lo + a.lo * b.hi + (a.lo * b.lo, too small to matter)
//
// and the tensor cores add up such products in float32. That is three times the work, on units
// fifteen times as fast.
//
// What float16 lacks besides is range: it ends at 65504 and fades out near 2^-24. So every operand
// is first divided by a power of two, its unit, that puts its largest element just under 2^15.
#pragma once

#include <cuda_fp16.h>

#include <cstdint>

namespace attention
{
namespace tensor
{

constexpr int HEADROOM = 14; // scaled operands peak between 2^14 and 2^15

// The unit for values no larger than `largest`. Its floor keeps a product of two units above zero.
__device__ inline float unit_for(float largest)
{
    const uint32_t exponent_bits = 0x7f800000;
    return __uint_as_float(__float_as_uint(fmaxf(largest, 0x1p-46f)) & exponent_bits) /
           (1 << HEADROOM);
}

// Splits two neighbouring elements. A register holds a pair of float16.
__device__ inline void split(float x, float y, uint32_t &hi, uint32_t &lo)
{
    const __half2 high = __floats2half2_rn(x, y);
    const __half2 low = __floats2half2_rn(x - __low2float(high), y - __high2float(high));
    memcpy(&hi, &high, sizeof hi);
    memcpy(&lo, &low, sizeof lo);
}

// One step of a product is C[16 x 64] += A[16 x 16] * B[64 x 16]^T, for each warp.
//
// A and C live in registers, cut into 8 x 8 squares. Of each square a lane holds two neighbours, in
// row lane / 4 and from column 2 * (lane % 4). The squares are numbered down, then across:
//
//     0 2 4 ...     so square i holds the lane's row number i % 2,
//     1 3 5 ...     at columns 8 * (i / 2) and up.
//
// A and C being cut alike is what makes attention fast: the scores that come out of one product go
// into the next without leaving their registers.
struct Fragment {
    uint32_t hi[4], lo[4];
};

constexpr int SQUARES = 16;
using Accumulator = float[SQUARES][2];

// B lives in shared memory, in 8 x 8 squares too, but numbered across, then down. A uint4 is one
// row of a square, so a square is 128 bytes on end, and reading it meets every bank once.
struct Panel {
    static constexpr int ROWS = 64, COLUMNS = 16, PIECES = ROWS * COLUMNS / 8;
    uint4 hi[PIECES], lo[PIECES];

    static __device__ int row_of(int piece)
    {
        return piece / 16 * 8 + piece % 8;
    }
    static __device__ int column_of(int piece)
    {
        return piece / 8 % 2 * 8;
    }
};

#if __CUDA_ARCH__ >= 800

__device__ inline uint32_t shared_address(const void *pointer)
{
    return __cvta_generic_to_shared(pointer);
}

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

// Hopper's wgmma: four warps take the step together, reading B from shared memory once for all of
// them. It runs in the background, from begin_steps to end_steps.
__device__ inline void step(Accumulator &c, const uint32_t (&a)[4], const uint4 *b)
{
    // Where B is, and how far it is to the next square across and down, all in units of 16 bytes.
    const uint64_t descriptor = (shared_address(b) >> 4 & 0x3fff) | 8 << 16 | 16ull << 32;
#define ATTENTION_PAIR(i) "+f"(c[i][0]), "+f"(c[i][1]), "+f"(c[i + 1][0]), "+f"(c[i + 1][1])
    asm volatile("wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 "
                 "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, "
                 "%18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31}, "
                 "{%32, %33, %34, %35}, %36, 1, 1, 1, 0;"
                 : ATTENTION_PAIR(0), ATTENTION_PAIR(2), ATTENTION_PAIR(4), ATTENTION_PAIR(6),
                   ATTENTION_PAIR(8), ATTENTION_PAIR(10), ATTENTION_PAIR(12), ATTENTION_PAIR(14)
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(descriptor));
#undef ATTENTION_PAIR
}

// The compiler cannot see that c is busy in between. This stops it from moving a use of c there.
__device__ inline void pin(Accumulator &c)
{
#pragma unroll
    for (auto &pair : c)
        asm volatile("" : "+f"(pair[0]), "+f"(pair[1])::"memory");
}

__device__ inline void begin_steps(Accumulator &c)
{
    pin(c);
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

__device__ inline void end_steps(Accumulator &c)
{
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
    pin(c);
}

// wgmma reads shared memory by a route of its own, which sees our writes only after this.
__device__ inline void publish_panels()
{
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

#else

// Ampere's mma: each warp fetches B into registers, four squares at a time, and multiplies by two.
__device__ inline void step(Accumulator &c, const uint32_t (&a)[4], const uint4 *b)
{
    uint32_t squares[4];
#pragma unroll
    for (int i = 0; i < SQUARES; i += 2) {
        if (i % 4 == 0)
            asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                         : "=r"(squares[0]), "=r"(squares[1]), "=r"(squares[2]), "=r"(squares[3])
                         : "r"(shared_address(b + 8 * i + threadIdx.x % 32))
                         : "memory");
        asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
            "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+f"(c[i][0]), "+f"(c[i][1]), "+f"(c[i + 1][0]), "+f"(c[i + 1][1])
            : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(squares[i % 4]),
              "r"(squares[i % 4 + 1]));
    }
}

__device__ inline void begin_steps(Accumulator &) {}
__device__ inline void end_steps(Accumulator &) {}
__device__ inline void publish_panels() {}

#endif

// c = a * b^T, over 16 * STEPS columns.
//
// Tensor cores truncate where ordinary arithmetic rounds, so each step loses a little of whatever c
// holds by then, always towards zero. Hence the small terms go first, and c always starts at zero.
template <int STEPS>
__device__ void multiply(Accumulator &c, const Fragment (&a)[STEPS], const Panel *b)
{
#pragma unroll
    for (auto &pair : c)
        pair[0] = pair[1] = 0;
    begin_steps(c);
#pragma unroll
    for (int i = 0; i < STEPS; i++) {
        step(c, a[i].hi, b[i].lo);
        step(c, a[i].lo, b[i].hi);
    }
#pragma unroll
    for (int i = 0; i < STEPS; i++)
        step(c, a[i].hi, b[i].hi);
    end_steps(c);
}

#endif

} // namespace tensor
} // namespace attention
