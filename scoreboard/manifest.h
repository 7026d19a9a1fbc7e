/* What the reports were last written from, as fingerprints. update.h says how they are used. */
#ifndef CUGRADE_MANIFEST_H
#define CUGRADE_MANIFEST_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

struct manifest_student {
    uint64_t facts; /* all that their pages show but the overall rank; it covers their id */
    uint64_t cases; /* their verdicts, times and ranks in the cases */
    uint64_t files; /* their pages as they were left on the disk */
    int64_t rank;   /* 0 for none */
};

struct manifest {
    uint64_t runs_facts, runs_files; /* the same for the parts about the class's runs */
    bool plotted;                    /* whether those parts have plots */
    struct manifest_student *students;
    size_t count;
};

#define SCOPED_MANIFEST SCOPED(manifest_free)

/* Reads the file and removes it, so that an update which is cut short leaves none. A file that is
 * missing or damaged gives a manifest that matches nothing. */
int manifest_take(const char *path, struct manifest *manifest, struct error *err);

/* Looks in a manifest from manifest_take. NULL if nobody's pages were written from these facts. */
const struct manifest_student *manifest_find(const struct manifest *manifest, uint64_t facts);

int manifest_write(const char *path, const struct manifest *manifest, struct error *err);
void manifest_free(struct manifest *manifest);

/* Adds a file's size, date and inode to a fingerprint, which tells whether it is still the same. */
uint64_t manifest_fingerprint_file(uint64_t so_far, const char *path);

#endif
