#include "dispatch/planner.h"

#include "base/text.h"
#include "timing/rank.h"

/* Steady or not, no case of a run is timed for more rounds than this. */
enum { LAST_ROUND = 24 };

static struct task *add_task(struct tasks *tasks, struct query *row, const char *token)
{
    SCOPED_FREE char *label =
        xasprintf("%s %s", query_text(row, "student_id"), query_text(row, "name"));
    struct task *task =
        tasks_add(tasks, token, label, query_text(row, "file_name"), query_text(row, "sha256"));
    task->submission_id = query_int(row, "submission_id");
    task->student_id = xstrdup(query_text(row, "student_id"));
    return task;
}

static struct query *ask(const struct planner *planner, const char *name, const char *first,
                         const char *second)
{
    const struct testbed *testbed = &planner->testbed;
    return store_query_positional(planner->store, name, "tttttt", planner->assignment->version,
                                  testbed_is_emulator(testbed) ? NULL : testbed->gpu,
                                  testbed->toolkit, testbed->flags, first, second);
}

void planner_judging(const struct planner *planner, struct tasks *tasks)
{
    const struct list *regraded = planner->regraded;
    SCOPED_QUERY struct query *row = ask(planner, "submissions_to_judge", NULL, NULL);
    while (query_next(row)) {
        if (regraded ? regraded->count && !list_has(regraded, query_text(row, "student_id"))
                     : query_int(row, "is_current"))
            continue;
        struct task *task = add_task(tasks, row, NULL);
        task->proposed = query_int(row, regraded ? "has_run" : "has_released_run");
        task->rounds = planner->rounds;
    }
}

static void want_more(struct tasks *tasks, struct query *row, const struct testcase *test,
                      int rounds)
{
    const char *token = query_text(row, "token");
    struct task *task = NULL;
    for (size_t i = 0; i < tasks->count; i++)
        if (text_equal(tasks->items[i].token, token))
            task = &tasks->items[i];
    if (!task)
        task = add_task(tasks, row, token);
    task->first_round = (int)query_int(row, "next_round");
    task->rounds = rounds > task->rounds ? rounds : task->rounds;
    list_addf(&task->cases, "%s/%s", test->exercise->name, test->name);
}

static struct timing *read_field(const struct planner *planner, const struct testcase *test,
                                 size_t *count)
{
    struct timing *field = NULL;
    SCOPED_QUERY struct query *row =
        ask(planner, "field_of_case", test->exercise->name, test->name);
    for (*count = 0; query_next(row);)
        *ARRAY_ADD(field, *count) =
            (struct timing){query_real(row, "median_ms"), query_real(row, "low_ms"),
                            query_real(row, "high_ms"), (int)query_int(row, "rounds")};
    return field;
}

static void settle_case(const struct planner *planner, const struct testcase *test,
                        struct tasks *tasks)
{
    size_t count;
    SCOPED_FREE struct timing *field = read_field(planner, test, &count);
    SCOPED_QUERY struct query *row =
        ask(planner, "field_of_case", test->exercise->name, test->name);
    for (size_t i = 0; i < count && query_next(row); i++) {
        /* Until a regrade is accepted, it changes nothing about the runs that count. */
        if (query_int(row, "next_round") > LAST_ROUND ||
            (planner->regraded && !query_int(row, "proposed")))
            continue;
        int rounds = query_int(row, "held") ? 0 : timing_rounds_wanted(field, count, i);
        if (!field[i].rounds || (!rounds && !timing_will_do(&field[i])))
            rounds = planner->rounds - field[i].rounds;
        if (rounds > 0)
            want_more(tasks, row, test, rounds);
    }
}

void planner_timing(const struct planner *planner, struct tasks *tasks)
{
    if (testbed_is_emulator(&planner->testbed) || !planner->rounds)
        return;
    for (size_t i = 0; i < planner->assignment->exercise_count; i++) {
        const struct exercise *exercise = &planner->assignment->exercises[i];
        for (size_t j = 0; j < exercise->case_count; j++)
            if (exercise->cases[j].ranked)
                settle_case(planner, &exercise->cases[j], tasks);
    }
}
