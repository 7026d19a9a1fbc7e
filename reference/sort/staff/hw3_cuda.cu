// The staff's sort: a radix sort, a byte a pass from the lowest, so four passes in all.
//
// A pass must be stable, or it would undo the earlier ones. So the keys are cut into tiles, one for
// each warp, and a key's place is the sum of three counts: the keys with a smaller digit, those
// with its digit in earlier tiles, and those with its digit before it in its own tile.
//
// A pass reads each key twice and writes it once. For 2^22 keys that is 200 MB in all, well under a
// millisecond of an H200's time: what is left to win lies in the files and the copies.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <utility>

constexpr unsigned DIGITS = 256, WARP = 32, TILE = 1024, ALL_LANES = 0xFFFFFFFF;

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "hw3_cuda: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static void require(cudaError_t error)
{
    require(error == cudaSuccess, cudaGetErrorString(error));
}

// The sum of `value` over the lanes up to and including this one.
__device__ unsigned scanWarp(unsigned value)
{
    for (unsigned distance = 1; distance < WARP; distance *= 2) {
        unsigned below = __shfl_up_sync(ALL_LANES, value, distance);
        value += threadIdx.x >= distance ? below : 0;
    }
    return value;
}

// counts[digit][tile] becomes how many of the tile's keys have that digit.
__global__ void countDigits(const uint32_t *keys, unsigned n, int shift, unsigned *counts)
{
    __shared__ unsigned tally[DIGITS];
    for (unsigned digit = threadIdx.x; digit < DIGITS; digit += WARP)
        tally[digit] = 0;
    __syncwarp();
    unsigned end = min(n, (blockIdx.x + 1) * TILE);
    for (unsigned i = blockIdx.x * TILE + threadIdx.x; i < end; i += WARP)
        atomicAdd(&tally[keys[i] >> shift & (DIGITS - 1)], 1);
    __syncwarp();
    for (unsigned digit = threadIdx.x; digit < DIGITS; digit += WARP)
        counts[digit * gridDim.x + blockIdx.x] = tally[digit];
}

// A warp for each digit turns its row of counts into the counts of all earlier tiles.
__global__ void sumEarlierTiles(unsigned *counts, unsigned tiles, unsigned *totals)
{
    unsigned *row = counts + blockIdx.x * tiles, before = 0;
    for (unsigned start = 0; start < tiles; start += WARP) {
        unsigned tile = start + threadIdx.x;
        unsigned own = tile < tiles ? row[tile] : 0, through = before + scanWarp(own);
        if (tile < tiles)
            row[tile] = through - own;
        before = __shfl_sync(ALL_LANES, through, WARP - 1);
    }
    if (threadIdx.x == 0)
        totals[blockIdx.x] = before;
}

// Moves each key of a tile to its place, 32 at a time and in order.
__global__ void kernel(const uint32_t *keys, uint32_t *sorted, unsigned n, int shift,
                       const unsigned *earlier, const unsigned *totals)
{
    __shared__ unsigned next[DIGITS]; // where the tile's next key with each digit goes
    unsigned smaller = 0;
    for (unsigned digit = threadIdx.x; digit < DIGITS; digit += WARP) {
        unsigned through = smaller + scanWarp(totals[digit]);
        next[digit] = through - totals[digit] + earlier[digit * gridDim.x + blockIdx.x];
        smaller = __shfl_sync(ALL_LANES, through, WARP - 1);
    }
    __syncwarp();

    unsigned end = min(n, (blockIdx.x + 1) * TILE);
    for (unsigned start = blockIdx.x * TILE; start < end; start += WARP) {
        bool present = start + threadIdx.x < end;
        uint32_t key = present ? keys[start + threadIdx.x] : 0;
        unsigned digit = key >> shift & (DIGITS - 1);
        // Lanes past the end get a digit that no key has.
        unsigned alike = __match_any_sync(ALL_LANES, present ? digit : DIGITS);
        unsigned ahead = __popc(alike & ((1U << threadIdx.x) - 1));
        if (present)
            sorted[next[digit] + ahead] = key;
        __syncwarp();
        if (present && ahead == 0)
            next[digit] += __popc(alike);
        __syncwarp();
    }
}

static void sortOnDevice(uint32_t *keys, uint32_t *spare, unsigned n, unsigned *totals)
{
    unsigned tiles = (n + TILE - 1) / TILE, *counts = totals + DIGITS;
    for (int shift = 0; shift < 32; shift += 8) {
        countDigits<<<tiles, WARP>>>(keys, n, shift, counts);
        sumEarlierTiles<<<DIGITS, WARP>>>(counts, tiles, totals);
        kernel<<<tiles, WARP>>>(keys, spare, n, shift, counts, totals);
        std::swap(keys, spare);
    }
    require(cudaGetLastError());
}

int main(int argc, char **argv)
{
    FILE *input = fopen(argc > 1 ? argv[1] : "data.bin", "rb"), *output = fopen("output.bin", "wb");
    uint32_t n;
    require(input && fread(&n, sizeof n, 1, input) == 1, "cannot read the input");
    require(output && fwrite(&n, sizeof n, 1, output) == 1, "cannot write output.bin");
    if (n == 0)
        return fclose(output);

    // One allocation holds the keys, their second buffer, the totals and the counts.
    uint32_t *keys;
    require(cudaMalloc(&keys, (2 * size_t{n} + (n / TILE + 2) * DIGITS) * sizeof *keys));

    // Touching fresh pages costs more than the sort, so both files pass through one small buffer.
    constexpr size_t CHUNK = 1 << 18;
    static uint32_t chunk[CHUNK];
    for (size_t at = 0; at < n; at += CHUNK) {
        size_t count = min(CHUNK, n - at);
        require(fread(chunk, sizeof *chunk, count, input) == count, "the input is short");
        require(cudaMemcpy(keys + at, chunk, count * sizeof *chunk, cudaMemcpyHostToDevice));
    }
    sortOnDevice(keys, keys + n, n, keys + 2 * size_t{n});
    for (size_t at = 0; at < n; at += CHUNK) {
        size_t count = min(CHUNK, n - at);
        require(cudaMemcpy(chunk, keys + at, count * sizeof *chunk, cudaMemcpyDeviceToHost));
        require(fwrite(chunk, sizeof *chunk, count, output) == count, "cannot write output.bin");
    }
    require(cudaFree(keys));
    return fclose(output);
}
