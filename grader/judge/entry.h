/* A solution that has been built, and so can be judged. */
#ifndef CUGRADE_ENTRY_H
#define CUGRADE_ENTRY_H

#include "compile/build.h"
#include "judge/result.h"
#include "judge/station.h"

struct entry {
    struct build build;
    char **runners; /* for each exercise its program, or NULL */
    size_t runner_count;
};

#define SCOPED_ENTRY SCOPED(entry_free)

struct origin {
    const char *tree;         /* the submission's folder, absolute */
    const char *source;       /* the file to compile; NULL to look for it in the tree */
    const char *kept;         /* as for build_compile */
    const struct list *links; /* what the archive held as links, relative to the tree, or NULL */
    bool is_staff;            /* [requirements] are for students */
};

/* Builds runners for the exercises that have wanted cases. The log, the sources and the verdicts
 * of whatever does not build go into the result. */
int entry_build(struct entry *entry, const struct station *station, const struct origin *origin,
                struct result *result, struct error *err);
void entry_free(struct entry *entry);

#endif
