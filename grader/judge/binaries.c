#include "judge/binaries.h"

#include "base/cache.h"
#include "base/clock.h"
#include "base/text.h"
#include "compile/source.h"
#include "judge/canary.h"
#include "judge/requirements.h"
#include "judge/style.h"

static void deduct_for_targets(const struct build *build, struct run_result *result)
{
    SCOPED_FREE char *names = list_join(&build->lacked_targets, " and no target ");
    if (build->lacked_targets.count)
        run_result_add_finding(result, "", "make_target", "deduction",
                               xasprintf("The Makefile has no target %s.", names));
}

static void binaries_init(struct binaries *binaries, const struct assignment *assignment)
{
    size_t count = assignment->exercise_count;
    *binaries = (struct binaries){.runners = xcalloc(count, sizeof(char *)), .runner_count = count};
}

int binaries_build_once(struct binaries *binaries, const struct machine *machine,
                        const struct origin *origin, const struct run_result *result,
                        struct error *err)
{
    struct compiler compiler = machine_compiler(machine);
    binaries_free(binaries);
    binaries_init(binaries, machine->assignment);
    binaries->tree = xstrdup(origin->tree);
    binaries->source = xstrdup(origin->source);
    binaries->kept = origin->kept ? xstrdup(origin->kept) : NULL;
    if (compiler_mend_harness(&compiler, err))
        return -1;
    return machine->style->build(binaries, &compiler, origin, result, err);
}

/* The second build takes nothing over from the first, where a fault may have left a torn file. */
static int build_with_second_try(struct binaries *binaries, const struct machine *machine,
                                 const struct origin *origin, const struct run_result *result,
                                 struct error *err)
{
    if (binaries_build_once(binaries, machine, origin, result, err))
        return -1;
    if (!binaries->build.failure && !binaries->build.link_failure)
        return 0;
    binaries_free(binaries);
    if (scratch_check_room(err) || canary_build(machine, err))
        return -1;
    if (origin->kept)
        cache_drop(origin->kept);
    return binaries_build_once(binaries, machine, origin, result, err);
}

static int build_located(struct binaries *binaries, const struct machine *machine,
                         const struct origin *origin, struct run_result *result, struct error *err)
{
    const struct build *build = &binaries->build;
    if (build_with_second_try(binaries, machine, origin, result, err) ||
        (!origin->is_staff && requirements_check(machine->assignment, origin, build, result, err)))
        return -1;
    deduct_for_targets(build, result);
    if (build->failure)
        run_result_refuse(result, "build_failed", build->failure);
    for (size_t i = 0; build->link_failure && i < binaries->runner_count; i++)
        if (!binaries->runners[i])
            run_result_decide_rest(result, &machine->assignment->exercises[i], VERDICT_NOT_BUILT,
                                   build->link_failure);
    SCOPED_FREE char *log = text_from_bytes(build->log.data, build->log.length);
    buffer_add_text(&result->build_log, log);
    return 0;
}

int binaries_build(struct binaries *binaries, const struct judging *judging,
                   const struct origin *origin, struct run_result *result, struct error *err)
{
    binaries_init(binaries, judging->machine->assignment);
    SCOPED_FREE char *found = NULL;
    SCOPED_FREE char *rejection = NULL;
    if (!origin->source &&
        source_locate(origin->tree, judging->machine->assignment, &found, &rejection, err))
        return -1;
    if (rejection) {
        run_result_refuse(result, "rejected", rejection);
        return 0;
    }
    SCOPED_TURN struct turn turn = {0};
    if (judging->slot->cores.crowded && turn_take(&turn, judging->slot->gpu, false, err))
        return -1;
    struct origin located = *origin;
    located.source = found ? found : origin->source;
    double start_ms = clock_ms();
    int status = build_located(binaries, judging->machine, &located, result, err);
    result->phase_ms[PHASE_BUILD] += clock_ms() - start_ms;
    return status;
}

void binaries_free(struct binaries *binaries)
{
    for (size_t i = 0; i < binaries->runner_count; i++)
        free(binaries->runners[i]);
    free(binaries->runners);
    free(binaries->tree);
    free(binaries->source);
    free(binaries->kept);
    build_free(&binaries->build);
    *binaries = (struct binaries){0};
}
