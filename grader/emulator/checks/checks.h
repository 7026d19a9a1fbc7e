/* The listeners that look for mistakes. They build on each other, and are chosen all together.
 *
 *   sites, allocations   what the others want to know about each instruction and allocation
 *   timelines            the order of launches and copies, by streams and waits
 *   order, handover      the order of accesses in a launch, by barriers; by fences and flags
 *   races, host_races    accesses that none of those orders
 *   async_copies         reads of what a cp.async may not have written yet
 *   unset                values that come from memory that nothing has written
 *   arrays, barriers, masks, waits, leaks
 *
 * Where they cannot tell, or a limit of theirs is reached, they take the program to be right. */
#ifndef CUGRADE_EMULATOR_CHECKS_H
#define CUGRADE_EMULATOR_CHECKS_H

#include "emulator/events.h"
#include "emulator/findings.h"
#include "emulator/ops/lanes.h"

extern const struct listener sites_listener, allocations_listener, timelines_listener,
    order_listener, handover_listener, races_listener, host_races_listener, unset_listener,
    unset_memory_listener, arrays_listener, barriers_listener, masks_listener,
    async_copies_listener, unset_matrix_listener, waits_listener, leaks_listener;

/* Indices of block->notes. */
enum note { NOTE_ORDER, NOTE_RACES, NOTE_UNSET, NOTE_BARRIERS, NOTE_ASYNC_COPIES };

/* Zeroed when it is first asked for, and as the last block left it after that. */
static inline void *block_note(struct block *block, enum note note, size_t bytes)
{
    if (!block->notes[note])
        block->notes[note] = pool_take(&block->worker->pool, bytes);
    return block->notes[note];
}

static inline const char *effect_verb(enum effect effect)
{
    return effect == EFFECT_LOAD    ? "reads"
           : effect == EFFECT_STORE ? "writes"
                                    : "atomically updates";
}

#endif
