/* What building a solution yields: a runner for each exercise. */
#ifndef CUGRADE_BINARIES_H
#define CUGRADE_BINARIES_H

#include "compile/build.h"
#include "judge/judging.h"
#include "judge/run_result.h"

struct binaries {
    struct build build;
    char **runners; /* for each exercise its program, or NULL */
    size_t runner_count;
    char *tree, *source, *kept; /* of its origin, for building it again */
};

#define SCOPED_BINARIES SCOPED(binaries_free)

struct origin {
    const char *tree;         /* the submission's folder, absolute; it must outlast the judging */
    const char *source;       /* the file to compile; NULL to look for it in the tree */
    const char *kept;         /* as for build_compile */
    const struct list *links; /* what the archive held as links, relative to the tree, or NULL */
    bool is_staff;            /* [requirements] are for students */
};

/* Builds runners for the exercises that have wanted cases. The log, the deductions and the verdicts
 * of whatever does not build go into the result, once it has failed both before and after a
 * build of the canary. */
int binaries_build(struct binaries *binaries, const struct judging *judging,
                   const struct origin *origin, struct run_result *result, struct error *err);

/* Only builds, in the place of any earlier build, and blames nobody. `origin` names its source. */
int binaries_build_once(struct binaries *binaries, const struct machine *machine,
                        const struct origin *origin, const struct run_result *result,
                        struct error *err);

void binaries_free(struct binaries *binaries);

#endif
