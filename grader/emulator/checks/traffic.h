/* What one access of a warp asks of the memory system, on any card since Volta. */
#ifndef CUGRADE_EMULATOR_TRAFFIC_H
#define CUGRADE_EMULATOR_TRAFFIC_H

#include "emulator/events.h"

enum { SECTOR_BYTES = 32 };

struct traffic {
    uint64_t sectors[WARP_LANES]; /* by number, each once */
    unsigned sector_count;
    unsigned needed_sectors; /* if the same bytes lay side by side */
    unsigned most_alike;     /* the most lanes that have one address */
};

void traffic_measure(const struct access_event *access, struct traffic *traffic);

/* Shared memory's 32 banks each give one word a turn. */
struct bank_turns {
    unsigned taken, needed;
};

struct bank_turns traffic_bank_turns(const struct access_event *access);

#endif
