/* One submission's judging: where it runs, whose work it is, and where its cases get their data.
 * Whoever judges makes one for each submission. It owns nothing. */
#ifndef CUGRADE_JUDGING_H
#define CUGRADE_JUDGING_H

#include "judge/slot.h"

/* Where hidden cases get their data. Public cases need no secret. */
struct seeds {
    uint64_t (*derive)(const void *secret, const char *label);
    const void *secret;
};

/* Where cases differ by student, the staff solution is written for this id. */
#define STAFF_ID "staff"

struct judging {
    const struct machine *machine;
    const struct gpu_slot *slot;
    const char *student; /* the id; cases that differ by student need one */
    struct seeds seeds;
    bool has_only_secret_data; /* also for public cases */
    const char *oracles;       /* the folder where the oracles' answers are kept */
};

#endif
