#include "dispatch/grading.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/draft.h"
#include "base/files.h"
#include "base/text.h"
#include "dispatch/inbox.h"
#include "dispatch/planner.h"
#include "dispatch/staff.h"

enum { FEWEST_STAFF_ROUNDS = 3, MOST_FRUITLESS_PASSES = 3, MOST_NAMED = 5 };

struct grading_state {
    const struct grading *grading;
    void *executor; /* its own state */
    struct executor_status status;
    struct control_case control;
    bool is_ready;
    struct tasks undone;  /* of each, only its label and its submission */
    struct error trouble; /* of the last of them */
    struct list unmerged; /* files in the inbox that have been named as such */
};

static void grading_state_free(struct grading_state *state)
{
    tasks_free(&state->undone);
    list_free(&state->unmerged);
}

static int leave_undone(struct grading_state *state, const struct task *task, const char *trouble,
                        struct error *err)
{
    struct store *store = state->grading->results->store;
    tasks_add(&state->undone, "", task->label, "", "")->submission_id = task->submission_id;
    (void)error_set(&state->trouble, "%s", trouble);
    store_exec(store, "set_trouble", BIND("submission_id", task->submission_id),
               BIND("trouble", trouble));
    return store_check(store, err);
}

static int task_ended(void *context, const struct task *task, bool done, const char *message,
                      struct error *err)
{
    struct grading_state *state = context;
    struct results *results = state->grading->results;
    if (!done)
        return leave_undone(state, task, message, err);
    if (inbox_merge(results, &state->unmerged, err))
        return -1;
    SCOPED_FREE char *path = inbox_path(results->path, task);
    if (file_exists(path) || !store_exec(results->store, "has_run", BIND("token", task->token))) {
        SCOPED_FREE char *trouble = xasprintf("its result '%s' cannot be merged", path);
        return leave_undone(state, task, trouble, err);
    }
    return 0;
}

static int run_tasks(struct grading_state *state, enum stage stage, const struct tasks *tasks,
                     struct error *err)
{
    struct time_spent *spent = state->grading->spent;
    double start_ms = clock_ms();
    int status = state->grading->executor->run(state->executor, stage, tasks, &state->control, err);
    if (!spent)
        return status;
    spent->stage_ms[stage] += clock_ms() - start_ms;
    for (size_t i = 0; stage == STAGE_JUDGING && i < tasks->count; i++) {
        SCOPED_QUERY struct query *row = store_query(state->grading->results->store, "time_alone",
                                                     BIND("token", tasks->items[i].token));
        if (query_next(row)) {
            spent->timing_ms += query_real(row, "timing_ms");
            spent->failures_ms += query_real(row, "failures_ms");
        }
    }
    return status;
}

static struct query *find_staff_run(const struct grading_state *state, const char *hash)
{
    return store_query(state->grading->results->store, "staff_run", BIND("hash", hash),
                       BIND("cases_version", state->grading->assignment->version),
                       BIND_TESTBED(&state->status.testbed));
}

static int judge_staff(struct grading_state *state, const char *hash, struct error *err)
{
    const struct grading *grading = state->grading;
    SCOPED_QUERY struct query *run = find_staff_run(state, hash);
    bool starts_over =
        grading->regraded && !grading->regraded->count && state->status.resumed < STAGE_STAFF;
    if (query_next(run) && !starts_over)
        return 0;
    query_close(&run);
    SCOPED_TASKS struct tasks tasks = {0};
    tasks_add(&tasks, NULL, "the staff solution", "", hash)->rounds =
        MAX(FEWEST_STAFF_ROUNDS, state->grading->rounds);
    printf("Judging the staff solution first, to prove the machine and to time the control.\n");
    if (run_tasks(state, STAGE_STAFF, &tasks, err))
        return -1;
    return state->undone.count ? error_set(err, "%s", state->trouble.text) : 0;
}

static int choose_control(struct grading_state *state, struct error *err)
{
    const struct grading *grading = state->grading;
    SCOPED_FREE char *hash = NULL;
    if (staff_hash(grading->assignment, &hash, err) || (hash && judge_staff(state, hash, err)))
        return -1;
    SCOPED_QUERY struct query *run = find_staff_run(state, hash);
    if (query_next(run) && !query_is_null(run, "median_ms"))
        state->control = (struct control_case){
            .test = assignment_case(grading->assignment, query_text(run, "problem"),
                                    query_text(run, "case_name")),
            .usual_ms = query_real(run, "median_ms"),
            .tolerance = grading->drift,
        };
    return store_check(grading->results->store, err);
}

static int get_ready(struct grading_state *state, struct error *err)
{
    if (state->is_ready)
        return 0;
    state->is_ready = true;
    if (secret_make(state->grading->results->path, err))
        return -1;
    bool times = state->grading->rounds && !testbed_is_emulator(&state->status.testbed);
    /* Only a solution that is known to be right can show that a flag or a header breaks it. */
    bool must_prove = build_settings_are_own(&state->grading->assignment->build);
    return times || must_prove ? choose_control(state, err) : 0;
}

static int judge_new(struct grading_state *state, const struct planner *planner, struct error *err)
{
    bool resumed = state->status.resumed >= STAGE_JUDGING;
    SCOPED_TASKS struct tasks tasks = {0};
    if (((!resumed || !planner->regraded) && planner_judging(planner, &tasks, err)) ||
        (tasks.count && get_ready(state, err)))
        return -1;
    if (!tasks.count) {
        if (!resumed)
            printf("Nothing has changed: every submission has its result.\n");
        return 0;
    }
    printf("Judging %zu submission%s (%s, %s).\n", tasks.count, text_plural(tasks.count),
           planner->testbed.gpu, planner->testbed.toolkit);
    return run_tasks(state, STAGE_JUDGING, &tasks, err);
}

/* A submission that was left undone would meet with the same trouble in every pass. */
static void leave_out_undone(const struct grading_state *state, struct tasks *tasks)
{
    for (size_t i = 0; i < state->undone.count; i++)
        for (size_t j = tasks->count; j-- > 0;)
            if (tasks->items[j].submission_id == state->undone.items[i].submission_id)
                tasks_remove(tasks, j);
}

static void give_up_timing(size_t count)
{
    printf(
        "The control kept drifting, which leaves %zu submission%s short of steady rounds. A time "
        "with none has no rank. The next grading tries again. If the machine has changed for "
        "good, `make regrade` times the control and the class anew; if it is never steady, "
        "allow more with --drift.\n",
        count, text_plural(count));
}

/* New rounds can bring a neighbour close, who then needs some too. That ends, since no time is
 * given rounds without limit. */
static int settle_ranks(struct grading_state *state, const struct planner *planner,
                        struct error *err)
{
    struct store *store = state->grading->results->store;
    for (int fruitless = 0;;) {
        SCOPED_TASKS struct tasks tasks = {0};
        if (planner_timing(planner, &tasks, err))
            return -1;
        leave_out_undone(state, &tasks);
        if (!tasks.count)
            return 0;
        if (fruitless == MOST_FRUITLESS_PASSES) {
            give_up_timing(tasks.count);
            return 0;
        }
        if (get_ready(state, err))
            return -1;
        printf("Timing %zu submission%s further, where a rank is not yet certain.\n", tasks.count,
               text_plural(tasks.count));
        int64_t rounds_before = store_exec(store, "count_steady_rounds");
        if (run_tasks(state, STAGE_TIMING, &tasks, err))
            return -1;
        fruitless = store_exec(store, "count_steady_rounds") == rounds_before ? fruitless + 1 : 0;
    }
}

struct gradebook grading_gradebook(const struct grading *grading)
{
    return (struct gradebook){grading->results, grading->course, grading->assignment};
}

static int run_stages(struct grading_state *state, struct error *err)
{
    const struct grading *grading = state->grading;
    struct planner planner = {grading_gradebook(grading), state->status.testbed, grading->rounds,
                              grading->regraded};
    if (!grading->regraded)
        gradebook_note_grading(&planner.gradebook, &planner.testbed);
    /* What an interrupted grading left undone is planned again. */
    tasks_free(&state->undone);
    if (judge_new(state, &planner, err) || settle_ranks(state, &planner, err))
        return -1;
    if (!grading->regraded)
        gradebook_end_grading(&planner.gradebook);
    return 0;
}

struct executor_settings grading_settings(const struct grading *grading, const char *command)
{
    return (struct executor_settings){
        .course = grading->course,
        .assignment = grading->assignment,
        .results_path = grading->results->path,
        .jail = grading->jail,
        .secret = grading->secret,
        .backend = grading->backend ? grading->backend : "auto",
        .slurm_options = grading->slurm_options,
        .workers = grading->workers,
        .command = command,
    };
}

static int run_with_executor(struct grading_state *state, struct error *err)
{
    const struct grading *grading = state->grading;
    SCOPED_FREE char *students = grading->regraded ? list_join(grading->regraded, " ") : NULL;
    SCOPED_FREE char *command = students ? xasprintf("regrade %s", students) : xstrdup("grade");
    struct executor_settings settings = grading_settings(grading, command);
    settings.listener = (struct task_listener){task_ended, .context = state};
    bool failed = grading->executor->open(&state->executor, &settings, &state->status, err) ||
                  run_stages(state, err);
    grading->executor->close(state->executor);
    return failed ? -1 : 0;
}

/* A tool that fails on a full disk seldom names that cause. */
static void mention_full_disk(struct error *err)
{
    struct error full;
    if (scratch_check_room(&full) && !strstr(err->text, full.text))
        (void)error_set(err, "%.700s\n%s", err->text, full.text);
}

static int report_undone(const struct grading_state *state, struct error *err)
{
    SCOPED_LIST struct list labels = {0};
    for (size_t i = 0; i < state->undone.count && i < MOST_NAMED; i++)
        list_add(&labels, state->undone.items[i].label);
    SCOPED_FREE char *names = list_join(&labels, ", ");
    (void)error_set(err, "%zu left without a new result (%s%s): %s", state->undone.count, names,
                    state->undone.count > MOST_NAMED ? " and others" : "", state->trouble.text);
    mention_full_disk(err);
    return -1;
}

int grading_run(const struct grading *grading, struct error *err)
{
    struct results *results = grading->results;
    scratch_sweep();
    draft_sweep(results->path);
    draft_sweep(grading->course->cache);
    SCOPED(grading_state_free) struct grading_state state = {.grading = grading};
    struct gradebook gradebook = grading_gradebook(grading);
    if (inbox_merge(results, &state.unmerged, err))
        return -1;
    if (run_with_executor(&state, err) == 0) {
        inbox_sweep(results->path);
        if (gradebook_update_afresh(&gradebook, err))
            return -1;
        return state.undone.count ? report_undone(&state, err) : 0;
    }
    mention_full_disk(err);
    struct error later;
    if (inbox_merge(results, &state.unmerged, &later) == 0)
        store_exec(results->store, "set_trouble_of_pending", BIND("trouble", err->text));
    gradebook_update_afresh(&gradebook, &later);
    return -1;
}
