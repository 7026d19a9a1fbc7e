/* Loops that use every core and its widest vectors. The GPU waits while an input is made and an
 * output is checked, so these set the pace of timing. */
#ifndef CUGRADE_PARALLEL_H
#define CUGRADE_PARALLEL_H

#include <stddef.h>

/* Marks a function to be compiled for wide vectors too; the loader picks what the CPU can run.
 * The compiler may not reorder or fuse arithmetic, so all versions give the same bits. */
#ifdef __x86_64__
#define PARALLEL_SIMD __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define PARALLEL_SIMD
#endif

/* A grain for loops that do little more than read or write a word: less is not worth a thread. */
enum { PARALLEL_STREAM_GRAIN = 1 << 18 };

typedef void parallel_body(void *context, size_t begin, size_t end);

/* Cuts [0, count) into pieces of `grain` indices and calls body once for each, on the cores of
 * the caller's affinity mask and in any order. The pieces do not depend on the number of cores. */
void parallel_for(size_t count, size_t grain, parallel_body *body, void *context);

#endif
