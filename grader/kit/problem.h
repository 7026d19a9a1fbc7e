/* What a folder in reference/ tells the grader: how to make a case's input and judge an output.
 *
 * cugrade compiles the folder's .c files with those of grader/kit/ into a shared object, and looks
 * up `const struct problem problem`. This code runs in the grader and never meets a student's. Its
 * other half, adapter.cpp, runs beside the student's code: see harness/adapter.h. A whole program
 * has no adapter: input 0 is the file that it reads, and output 0 the file that it writes. */
#ifndef CUGRADE_PROBLEM_H
#define CUGRADE_PROBLEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "kit/field.h"

enum { PROBLEM_MAX_ARGS = 32, PROBLEM_MAX_BUFFERS = 32, PROBLEM_WHY_BYTES = 256 };
enum { PROBLEM_REMARK_BYTES = 4096, PROBLEM_MAX_STEPS = 8 };

/* What one call takes and gives. Buffers that a problem does not use have 0 bytes. */
struct plan {
    int64_t args[PROBLEM_MAX_ARGS]; /* scalars, passed to the adapter as they are */
    size_t input_bytes[PROBLEM_MAX_BUFFERS];
    size_t output_bytes[PROBLEM_MAX_BUFFERS]; /* filled with 0xFF, a NaN, before each call */
    size_t answer_bytes;                      /* what solve writes */

    /* For work in place: i + 1 if this output starts as a copy of input i, which has its size. */
    int starts_as[PROBLEM_MAX_BUFFERS];

    /* The least that any solution must do, for GFLOP/s and GB/s; 0 if that is not worth saying. */
    double flops, moved_bytes;
    size_t number_bytes; /* of what those flops work on, to choose the card's peak; 0 means 4 */

    size_t items; /* for `baseline`: how many independent pieces the work has */

    /* For `shrink`: a timed case with steps is ranked on cycles for each unit of work. */
    int steps;
    const char *measure; /* what that figure is called, such as "CPE" */

    /* No solution can be right without reading nearly all of the input, as a search can. */
    bool reads_all;
};

/* An input with the oracle's answer to it. Buffers are aligned to 64 bytes. */
struct instance {
    void *inputs[PROBLEM_MAX_BUFFERS];
    void *answer;
};

/* `shape` is the problem's own struct, filled from a case's section through `fields`. Every
 * function must give the same bytes for the same shape and seed, on any number of cores. */
struct problem {
    const struct field *fields;
    size_t shape_bytes;

    /* Fills *plan, which starts zeroed. Returns NULL, or why the shape makes no sense. */
    const char *(*plan)(const void *shape, struct plan *plan);

    /* Writes made->inputs. */
    void (*generate)(const void *shape, uint64_t seed, struct instance *made);

    /* Optional: the oracle, which writes made->answer. A case's answer is kept on disk, so it is
     * computed once for the whole class. */
    void (*solve)(const void *shape, struct instance *made);

    /* Optional, for a costly oracle: derives other inputs and their answer from a solved base.
     * Without it each further call of a case costs a generate and a solve. With it, made->inputs
     * is the runner's memory, and check must not look at truth->inputs. */
    void (*vary)(const void *shape, uint64_t seed, const struct instance *base,
                 struct instance *made);

    /* Judges the outputs. If they are wrong, writes the first wrong element with expected against
     * got into why, which holds PROBLEM_WHY_BYTES. */
    bool (*check)(const void *shape, const struct instance *truth, const void *const outputs[],
                  char *why);

    /* The rest is optional. */

    /* Writes what a student should read about a call of a public case, right or wrong, into text,
     * which holds PROBLEM_REMARK_BYTES and starts empty. */
    void (*remark)(const void *shape, const struct instance *truth, const void *const outputs[],
                   char *text);

    /* Makes a shape one student's own, from a seed that only their id decides, and says how in
     * text, which holds PROBLEM_WHY_BYTES. The plan must still fit. */
    void (*personalise)(void *shape, uint64_t seed, char *text);

    /* Does the items from begin to end on the calling thread, as a plain CPU program would.
     * Students see the time of one thread and of all beside their own in each timed case. */
    void (*baseline)(const void *shape, void *const inputs[], void *const outputs[], size_t begin,
                     size_t end);

    /* For a function too short to time, of which one call of the adapter makes a batch. Cuts the
     * shape down to one of plan.steps, the last being the largest, and to about `share` of the
     * batch; returns the units of work that are left. The plan stays as it was, so sizes must
     * reach the adapter in an input. It cannot be combined with vary. */
    double (*shrink)(void *shape, int step, double share);
};

/* Optional, in a problem that extends another: changes a copy of that one's table. */
void problem_extend(struct problem *problem);

#endif
