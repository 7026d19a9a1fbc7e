/* Host code that touches managed or pinned memory while a task may still be using it.
 *
 * The host's accesses are not emulated. So between calls of the runtime, the pages that such tasks
 * use are closed to it, and an access shows as a fault. A page is closed only if it is in use from
 * end to end, since a system call on a closed page would fail without one. */
#include "emulator/checks/backlog.h"
#include "emulator/checks/races.h"

#include <inttypes.h>
#include <pthread.h>
#include <sys/mman.h>

enum { OPEN = PROT_READ | PROT_WRITE };

/* Held during a call of the runtime, since another thread may fault then. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static unsigned call_depth;
static bool has_closed_pages;

/* The access to that byte that the host has not waited for, a write rather than a read. */
static struct racer pending_access(const struct allocation *allocation, uint64_t offset)
{
    const struct shadow_page *page = &allocation->shadow.pages[offset >> SHADOW_PAGE_BITS];
    const struct cell *cell = page->cells ? shadow_cell(page, offset) : &(struct cell){0};
    const struct stamp stamps[] = {cell->write, cell->reads[0], cell->reads[1]};
    for (size_t i = 0; i < COUNT_OF(stamps); i++)
        if (!host_comes_after(stamps[i].time))
            return (struct racer){stamps[i], stamps[i].site ? block_at(stamps[i].time) : 0, i == 0};
    return (struct racer){0};
}

/* A few results in managed memory, which nobody hands to a system call while a kernel runs. */
static bool is_small_and_written(const struct allocation *allocation)
{
    const struct region *region = &allocation->region;
    if (region->kind >= REGION_PINNED || region->bytes > SHADOW_PAGE_BYTES)
        return false;
    for (uint64_t offset = 0; offset < region->bytes; offset += sizeof(int))
        if (pending_access(allocation, offset).writes)
            return true;
    return false;
}

static int protection_at(const struct allocation *allocation, uint64_t offset)
{
    if (is_small_and_written(allocation))
        return PROT_NONE;
    uint64_t end = offset + SHADOW_PAGE_BYTES, bytes = allocation->region.bytes;
    struct racer first = pending_access(allocation, offset);
    struct racer last = pending_access(allocation, (end < bytes ? end : bytes) - 1);
    return !first.stamp.time || !last.stamp.time ? OPEN
           : first.writes && last.writes         ? PROT_NONE
                                                 : PROT_READ;
}

/* The pages that hold nothing else, as offsets. Registered memory is the program's own. */
static struct range own_pages(const struct region *region)
{
    uint64_t start = round_up(region->start, SHADOW_PAGE_BYTES),
             end = region->start + region->bytes;
    end = region->kind == REGION_REGISTERED ? end - end % SHADOW_PAGE_BYTES
                                            : round_up(end, SHADOW_PAGE_BYTES);
    return (struct range){.start = start - region->start,
                          .end = (end > start ? end : start) - region->start};
}

static void close_pages(struct allocation *allocation)
{
    struct range own = own_pages(&allocation->region);
    backlog_stamp(&allocation->shadow);
    for (uint64_t start = own.start, stop; start < own.end; start = stop) {
        int protection = protection_at(allocation, start);
        stop = start + SHADOW_PAGE_BYTES;
        while (stop < own.end && protection_at(allocation, stop) == protection)
            stop += SHADOW_PAGE_BYTES;
        if (protection != OPEN &&
            !mprotect(allocation->region.host + start, stop - start, protection))
            has_closed_pages = allocation->is_guarded = true;
    }
}

static bool open_pages(struct allocation *allocation)
{
    struct range own = own_pages(&allocation->region);
    allocation->is_guarded = false;
    return !mprotect(allocation->region.host + own.start, own.end - own.start, OPEN);
}

static bool can_guard(const struct allocation *allocation)
{
    return region_is_hosts(&allocation->region) && allocation->shadow.pages &&
           !allocation->is_polled_by_host;
}

static void call_began(void)
{
    pthread_mutex_lock(&lock);
    call_depth++;
    for (struct allocation *each = allocations; each && has_closed_pages; each = each->next)
        if (each->is_guarded)
            open_pages(each);
    has_closed_pages = false;
}

static void call_ended(void)
{
    bool has_tasks = !--call_depth && !host_has_waited_for_all();
    for (struct allocation *each = allocations; each && has_tasks; each = each->next)
        if (can_guard(each) && host_faults_are_heard())
            close_pages(each);
    pthread_mutex_unlock(&lock);
}

static void stop_guarding(void)
{
    for (struct allocation *each = allocations; each; each = each->next)
        each->is_polled_by_host = true;
}

/* A kernel that talks to the host while it runs may hand over any memory, unseen. */
static void accessing(const struct access_event *access)
{
    if (!access->region || !region_is_hosts(access->region) ||
        allocation_of(access->region)->is_polled_by_host)
        return;
    const struct site *site = &sites[access->op->site];
    if (site->is_system_scoped || (site->is_strong && access->effect != EFFECT_ATOMIC))
        stop_guarding();
}

static void fencing(__attribute__((unused)) struct warp *warp, const struct instruction *op,
                    __attribute__((unused)) lanes mask)
{
    if (sites[op->site].is_system_scoped)
        stop_guarding();
}

static void accuse(const struct allocation *allocation, uint64_t offset, struct racer racer)
{
    struct finding finding = {RULE_RACE, host_place_now(), racer_place(racer),
                              .cure = "call cudaStreamSynchronize or cudaDeviceSynchronize first"};
    finding_add(&finding,
                "%shost code %s byte %" PRIu64 " of %s, which %s; the host has not waited for "
                "that, so they race",
                place_prefix(finding.place).text, racer.writes ? "uses" : "writes", offset,
                allocation_phrase(allocation).text, racer_phrase(racer, OTHER_STREAM).text);
    findings_deliver();
}

static void host_faulted(uint64_t address, bool *is_mended)
{
    pthread_mutex_lock(&lock);
    const struct region *region = region_at(address - address % SHADOW_PAGE_BYTES);
    if (region && region_is_hosts(region) && address - region->start < own_pages(region).end) {
        struct allocation *allocation = allocation_of(region);
        uint64_t offset = address - region->start, page = offset - address % SHADOW_PAGE_BYTES;
        struct racer racer = allocation->is_guarded && offset < region->bytes
                                 ? pending_access(allocation, offset)
                                 : (struct racer){0};
        /* A read of what a task only reads faults too, if the page is closed for other bytes. */
        if (racer.stamp.time && (racer.writes || protection_at(allocation, page) == PROT_READ))
            accuse(allocation, offset, racer);
        *is_mended = open_pages(allocation);
    }
    pthread_mutex_unlock(&lock);
}

const struct listener host_races_listener = {"checks",
                                             .call_began = call_began,
                                             .call_ended = call_ended,
                                             .host_faulted = host_faulted,
                                             .accessing = accessing,
                                             .fencing = fencing};
