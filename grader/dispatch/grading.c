#include "dispatch/grading.h"

#include <stdio.h>
#include <string.h>

#include "base/draft.h"
#include "base/files.h"
#include "base/text.h"
#include "dispatch/crew.h"
#include "dispatch/inbox.h"
#include "dispatch/planner.h"
#include "dispatch/slurm/cluster.h"
#include "dispatch/staff.h"
#include "score/score.h"

enum { STAFF_ROUNDS = 3, TIMING_PASSES = 7 };

struct shift {
    const struct grading *grading;
    struct workshop workshop; /* under Slurm it only describes the nodes */
    struct cluster cluster;
    bool is_ready;
    size_t done;
    struct error trouble; /* the latest */
};

static int hear(void *context, const struct task *task, bool done, const char *words,
                struct error *err)
{
    struct shift *shift = context;
    struct results *results = shift->grading->results;
    if (done) {
        shift->done++;
        return inbox_collect(results, err);
    }
    (void)error_set(&shift->trouble, "%s", words);
    store_exec_positional(results->store, "set_trouble", "lt", task->submission_id, words);
    return store_check(results->store, err);
}

/* Returns how many tasks are left undone, or -1. */
static int carry_out(struct shift *shift, enum stage stage, const struct tasks *tasks,
                     struct error *err)
{
    shift->done = 0;
    if (shift->grading->slurm
            ? cluster_run(&shift->cluster, stage, tasks, err)
            : crew_run(&shift->workshop, tasks, shift->grading->jobs, hear, shift, err))
        return -1;
    return (int)(tasks->count - shift->done);
}

static struct query *find_staff_run(struct shift *shift, const char *hash)
{
    const struct station *station = &shift->workshop.station;
    return store_query_positional(shift->grading->results->store, "staff_run", "ttttt",
                                  station->assignment->version, station->gpu->model,
                                  station->toolkit.version, shift->workshop.flags, hash);
}

static int judge_staff(struct shift *shift, const char *hash, struct error *err)
{
    const struct grading *grading = shift->grading;
    SCOPED_QUERY struct query *run = find_staff_run(shift, hash);
    bool starts_over =
        grading->regraded && !grading->regraded->count && shift->cluster.picked_up < STAGE_STAFF;
    if (query_next(run) && !starts_over)
        return 0;
    query_close(&run);
    SCOPED_TASKS struct tasks tasks = {0};
    tasks_add(&tasks, NULL, "the staff solution", "", hash)->rounds = STAFF_ROUNDS;
    printf("Judging the staff solution first, to prove the machine and to time the control.\n");
    int undone = carry_out(shift, STAGE_STAFF, &tasks, err);
    return undone > 0 ? error_set(err, "%s", shift->trouble.text) : undone;
}

static int set_up_control(struct shift *shift, struct error *err)
{
    const struct grading *grading = shift->grading;
    SCOPED_FREE char *hash = NULL;
    if (staff_hash(grading->assignment, &hash, err) || (hash && judge_staff(shift, hash, err)))
        return -1;
    SCOPED_QUERY struct query *run = find_staff_run(shift, hash);
    if (!query_next(run) || query_is_null(run, "median_ms"))
        return store_check(grading->results->store, err);
    const struct testcase *test = assignment_case(grading->assignment, query_text(run, "problem"),
                                                  query_text(run, "case_name"));
    double usual_ms = query_real(run, "median_ms");
    query_close(&run);
    if (!grading->slurm)
        return staff_use_as_control(&shift->workshop, test, usual_ms, grading->drift, err);
    shift->workshop.control = (struct control_plan){.test = test, .usual_ms = usual_ms};
    return 0;
}

static int get_ready(struct shift *shift, struct error *err)
{
    if (shift->is_ready)
        return 0;
    shift->is_ready = true;
    if (secret_make(shift->grading->results->path, err) ||
        (!shift->grading->slurm && workshop_prepare(&shift->workshop, err)))
        return -1;
    return shift->workshop.station.gpu && shift->grading->rounds ? set_up_control(shift, err) : 0;
}

static int judge_new(struct shift *shift, const struct planner *planner, struct error *err)
{
    const struct station *station = &shift->workshop.station;
    bool picked_up = shift->cluster.picked_up >= STAGE_JUDGING;
    SCOPED_TASKS struct tasks tasks = {0};
    if (!picked_up || !planner->regraded)
        planner_judging(planner, &tasks);
    if (store_check(planner->store, err) || (tasks.count && get_ready(shift, err)))
        return -1;
    if (!tasks.count) {
        if (!picked_up)
            printf("Nothing has changed: every submission has its result.\n");
        return 0;
    }
    printf("Judging %zu submission%s (%s, %s).\n", tasks.count, text_plural(tasks.count),
           station_device(station), station->toolkit.version);
    return carry_out(shift, STAGE_JUDGING, &tasks, err);
}

static int settle_ranks(struct shift *shift, const struct planner *planner, struct error *err)
{
    for (int pass = 0; pass < TIMING_PASSES; pass++) {
        SCOPED_TASKS struct tasks tasks = {0};
        planner_timing(planner, &tasks);
        if (store_check(planner->store, err) || (tasks.count && get_ready(shift, err)))
            return -1;
        if (!tasks.count)
            break;
        printf("Timing %zu submission%s further, where a rank is not yet certain.\n", tasks.count,
               text_plural(tasks.count));
        int undone = carry_out(shift, STAGE_TIMING, &tasks, err);
        if (undone)
            return undone < 0 ? -1 : error_set(err, "%s", shift->trouble.text);
    }
    int64_t unsteady = store_exec(planner->store, "count_unsteady_times");
    if (unsteady)
        printf("The control kept drifting, which leaves %zu time%s with no steady round. When the "
               "machine is quiet, `make regrade` times the control and the class anew.\n",
               (size_t)unsteady, text_plural(unsteady));
    return store_check(planner->store, err);
}

static int open_workshop(struct shift *shift, struct error *err)
{
    const struct grading *grading = shift->grading;
    if (grading->slurm)
        return cluster_open(&shift->cluster, grading, &shift->workshop, hear, shift, err);
    if (cluster_check_idle(grading->results->path, err))
        return -1;
    return workshop_open(&shift->workshop, grading->course, grading->assignment,
                         grading->results->path, grading->backend, grading->jail, err);
}

static int rescore(const struct shift *shift, struct error *err)
{
    bool has_news = shift->is_ready || shift->cluster.picked_up || shift->done;
    return has_news ? score_update(shift->grading->results, shift->grading->assignment, err) : 0;
}

static int run_shift(struct shift *shift, struct error *err)
{
    const struct grading *grading = shift->grading;
    struct results *results = grading->results;
    if (open_workshop(shift, err))
        return -1;
    const struct station *station = &shift->workshop.station;
    struct testbed testbed = {station_device(station), station->toolkit.version,
                              shift->workshop.flags};
    struct planner planner = {results->store, grading->assignment, testbed, grading->rounds,
                              grading->regraded};
    int undone = judge_new(shift, &planner, err);
    /* Which of a student's attempts counts, and so is worth timing, can depend on the scores. */
    if (undone < 0 || rescore(shift, err) || settle_ranks(shift, &planner, err) ||
        rescore(shift, err))
        return -1;
    return undone ? error_set(err, "%d left without a new result: %s", undone, shift->trouble.text)
                  : 0;
}

/* Tools that find no room for their files seldom say so. */
static void mention_full_disk(struct error *err)
{
    struct error full;
    if (scratch_check_room(&full) && !strstr(err->text, full.text))
        (void)error_set(err, "%.700s\n%s", err->text, full.text);
}

int grading_run(const struct grading *grading, struct error *err)
{
    struct results *results = grading->results;
    scratch_sweep();
    draft_sweep(results->path);
    draft_sweep(grading->course->cache);
    if (inbox_collect(results, err) || score_update(results, grading->assignment, err))
        return -1;
    struct shift shift = {.grading = grading};
    int status = run_shift(&shift, err);
    workshop_close(&shift.workshop);
    cluster_close(&shift.cluster);
    if (!status)
        return 0;
    mention_full_disk(err);
    struct error later;
    if (inbox_collect(results, &later) == 0)
        store_exec_positional(results->store, "set_trouble_of_pending", "t", err->text);
    score_update(results, grading->assignment, &later);
    return -1;
}
