/* What the checks keep for each region of global memory. */
#ifndef CUGRADE_EMULATOR_ALLOCATIONS_H
#define CUGRADE_EMULATOR_ALLOCATIONS_H

#include "emulator/checks/checks.h"
#include "emulator/checks/shadow.h"

struct allocation {
    struct region region;
    struct host_trace made_at;
    bool is_harnesses; /* and not the student's */

    struct shadow shadow;   /* races.c */
    bool is_polled_by_host; /* host_races.c: or may be, since a kernel sets flags in it */
    bool is_guarded;

    uint8_t *marks; /* unset_memory.c: one a byte; NULL if all bytes are set */
    bool was_written;

    bool is_old;                         /* leaks.c: from before this call of the student's */
    const struct instruction *unread_by; /* a kernel's store that nothing has read after */

    struct allocation *next, *previous; /* the oldest first */
};

extern struct allocation *allocations;

static inline struct allocation *allocation_of(const struct region *region)
{
    return region->note;
}

/* "the 400 bytes allocated at sum.cu:30" */
struct phrase allocation_phrase(const struct allocation *allocation);

#endif
