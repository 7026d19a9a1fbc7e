/* Uninitialised values, reported only when they matter.
 *
 * Correct kernels read unwritten memory, for the padding of a tile or the idle lanes of a warp,
 * and drop the values. So each byte of memory and each lane of a register has a mark that says
 * where its value came from, if not from a write. Marks follow values, and count when a value
 * decides what a thread stores or where, is printed, or reaches the host. A warp's registers are
 * followed only once it has read such a value, and only in the kernel's own frame. */
#ifndef CUGRADE_EMULATOR_UNSET_H
#define CUGRADE_EMULATOR_UNSET_H

#include "emulator/checks/allocations.h"
#include "emulator/checks/sites.h"

/* From FIRST_ORIGIN on, twice the number of an origin, plus MARK_COMPUTED if the value was not just
 * moved. In a register there is no MARK_UNWRITTEN, and 0 is set. */
typedef uint8_t mark;
enum { MARK_UNWRITTEN, MARK_SET, FIRST_ORIGIN, MARK_COMPUTED = 1 };

struct warp_marks {
    mark (*rows)[WARP_LANES]; /* by a register's offset, in ROW_BYTES */
    mark *local;              /* lane after lane */
};

struct block_marks {
    mark *shared;
    struct warp_marks warps[MAX_WARPS];
};

static inline struct block_marks *block_marks(struct block *block)
{
    return block_note(block, NOTE_UNSET, sizeof(struct block_marks));
}

/* unset.c */

/* All set if the row is no register that is followed. */
const mark *register_marks(const struct warp *warp, operand row);
void register_mark(struct warp *warp, operand row, unsigned lane, mark value);

/* unset_memory.c: the path is about to call a function. */
void unset_call(struct warp *warp, const struct path *path);

/* unset_report.c */

/* The mark for what the instruction gets from unwritten memory, or else from an absent lane. 0 if
 * there are too many origins. */
mark origin_of_read(const struct access_event *access);
mark origin_of_shuffle(const struct instruction *op);

/* `use` is like "branches on". */
void unset_report_use(struct warp *warp, const struct instruction *op, unsigned lane, mark value,
                      const char *use);
void unset_report_operand(const struct allocation *allocation, uint64_t start, uint64_t bytes,
                          const char *library_call);
/* For results that the host gets, by a copy or in memory that it can reach. */
void unset_report_results(const struct allocation *allocation, uint64_t start, uint64_t bytes,
                          bool is_copied);

#endif
