#include "kit/fill.h"

#include "kit/parallel.h"
#include "kit/random.h"

struct uniform {
    float *values;
    uint64_t seed;
    float low, width;
};

PARALLEL_SIMD static void fill_piece(void *context, size_t begin, size_t end)
{
    const struct uniform uniform = *(const struct uniform *)context;
    for (size_t i = begin; i < end; i++)
        uniform.values[i] = uniform.low + uniform.width * random_unit(uniform.seed, i);
}

void fill_uniform(float *values, size_t count, uint64_t seed, float low, float high)
{
    parallel_for(count, PARALLEL_STREAM_GRAIN, fill_piece,
                 &(struct uniform){values, seed, low, high - low});
}
