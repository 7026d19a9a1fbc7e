#include "emulator/checks/backlog.h"

#include <stdlib.h>

enum { SHARED_CAPACITY = 4096, GLOBAL_CAPACITY = 512 };

struct listed_read {
    uint32_t offsets[WARP_LANES];
    struct horizon horizon;
    struct stamp stamp; /* of lane 0 */
    lanes mask;
    unsigned bytes;
};

static bool range_meets(struct range a, struct range b, uint32_t settled)
{
    return a.time >= settled && a.start < b.end && b.start < a.end;
}

static void range_grow(struct range *range, struct range more, uint32_t settled)
{
    if (range->time >= settled) {
        more.start = range->start < more.start ? range->start : more.start;
        more.end = range->end > more.end ? range->end : more.end;
    }
    *range = more;
}

void backlog_stamp(struct shadow *shadow)
{
    for (size_t i = 0; i < shadow->backlog_count; i++) {
        const struct listed_read *read = &shadow->backlog[i];
        struct stamp stamp = read->stamp;
        EACH_OF(lane, read->mask) {
            uint32_t offset = read->offsets[lane];
            const struct shadow_page *page =
                shadow_page(shadow, offset, __builtin_ctz(read->bytes));
            stamp.thread = read->stamp.thread + lane;
            for (unsigned cell = 0; page && cell < read->bytes >> page->spare_bits; cell++)
                cell_note_read(shadow_cell(page, offset) + cell, &read->horizon, stamp);
        }
    }
    shadow->backlog_count = shadow->listed.time = 0;
}

VECTORIZED static void list(struct listed_read *listed, const struct access_event *read)
{
    EACH_LANE(i)
        listed->offsets[i] = read->offsets[i];
    listed->mask = read->mask;
    listed->bytes = read->bytes;
}

bool backlog_take(struct shadow *shadow, const struct access_event *read, struct horizon horizon,
                  struct stamp stamp)
{
    struct range range = {read->first, read->end, stamp.time};
    size_t capacity = read->region ? GLOBAL_CAPACITY : SHARED_CAPACITY;
    if (range_meets(shadow->written, range, horizon.settled))
        return false;
    if (!shadow->backlog && !(shadow->backlog = malloc(capacity * sizeof *shadow->backlog)))
        return false;
    /* An allocation that has only been read for this long is an input. Should a write come after
     * all, the latest reads will nearly always show the race. */
    bool is_input = read->region && shadow->written.time < horizon.settled;
    if (shadow->listed.time < horizon.settled || (shadow->backlog_count == capacity && is_input))
        shadow->backlog_count = 0;
    else if (shadow->backlog_count == capacity)
        backlog_stamp(shadow);
    range_grow(&shadow->listed, range, horizon.settled);
    struct listed_read *listed = &shadow->backlog[shadow->backlog_count++];
    listed->horizon = horizon;
    listed->stamp = stamp;
    list(listed, read);
    return true;
}

void backlog_expect_write(struct shadow *shadow, struct range written, uint32_t settled)
{
    if (range_meets(shadow->listed, written, settled))
        backlog_stamp(shadow);
    range_grow(&shadow->written, written, settled);
}
