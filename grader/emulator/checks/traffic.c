#include "emulator/checks/traffic.h"

#include "emulator/ops/lanes.h"

enum { BANKS = 32, BANK_BYTES = 4 };

/* By insertion, since the lanes are nearly always in order already. */
static unsigned sort_offsets(const struct access_event *access, lanes mask, uint32_t *sorted)
{
    unsigned count = 0;
    EACH_OF(lane, mask) {
        unsigned at = count++;
        for (; at && sorted[at - 1] > access->offsets[lane]; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = access->offsets[lane];
    }
    return count;
}

void traffic_measure(const struct access_event *access, struct traffic *traffic)
{
    uint32_t sorted[WARP_LANES];
    uint64_t start = access->region ? access->region->start : 0;
    unsigned count = sort_offsets(access, access->mask, sorted);
    unsigned addresses = 0, sectors = 0, most_alike = 0;
    for (unsigned i = 0, alike = 0; i < count; i++) {
        alike = i && sorted[i] == sorted[i - 1] ? alike + 1 : 1;
        addresses += alike == 1;
        most_alike = alike > most_alike ? alike : most_alike;
        /* An access is aligned, so it never straddles two sectors. */
        uint64_t sector = (start + sorted[i]) / SECTOR_BYTES;
        if (!sectors || sector != traffic->sectors[sectors - 1])
            traffic->sectors[sectors++] = sector;
    }
    traffic->sector_count = sectors;
    traffic->needed_sectors = (addresses * access->bytes + SECTOR_BYTES - 1) / SECTOR_BYTES;
    traffic->most_alike = most_alike;
}

/* The most words that the lanes want from one bank. Lanes that want the same word share it. */
static unsigned deepest_bank(const struct access_event *access, lanes mask)
{
    uint32_t sorted[WARP_LANES], last = UINT32_MAX;
    uint8_t depths[BANKS] = {0}, deepest = 0;
    for (unsigned i = 0, count = sort_offsets(access, mask, sorted); i < count; i++) {
        /* The first word of a wide access stands for the others, which conflict alike. */
        uint32_t word = sorted[i] / BANK_BYTES;
        if (word != last && ++depths[word % BANKS] > deepest)
            deepest++;
        last = word;
    }
    return deepest;
}

static bool partners_agree(const struct access_event *access, unsigned distance)
{
    EACH_OF(lane, access->mask) {
        unsigned partner = lane ^ distance;
        if (lane_on(access->mask, partner) && access->offsets[lane] != access->offsets[partner])
            return false;
    }
    return true;
}

/* A turn moves 128 bytes, so accesses of 8 and 16 bytes are served by halves and quarters of the
 * warp, which cannot conflict with each other. Lanes that load in pairs count as one. */
static unsigned lanes_served_together(const struct access_event *access)
{
    if (access->bytes <= BANK_BYTES)
        return WARP_LANES;
    unsigned count = BANKS * BANK_BYTES / access->bytes;
    bool in_pairs =
        access->effect == EFFECT_LOAD && (partners_agree(access, 1) || partners_agree(access, 2));
    return in_pairs ? 2 * count : count;
}

struct bank_turns traffic_bank_turns(const struct access_event *access)
{
    struct bank_turns turns = {0};
    unsigned together = lanes_served_together(access);
    for (unsigned first = 0; first < WARP_LANES; first += together) {
        lanes part = access->mask & ALL_LANES >> (WARP_LANES - together) << first;
        turns.taken += deepest_bank(access, part);
        turns.needed += part != 0;
    }
    return turns;
}
