/* From what was observed of one call to its verdict. Nothing here runs anything. */
#ifndef CUGRADE_VERDICT_H
#define CUGRADE_VERDICT_H

#include "harness/protocol.h"
#include "sandbox/sandbox.h"

enum verdict {
    VERDICT_NONE, /* not decided yet */
    VERDICT_PASSED,
    VERDICT_WRONG_ANSWER,
    VERDICT_CRASHED,
    VERDICT_CUDA_ERROR,
    VERDICT_TIMED_OUT,
    VERDICT_OUT_OF_MEMORY,
    VERDICT_NOT_BUILT,
    VERDICT_NEEDS_GPU,
};

#define VERDICT_LATE_OUTPUT "the output was still being written after the call returned"

/* The word in the database, such as "wrong_answer". */
const char *verdict_name(enum verdict verdict);

/* Neither passed, nor undecided, nor left to a GPU. */
bool verdict_is_failure(enum verdict verdict);

/* Of time or of memory, which a neighbour on the GPU can cause. */
bool verdict_is_shortage(enum verdict verdict);

struct observation {
    enum ending ending;        /* ENDING_NONE if the function returned */
    const char *how_it_ended;  /* otherwise, as outcome_describe says it */
    const char *mistake;       /* what the checker found, or NULL if the output is right */
    const struct reply *reply; /* with its texts terminated */
    bool emulated;
    const char *early_end; /* as in struct call_style */
};

struct judgement {
    enum verdict verdict;
    char detail[1024], warning[1024];
    char output[4096]; /* the start of what was printed */
    char remark[PROBLEM_REMARK_BYTES];
    double ms; /* how long the call took */
    bool never_started;
    bool lacks_file; /* its output file is missing or of the wrong size, as on a full disk */
    bool too_large;  /* it is needs_gpu only because the case is gpu_only */
};

/* Sets verdict, detail and warning. */
void verdict_decide(const struct observation *seen, struct judgement *judgement);

#endif
