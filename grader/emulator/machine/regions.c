#include "emulator/machine/regions.h"

#include "emulator/events.h"
#include "emulator/pool.h"
#include "emulator/report.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Twice the device's memory, since freed blocks leave holes. */
#define ZONE_BYTES (2 * DEVICE_MEMORY_BYTES)

enum { PAGE_BYTES = 2 << 20, HOST_PAGE_BYTES = 4096, ALIGNMENT = 512, GAP = ALIGNMENT };

/* Variables lie apart so that they keep no page of cudaMalloc's in use. */
enum zone_name { ZONE_DEVICE, ZONE_VARIABLES, ZONE_HOST, ZONES };

static struct zone {
    uint64_t start;
    char *host;
    uint64_t writable_bytes;
} zones[ZONES];

static struct pool pool;
static LIST(struct region) regions; /* by address */
/* The latest to be freed, each until some of it is allocated again. */
static struct region freed_lately[64];
static size_t freed_count;
static uint64_t device_bytes;
static struct sigaction earlier_action;

bool is_device_address(uint64_t address)
{
    return zones[ZONE_DEVICE].start && address - zones[ZONE_DEVICE].start < 2 * ZONE_BYTES;
}

bool is_zone_address(uint64_t address)
{
    return is_device_address(address) ||
           (zones[ZONE_HOST].start && address - zones[ZONE_HOST].start < ZONE_BYTES);
}

static void report_device_pointer(uint64_t address)
{
    const struct region *region = region_beside(address);
    int64_t offset = region ? (int64_t)(address - region->start) : 0;
    /* The C library keeps the size of a block just before it. */
    report(EMULATOR_FAULT,
           "%shost code uses a device pointer, to byte %" PRId64 " of an allocation of %" PRIu64
           " bytes: %s",
           place_prefix(host_place_now()).text, offset, region ? region->bytes : 0,
           offset < 0 ? "release it with cudaFree, not with free or delete"
                      : "copy the data with cudaMemcpy first");
}

/* Returning runs the access again, which then meets the handler that was there before. */
static void explain_host_fault(int number, siginfo_t *about, __attribute__((unused)) void *context)
{
    uint64_t address = (uint64_t)about->si_addr;
    bool is_mended = false;
    if (about->si_code > 0)
        ANNOUNCE(host_faulted, address, &is_mended);
    if (is_mended)
        return;
    if (about->si_code > 0 && is_device_address(address))
        report_device_pointer(address);
    sigaction(number, &earlier_action, NULL);
    if (about->si_code <= 0)
        raise(number);
}

bool host_faults_are_heard(void)
{
    struct sigaction action;
    return sigaction(SIGSEGV, NULL, &action) == 0 && action.sa_sigaction == explain_host_fault;
}

static void reserve_zones(void)
{
    char *reserved = mmap(NULL, (ZONES + 2) * ZONE_BYTES + PAGE_BYTES, PROT_NONE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (reserved == MAP_FAILED)
        report_needs_gpu("the emulator cannot reserve addresses for device memory; see ulimit -v");
    uint64_t start = round_up((uint64_t)reserved, PAGE_BYTES);
    for (int i = 0; i < ZONES; i++) {
        zones[i].host = (char *)(start + (2 + i) * ZONE_BYTES);
        zones[i].start = i == ZONE_HOST ? (uint64_t)zones[i].host : start + i * ZONE_BYTES;
    }
    struct sigaction action = {.sa_sigaction = explain_host_fault,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, &earlier_action);
}

/* The number of regions that start at or before address. */
static size_t count_up_to(uint64_t address)
{
    size_t low = 0, high = regions.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (regions.items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const struct region *insert(struct region region)
{
    for (struct region *old = freed_lately; old < freed_lately + COUNT_OF(freed_lately); old++)
        if (old->start < region.start + region.bytes + GAP &&
            region.start - GAP < old->start + old->bytes)
            *old = (struct region){0};
    size_t at = count_up_to(region.start);
    *LIST_ADD(&pool, regions) = region;
    memmove(&regions.items[at + 1], &regions.items[at], (regions.count - 1 - at) * sizeof region);
    regions.items[at] = region;
    ANNOUNCE(allocated, &regions.items[at]);
    return &regions.items[at];
}

static bool takes_device_memory(enum region_kind kind)
{
    return kind == REGION_DEVICE || kind == REGION_MANAGED;
}

/* What the host can reach has pages of its own, which a check may close to it. */
static uint64_t first_fit(const struct zone *zone, uint64_t bytes)
{
    uint64_t alignment = zone == &zones[ZONE_HOST] ? HOST_PAGE_BYTES : ALIGNMENT;
    uint64_t start = round_up(zone->start + GAP, alignment);
    for (size_t i = count_up_to(zone->start); i < regions.count; i++) {
        if (start + bytes + GAP <= regions.items[i].start)
            break;
        start = round_up(regions.items[i].start + regions.items[i].bytes + GAP, alignment);
    }
    return start - zone->start;
}

static bool make_writable(struct zone *zone, uint64_t bytes)
{
    bytes = round_up(bytes, PAGE_BYTES);
    if (bytes <= zone->writable_bytes)
        return true;
    if (bytes > ZONE_BYTES || mprotect(zone->host, bytes, PROT_READ | PROT_WRITE) != 0)
        return false;
    zone->writable_bytes = bytes;
    return true;
}

const struct region *region_allocate(enum region_kind kind, uint64_t bytes)
{
    listeners_settle();
    if (!zones[0].host)
        reserve_zones();
    struct zone *zone = &zones[kind == REGION_DEVICE     ? ZONE_DEVICE
                               : kind == REGION_VARIABLE ? ZONE_VARIABLES
                                                         : ZONE_HOST];
    bool fits = bytes <= DEVICE_MEMORY_BYTES - (takes_device_memory(kind) ? device_bytes : 0);
    uint64_t offset = fits ? first_fit(zone, bytes) : 0;
    if (!fits || !make_writable(zone, offset + bytes + GAP))
        report_needs_gpu("the program asks for %" PRIu64 " bytes with %" PRIu64
                         " in use, and the emulator has %" PRIu64 " MiB of device memory",
                         bytes, device_bytes, DEVICE_MEMORY_BYTES >> 20);
    device_bytes += takes_device_memory(kind) ? bytes : 0;
    return insert((struct region){zone->start + offset, bytes, zone->host + offset, kind, NULL});
}

const struct region *region_register(void *host, uint64_t bytes)
{
    uint64_t start = (uint64_t)host;
    if (region_at(start) || count_up_to(start) != count_up_to(start + bytes - 1))
        return NULL;
    return insert((struct region){start, bytes, host, REGION_REGISTERED, NULL});
}

void region_set_note(const struct region *region, void *note)
{
    regions.items[region - regions.items].note = note;
}

struct pages {
    uint64_t start, end;
};

static struct pages pages_of(const struct region *region)
{
    bool is_hosts = region->kind == REGION_REGISTERED;
    uint64_t page = is_hosts ? HOST_PAGE_BYTES : PAGE_BYTES, gap = is_hosts ? 0 : GAP;
    return (struct pages){(region->start - gap) / page * page,
                          round_up(region->start + region->bytes + gap, page)};
}

void region_free(const struct region *region)
{
    ANNOUNCE(freeing, region);
    struct region freed = *region;
    size_t at = region - regions.items;
    regions.count--;
    memmove(&regions.items[at], &regions.items[at + 1], (regions.count - at) * sizeof freed);
    device_bytes -= takes_device_memory(freed.kind) ? freed.bytes : 0;
    if (freed.kind == REGION_REGISTERED)
        return;
    freed_lately[freed_count++ % COUNT_OF(freed_lately)] =
        (struct region){.start = freed.start, .bytes = freed.bytes};
    struct pages pages = pages_of(&freed);
    if (at > 0 && pages_of(&regions.items[at - 1]).end > pages.start)
        pages.start += PAGE_BYTES;
    if (at < regions.count && pages_of(&regions.items[at]).start < pages.end)
        pages.end -= PAGE_BYTES;
    if (pages.start < pages.end)
        madvise(freed.host - (freed.start - pages.start), pages.end - pages.start, MADV_DONTNEED);
}

void regions_reset(void)
{
    for (size_t i = regions.count; i--;) {
        enum region_kind kind = regions.items[i].kind;
        if (kind != REGION_VARIABLE && kind != REGION_MANAGED_VARIABLE)
            region_free(&regions.items[i]);
    }
}

const struct region *region_at(uint64_t address)
{
    size_t count = count_up_to(address);
    const struct region *region = count ? &regions.items[count - 1] : NULL;
    return region && address - region->start < region->bytes ? region : NULL;
}

const struct region *region_freed_at(uint64_t address)
{
    for (size_t i = 0; i < COUNT_OF(freed_lately); i++)
        if (address - freed_lately[i].start < freed_lately[i].bytes)
            return &freed_lately[i];
    return NULL;
}

const struct region *region_beside(uint64_t address)
{
    size_t count = count_up_to(address);
    const struct region *below = count ? &regions.items[count - 1] : NULL;
    const struct region *above = count < regions.count ? &regions.items[count] : NULL;
    below = below && address < pages_of(below).end ? below : NULL;
    above = above && address >= pages_of(above).start ? above : NULL;
    if (!below || !above)
        return below ? below : above;
    /* Running past an end is far more common than starting too early. */
    return above->start - address <= GAP / 8 ? above : below;
}

uint64_t regions_device_bytes(void)
{
    return device_bytes;
}
