/* Why a program is slow, from what the emulator counted: for a student who has no card. */
#ifndef CUGRADE_PROFILE_H
#define CUGRADE_PROFILE_H

#include "base/buffer.h"
#include "compile/toolkit.h"

struct profile_options {
    bool verbose;  /* every kernel and every line, not just the costly ones */
    bool any_grid; /* as in advice.h */
    const char
        *sources; /* NULL, or a folder with files that are no longer where they were compiled */
};

/* Adds the report on the counts in the folder (see counts.h). */
int profile_report(const char *folder, const struct toolkit *toolkit,
                   struct profile_options options, struct buffer *report, struct error *err);

#endif
