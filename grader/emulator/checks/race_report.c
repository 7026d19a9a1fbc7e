/* Puts races into words, with the cure that usually fits. */
#include "emulator/checks/races.h"

#include <inttypes.h>

enum { MAX_RACES = 64 };

/* One for each later instruction, whose site has its number plus 1. A copy has the first. */
static struct race races[MAX_RACES];
static size_t race_count;

static int weight(const struct race *race)
{
    return race->is_idempotent ? 0 : 1 + (int)race->distance;
}

void race_note(const struct race *race)
{
    uint32_t site = race->later.stamp.site;
    size_t number = site ? sites[site].race : race_count;
    if (number) {
        if (weight(race) > weight(&races[number - 1]))
            races[number - 1] = *race;
    } else if (race_count < MAX_RACES) {
        races[race_count++] = *race;
        if (site)
            sites[site].race = race_count;
    }
}

struct place racer_place(struct racer racer)
{
    return racer.stamp.site ? site_place(&sites[racer.stamp.site])
                            : host_trace_place(&task_at(racer.stamp.time)->copied_at);
}

static const char *verb_of(struct racer racer)
{
    bool is_atomic = racer.stamp.site && sites[racer.stamp.site].op->effect == EFFECT_ATOMIC;
    return effect_verb(is_atomic ? EFFECT_ATOMIC : racer.writes ? EFFECT_STORE : EFFECT_LOAD);
}

static struct phrase who(struct racer racer, enum distance distance)
{
    const struct task *task = task_at(racer.stamp.time);
    if (!task->kernel)
        return phrase_of("%s", task->what);
    struct phrase thread = index_phrase(racer.stamp.thread, task->block);
    struct phrase block = index_phrase(racer.block, task->grid);
    return distance == SAME_WARP     ? phrase_of("thread %s of the same warp", thread.text)
           : distance == SAME_BLOCK  ? phrase_of("thread %s", thread.text)
           : distance == SAME_LAUNCH ? phrase_of("thread %s of block %s", thread.text, block.text)
                                     : phrase_of("thread %s of block %s of kernel %.60s",
                                                 thread.text, block.text, task->kernel);
}

struct phrase racer_phrase(struct racer racer, enum distance distance)
{
    return phrase_of("%s %s at %s", who(racer, distance).text, verb_of(racer),
                     place_phrase(racer_place(racer)).text);
}

static const char *cure_of(const struct race *race)
{
    if (race->distance == OTHER_STREAM)
        return "use one stream for both, or make one wait with cudaEventRecord and "
               "cudaStreamWaitEvent";
    if (race->is_idempotent)
        return "that is harmless if several threads may pass the test; if only one may, use "
               "atomicCAS or atomicExch";
    if (sites[race->later.stamp.site].is_update && sites[race->earlier.stamp.site].is_update)
        return "update it with an atomic, such as atomicAdd or atomicMax; under a lock, call "
               "__threadfence() before unlocking";
    if (place_equal(racer_place(race->later), racer_place(race->earlier)) && race->later.writes &&
        race->earlier.writes)
        return "give each thread a place of its own, or let only one write; check the index";
    return race->distance == SAME_WARP
               ? "put __syncwarp() between the two, since the lanes of a warp need not run in "
                 "step; or __syncthreads(), if larger blocks share it between warps"
           : race->distance == SAME_BLOCK
               ? "put __syncthreads() between the two"
               : "no barrier orders blocks, so use two launches or a second array; if a flag or "
                 "counter hands the data over, call __threadfence() before setting it";
}

static void report_race(const struct race *race)
{
    struct finding finding = {RULE_RACE, racer_place(race->later), racer_place(race->earlier),
                              cure_of(race), race->is_idempotent};
    if (!finding_is_news(&finding))
        return;
    const char *kernel = task_at(race->later.stamp.time)->kernel;
    const struct site *site = &sites[race->later.stamp.site];
    struct phrase memory =
        race->allocation
            ? phrase_of("byte %" PRIu64 " of %s", race->offset,
                        allocation_phrase(race->allocation).text)
            : site_shared_phrase(site->array ? site : &sites[race->earlier.stamp.site]);
    finding_add(&finding, "%s%s: %s %s %s, which %s%s; nothing orders the two, so they race",
                kernel ? phrase_of("kernel %.100s, ", kernel).text : "",
                place_phrase(finding.place).text, who(race->later, SAME_LAUNCH).text,
                verb_of(race->later), memory.text, racer_phrase(race->earlier, race->distance).text,
                race->distance == OTHER_STREAM ? " in another stream" : "");
}

void races_report(void)
{
    for (int wanted = 1 + OTHER_STREAM; wanted >= 0; wanted--)
        for (size_t i = 0; i < race_count; i++)
            if (weight(&races[i]) == wanted)
                report_race(&races[i]);
    for (size_t i = 0; i < race_count; i++)
        if (races[i].later.stamp.site)
            sites[races[i].later.stamp.site].race = 0;
    race_count = 0;
}
