/* From the addresses that threads use to the host's bytes. */
#ifndef CUGRADE_EMULATOR_ACCESS_H
#define CUGRADE_EMULATOR_ACCESS_H

#include "emulator/machine/machine.h"
#include "emulator/machine/regions.h"

/* Generic addresses of shared, local and parameter memory lie in windows beyond any host's. Each
 * starts in the middle of its own stretch, so that a stray index stays in that. */
#define WINDOW_SPACING (UINT64_C(1) << 52)

static inline uint64_t generic_window(enum space space)
{
    return space >= SPACE_SHARED ? space * WINDOW_SPACING + WINDOW_SPACING / 2 : 0;
}

static inline enum space generic_space(uint64_t address)
{
    uint64_t number = address / WINDOW_SPACING;
    return number >= SPACE_SHARED && number <= SPACE_PARAM ? (enum space)number : SPACE_GLOBAL;
}

static inline uint32_t local_offset(uint32_t address, unsigned lane)
{
    return (address & ~3U) * WARP_LANES + lane * 4 + address % 4;
}

struct access {
    enum space space;
    uint64_t address;
    unsigned bytes;
    const char *verb; /* "reads" */
};

/* Checks one lane's access, faults or warns if it deserves that, and returns its first byte.
 * Resolves a generic space. In local memory the following words are ROW_BYTES apart. */
char *access_locate(struct warp *warp, const struct instruction *op, unsigned lane,
                    struct access *access);

#endif
