/* Reads a trace and an object's symbols for what they say about the rules.
 * Nothing here runs anything. */
#ifndef CUGRADE_EVIDENCE_H
#define CUGRADE_EVIDENCE_H

#include "judge/run_result.h"

struct evidence {
    const char *problem;
    const struct list *symbols, *imports; /* of the student's object */
    bool is_own[PROTOCOL_MAX_KERNELS]; /* for each kernel of the trace: the object has its name */
    const char *case_name;
    const struct trace *trace; /* of a passed call of that case; NULL if there is none */

    /* The libraries that this problem allows, and that any of the assignment's does. */
    struct list allowed, allowed_anywhere;
};

/* Adds the findings under the rules `library` and `gpu_share`. */
void evidence_weigh(const struct evidence *evidence, struct run_result *result);

/* Whether nearly all of the traced call was host code, outside CUDA's functions, with the GPU idle.
 */
bool evidence_of_idleness(const struct trace *trace);

/* Whether the object has a kernel of its own, or calls a library that has. */
bool evidence_of_gpu_code(const struct list *imports);

/* The name of something that it holds or calls of a library that is not allowed; or NULL. */
const char *evidence_of_library(const struct list *symbols, const struct list *imports,
                                const struct list *allowed);

/* Whether it might use any stream but the default one. */
bool evidence_of_streams(const struct list *imports);

#endif
