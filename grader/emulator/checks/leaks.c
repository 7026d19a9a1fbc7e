/* What is left at the end: memory that was never freed, and results that never reached the host. */
#include "emulator/checks/allocations.h"
#include "emulator/checks/sites.h"

#include <inttypes.h>
#include <link.h>

enum { MAX_SEARCHED_BYTES = 64 << 20 };

/* Since the program or the call began. */
static struct outputs {
    const char *parameters; /* of launches: our own copy of pointers */
    bool has_reached_host;
    const struct instruction *store; /* of the last results to be freed unread */
    struct allocation unread;
} outputs;

static void started(void)
{
    outputs = (struct outputs){.parameters = outputs.parameters};
    for (struct allocation *each = allocations; each; each = each->next) {
        each->is_old = true;
        each->unread_by = NULL;
    }
}

static void launch_began(const struct launch *launch)
{
    outputs.parameters = launch->parameters;
}

static void accessing(const struct access_event *access)
{
    /* The access of a call is printf's. */
    outputs.has_reached_host |= !access->op->run;
    if (!access->region)
        return;
    struct allocation *allocation = allocation_of(access->region);
    bool writes = access->effect != EFFECT_LOAD;
    allocation->unread_by = writes ? access->op : NULL;
    outputs.has_reached_host |=
        writes && (region_is_hosts(access->region) || allocation->is_harnesses);
}

static void copying(const struct copy_event *copy)
{
    if (!copy->from.region)
        return;
    allocation_of(copy->from.region)->unread_by = NULL;
    outputs.has_reached_host |=
        !region_is_hosts(copy->from.region) &&
        (region_is_hosts(copy->to.region) || allocation_of(copy->to.region)->is_harnesses);
}

/* A program that times its kernels may want nothing else of them. */
static void recorded(__attribute__((unused)) timeline event,
                     __attribute__((unused)) timeline stream)
{
    outputs.has_reached_host = true;
}

static void note_if_unread(const struct allocation *allocation)
{
    if (!allocation->unread_by || allocation->region.kind != REGION_DEVICE ||
        allocation->is_harnesses)
        return;
    outputs.store = allocation->unread_by;
    outputs.unread = *allocation;
}

static void freeing(const struct region *region)
{
    note_if_unread(allocation_of(region));
}

static void report_lost_output(void)
{
    struct finding finding = {RULE_LOST_OUTPUT, site_place(&sites[outputs.store->site]),
                              .cure = "copy the results to the host with cudaMemcpy",
                              .is_hint = outputs.has_reached_host};
    if (finding_is_news(&finding))
        finding_add(&finding, "%s: what a kernel writes here, to %s, is never copied back or read",
                    place_phrase(finding.place).text, allocation_phrase(&outputs.unread).text);
}

static bool points_into(const struct region *region, uintptr_t start, size_t bytes)
{
    if (bytes > MAX_SEARCHED_BYTES)
        return true;
    const uint64_t *word = (const uint64_t *)round_up(start, sizeof *word);
    for (; (uintptr_t)(word + 1) <= start + bytes; word++)
        if (*word - region->start < region->bytes &&
            (uintptr_t)word - (uintptr_t)outputs.parameters >= MAX_PARAMETER_BYTES &&
            (uintptr_t)word - (uintptr_t)&outputs >= sizeof outputs)
            return true;
    return false;
}

/* The first object is the program itself, so this stops there: with 1 for yes and -1 for no. */
static int search_statics(struct dl_phdr_info *program, __attribute__((unused)) size_t size,
                          void *region)
{
    for (size_t i = 0; i < program->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &program->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W) &&
            points_into(region, program->dlpi_addr + segment->p_vaddr, segment->p_memsz))
            return 1;
    }
    return -1;
}

/* Memory that a static variable points to is kept for later, and is no leak. */
static bool is_kept(const struct region *region)
{
    return dl_iterate_phdr(search_statics, (void *)region) > 0;
}

static bool may_leak(const struct allocation *allocation)
{
    enum region_kind kind = allocation->region.kind;
    return !allocation->is_old && !allocation->is_harnesses &&
           (kind == REGION_DEVICE || kind == REGION_MANAGED || kind == REGION_PINNED);
}

static void report_leaks(void)
{
    const struct allocation *first = allocations;
    while (first && !(may_leak(first) && !is_kept(&first->region)))
        first = first->next;
    if (!first)
        return;
    size_t others = 0;
    for (const struct allocation *each = first->next; each; each = each->next)
        others += may_leak(each);
    struct finding finding = {RULE_LEAK, host_trace_place(&first->made_at),
                              .cure = first->region.kind == REGION_PINNED
                                          ? "call cudaFreeHost on every way out"
                                          : "call cudaFree on every way out"};
    finding_add(&finding, "%san allocation of %" PRIu64 " bytes is never freed, a leak%s",
                place_prefix(finding.place).text, first->region.bytes,
                others ? phrase_of("; nor %s %zu more allocation%s", others > 1 ? "are" : "is",
                                   others, others > 1 ? "s" : "")
                             .text
                       : "");
}

static void finished(void)
{
    for (const struct allocation *each = allocations; each; each = each->next)
        note_if_unread(each);
    if (outputs.store)
        report_lost_output();
    report_leaks();
}

const struct listener leaks_listener = {"checks",
                                        .started = started,
                                        .freeing = freeing,
                                        .copying = copying,
                                        .recorded = recorded,
                                        .finished = finished,
                                        .launch_began = launch_began,
                                        .accessing = accessing};
