#include "emulator/checks/allocations.h"

#include <inttypes.h>
#include <stdlib.h>

struct allocation *allocations;
static struct allocation *newest;

static void allocated(const struct region *region)
{
    struct allocation *allocation = calloc(1, sizeof *allocation);
    if (!allocation)
        report_needs_gpu("the emulator has run out of host memory");
    *allocation = (struct allocation){*region, host_trace_now(), .previous = newest};
    *(newest ? &newest->next : &allocations) = allocation;
    newest = allocation;
    region_set_note(region, allocation);
}

static void freeing(const struct region *region)
{
    struct allocation *allocation = allocation_of(region);
    *(allocation->previous ? &allocation->previous->next : &allocations) = allocation->next;
    *(allocation->next ? &allocation->next->previous : &newest) = allocation->previous;
    shadow_free(&allocation->shadow);
    free(allocation->marks);
    free(allocation);
}

static void adopted(const struct region *region, __attribute__((unused)) bool is_written)
{
    allocation_of(region)->is_harnesses = true;
}

struct phrase allocation_phrase(const struct allocation *allocation)
{
    uint64_t bytes = allocation->region.bytes;
    enum region_kind kind = allocation->region.kind;
    if (kind == REGION_VARIABLE || kind == REGION_MANAGED_VARIABLE)
        return phrase_of("a %s variable of %" PRIu64 " bytes",
                         kind == REGION_VARIABLE ? "__device__" : "__managed__", bytes);
    struct place place = host_trace_place(&allocation->made_at);
    return allocation->is_harnesses ? phrase_of("an argument's %" PRIu64 " bytes", bytes)
           : place.file.length
               ? phrase_of("the %" PRIu64 " bytes allocated at %s", bytes, place_phrase(place).text)
               : phrase_of("an allocation of %" PRIu64 " bytes", bytes);
}

const struct listener allocations_listener = {"checks", .allocated = allocated, .freeing = freeing,
                                              .adopted = adopted};
