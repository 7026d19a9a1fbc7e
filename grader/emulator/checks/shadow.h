/* Who last wrote and read each piece of a stretch of memory.
 *
 * A page has as few cells as its accesses allow: one after a copy, one a word once floats are
 * used, and one a byte only for an array of chars. */
#ifndef CUGRADE_EMULATOR_SHADOW_H
#define CUGRADE_EMULATOR_SHADOW_H

#include "emulator/device.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SHADOW_PAGE_BITS = 12,
    SHADOW_PAGE_BYTES = 1 << SHADOW_PAGE_BITS,
    STAMP_SITE_BITS = 21,
    STAMP_THREAD_BITS = 10,
};

/* One access. Its time also tells its launch or copy and its block; 0 is before everything. */
struct stamp {
    uint32_t time;
    uint32_t thread : STAMP_THREAD_BITS;
    uint32_t site : STAMP_SITE_BITS; /* 0 for a copy */
    uint32_t is_repeated : 1;        /* of a write: others have stored the same value */
};

/* Of reads that nothing orders, the first and the last are kept: no writer is both. */
struct cell {
    struct stamp write, reads[2];
};

/* The times that decide most questions of order for one warp, or for a copy. */
struct horizon {
    uint32_t settled;     /* all before it is ordered before */
    uint32_t block_since; /* all from then on is by the warp's own block */
    uint32_t block_met_at, warp_met_at;
};

/* If false, the access may still be ordered before what the thread does now. */
static inline bool is_plainly_before(const struct horizon *horizon, struct stamp earlier,
                                     unsigned thread)
{
    if (earlier.time < horizon->settled)
        return true;
    unsigned apart = earlier.thread ^ thread;
    return earlier.time >= horizon->block_since &&
           (!apart ||
            earlier.time < (apart < WARP_LANES ? horizon->warp_met_at : horizon->block_met_at));
}

static inline void cell_note_read(struct cell *cell, const struct horizon *horizon,
                                  struct stamp read)
{
    cell->reads[!is_plainly_before(horizon, cell->reads[0], read.thread)] = read;
}

struct shadow_page {
    struct cell *cells;
    unsigned spare_bits; /* how many of an offset's bits count no cells: 2 for a cell a word */
};

/* Bytes that hold some accesses, and the time of the last. */
struct range {
    uint64_t start, end;
    uint32_t time;
};

struct shadow {
    struct shadow_page *pages;
    size_t page_count;
    struct listed_read *backlog; /* backlog.c, as are the following */
    size_t backlog_count;
    struct range listed, written;
};

/* Makes sure of pages for that many bytes. False if the shadows have used up their memory. */
bool shadow_reserve(struct shadow *shadow, uint64_t bytes);
void shadow_free(struct shadow *shadow);
/* False likewise. */
bool shadow_refine(struct shadow_page *page, unsigned spare_bits);

/* The page of offset, with cells of at most 1 << spare_bits bytes, or NULL. */
static inline struct shadow_page *shadow_page(const struct shadow *shadow, uint64_t offset,
                                              unsigned spare_bits)
{
    struct shadow_page *page = &shadow->pages[offset >> SHADOW_PAGE_BITS];
    return (page->cells && page->spare_bits <= spare_bits) || shadow_refine(page, spare_bits)
               ? page
               : NULL;
}

static inline struct cell *shadow_cell(const struct shadow_page *page, uint64_t offset)
{
    return &page->cells[offset % SHADOW_PAGE_BYTES >> page->spare_bits];
}

#endif
