#include "judge/entry.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"
#include "compile/source.h"
#include "judge/requirements.h"

static int keep_sources(const struct build *build, struct result *result, struct error *err)
{
    for (size_t i = 0; i < build->files.count; i++) {
        struct source_file *file = ARRAY_ADD(result->sources, result->source_count);
        SCOPED_FREE char *path = path_join(build->scratch.path, build->files.items[i]);
        file->path = xstrdup(build->files.items[i]);
        if (file_read(path, SIZE_MAX, &file->content, err))
            return -1;
    }
    return 0;
}

static bool is_wanted(const struct result *result, const struct exercise *exercise)
{
    const struct case_result *cases = result_cases_of(result, exercise);
    for (size_t i = 0; i < exercise->case_count; i++)
        if (cases[i].wanted)
            return true;
    return false;
}

static int link_runners(struct entry *entry, const struct station *station, struct result *result,
                        struct error *err)
{
    static const char WHY[] = "it does not link: is a function or its explicit instantiation "
                              "missing, or its signature changed?";
    bool any = false;
    for (size_t i = 0; i < entry->runner_count; i++) {
        const struct exercise *exercise = &station->assignment->exercises[i];
        if (!is_wanted(result, exercise))
            continue;
        if (build_link(&entry->build, &station->compiler, exercise, &entry->runners[i], err))
            return -1;
        if (!entry->runners[i])
            result_decide_rest(result, exercise, VERDICT_NOT_BUILT, WHY);
        any |= entry->runners[i] != NULL;
    }
    if (!any)
        result_refuse(result, "build_failed", WHY);
    return 0;
}

static void deduct_for_targets(const struct build *build, struct result *result)
{
    SCOPED_FREE char *names = list_join(&build->lacked_targets, " and no target ");
    if (build->lacked_targets.count)
        result_add_finding(result, "", "make_target", "deduction",
                           xasprintf("The Makefile has no target %s.", names));
}

static int build_from(struct entry *entry, const struct station *station,
                      const struct origin *origin, struct result *result, struct error *err)
{
    struct build *build = &entry->build;
    const struct compiler *compiler = &station->compiler;
    bool is_program = station->assignment->program.name;
    if ((is_program
             ? build_make(build, compiler, origin->tree, origin->source, entry->runners, err)
             : build_compile(build, compiler, origin->tree, origin->source, origin->kept, err)) ||
        keep_sources(build, result, err) ||
        (!origin->is_staff && requirements_check(station->assignment, origin, result, err)))
        return -1;
    deduct_for_targets(build, result);
    if (build->failure)
        result_refuse(result, "build_failed", build->failure);
    else if (!is_program && link_runners(entry, station, result, err))
        return -1;
    SCOPED_FREE char *log = text_from_bytes(build->log.data, build->log.length);
    buffer_add_text(&result->build_log, log);
    return 0;
}

static void skip_personal_cases(const struct assignment *assignment, struct result *result)
{
    for (size_t i = 0; i < assignment->exercise_count; i++)
        if (assignment->exercises[i].problem->personalise)
            result_decide_rest(result, &assignment->exercises[i], VERDICT_NEEDS_GPU,
                               "it differs from student to student: say who you are with ID=");
}

int entry_build(struct entry *entry, const struct station *station, const struct origin *origin,
                struct result *result, struct error *err)
{
    size_t count = station->assignment->exercise_count;
    *entry = (struct entry){.runners = xcalloc(count, sizeof(char *)), .runner_count = count};
    SCOPED_FREE char *found = NULL;
    SCOPED_FREE char *rejection = NULL;
    if (!origin->source &&
        source_locate(origin->tree, station->assignment->source, &found, &rejection, err))
        return -1;
    if (rejection) {
        result_refuse(result, "rejected", rejection);
        return 0;
    }
    SCOPED_TURN struct turn turn = {0};
    if (station->cores.crowded && turn_take(&turn, station->gpu, false, err))
        return -1;
    struct origin located = *origin;
    located.source = found ? found : origin->source;
    double start_ms = clock_ms();
    int status = build_from(entry, station, &located, result, err);
    result->phase_ms[PHASE_BUILD] += clock_ms() - start_ms;
    if (!station->student)
        skip_personal_cases(station->assignment, result);
    return status;
}

void entry_free(struct entry *entry)
{
    for (size_t i = 0; i < entry->runner_count; i++)
        free(entry->runners[i]);
    free(entry->runners);
    build_free(&entry->build);
    *entry = (struct entry){0};
}
