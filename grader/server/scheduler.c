#include "server/scheduler.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/fingerprint.h"
#include "base/fork.h"
#include "dispatch/local.h"
#include "server/handler.h"
#include "server/jobs.h"

enum {
    TICK_MS = 200,
    IDLE_MS = 1000,     /* of all queues, before a grading starts */
    SCORING_PAUSES = 4, /* times as long as it took, so that it leaves the database to uploads */
    FIRST_RETRY_MS = 5000,
    LAST_RETRY_MS = 300000,
};

struct job_state {
    pid_t pid;
    bool is_owed; /* it must run even if the database shows nothing for it to do */
    double started_ms, not_before_ms;
    int failures; /* in a row */
};

struct watch {
    const struct served *served;
    struct job_state jobs[JOB_KINDS];
    uint64_t files; /* a fingerprint of the dates in its folder of cases/ */

    /* What the database said at this tick. */
    bool has_unscored, queue_has_work, awaits_verdicts, may_lack_runs, may_get_uploads;
    int64_t facts, graded_facts; /* a number that rises with each upload and decision */
};

struct schedule {
    struct site *site;
    struct job_setting setting;
    struct watch *watches;
    double busy_ms; /* when a queue last had work */
};

static void kill_job(struct job_state *job)
{
    if (!job->pid)
        return;
    fork_kill(&job->pid);
    job->is_owed = true;
}

static void reap(struct job_state *job, enum job_kind kind)
{
    int status;
    if (!job->pid || waitpid(job->pid, &status, WNOHANG) <= 0)
        return;
    double now_ms = clock_ms();
    double pause_ms = kind == JOB_SCORING ? SCORING_PAUSES * (now_ms - job->started_ms) : 0;
    if (status)
        pause_ms = fmin(ldexp(FIRST_RETRY_MS, job->failures), LAST_RETRY_MS);
    *job = (struct job_state){.is_owed = job->is_owed || status,
                              .not_before_ms = now_ms + pause_ms,
                              .failures = status ? job->failures + 1 : 0};
}

static void start(const struct schedule *schedule, struct watch *watch, enum job_kind kind)
{
    struct job_state *job = &watch->jobs[kind];
    if (job->pid || clock_ms() < job->not_before_ms)
        return;
    pid_t pid = fork_bare(NULL, 0);
    if (pid == 0) {
        int status = job_run(&schedule->setting, watch->served, kind);
        fflush(NULL);
        _exit(status != 0);
    }
    if (pid < 0)
        return;
    job->pid = pid;
    job->is_owed = false;
    job->started_ms = clock_ms();
    if (kind == JOB_GRADING)
        watch->graded_facts = watch->facts;
}

static uint64_t fingerprint_dates(const struct schedule *schedule, const struct served *served)
{
    SCOPED_FREE char *folder = xasprintf("%s/cases/%s", schedule->site->course->root, served->name);
    SCOPED_LIST struct list paths = {0};
    folder_match(folder, "*", &paths);
    uint64_t fingerprint = FINGERPRINT_START;
    struct stat status;
    for (size_t i = 0; i < paths.count; i++)
        if (stat(paths.items[i], &status) == 0)
            fingerprint = fingerprint_bytes(fingerprint, &status.st_mtim, sizeof status.st_mtim);
    return fingerprint;
}

static void look(const struct schedule *schedule, struct watch *watch)
{
    for (int kind = 0; kind < JOB_KINDS; kind++)
        reap(&watch->jobs[kind], kind);
    uint64_t files = fingerprint_dates(schedule, watch->served);
    if (files != watch->files) {
        watch->files = files;
        watch->graded_facts = -1;
        watch->jobs[JOB_SCORING].is_owed = true;
        kill_job(&watch->jobs[JOB_PRACTICE]);
        for (int kind = 0; kind < JOB_KINDS; kind++)
            watch->jobs[kind].not_before_ms = 0;
    }
    SCOPED_QUERY struct query *row = store_query(watch->served->results.store, "schedule_state");
    if (!query_next(row))
        return;
    watch->has_unscored = query_int(row, "has_unscored");
    watch->queue_has_work = query_int(row, "queue_has_work");
    watch->awaits_verdicts = query_int(row, "awaits_verdicts");
    watch->may_lack_runs = query_int(row, "may_lack_runs");
    watch->may_get_uploads = query_int(row, "may_get_uploads");
    watch->facts = query_int(row, "facts");
}

static size_t count_running(const struct schedule *schedule, enum job_kind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < schedule->site->served_count; i++)
        count += schedule->watches[i].jobs[kind].pid != 0;
    return count;
}

static void schedule_practice(struct schedule *schedule, struct watch *watch)
{
    /* Slurm's jobs do not hold each other up, and would go on anyway. */
    if (watch->awaits_verdicts && schedule->setting.how->executor == &LOCAL_EXECUTOR)
        for (size_t i = 0; i < schedule->site->served_count; i++)
            kill_job(&schedule->watches[i].jobs[JOB_GRADING]);
    bool prepares = watch->jobs[JOB_PRACTICE].is_owed && watch->may_get_uploads &&
                    !count_running(schedule, JOB_PRACTICE) && !count_running(schedule, JOB_GRADING);
    if (watch->queue_has_work || prepares)
        start(schedule, watch, JOB_PRACTICE);
    if (watch->queue_has_work)
        schedule->busy_ms = clock_ms();
}

static void schedule_grading(const struct schedule *schedule, struct watch *watch)
{
    bool is_due = watch->jobs[JOB_GRADING].is_owed ||
                  (watch->may_lack_runs && watch->facts != watch->graded_facts);
    if (is_due && !watch->has_unscored && !count_running(schedule, JOB_GRADING) &&
        clock_ms() - schedule->busy_ms > IDLE_MS)
        start(schedule, watch, JOB_GRADING);
}

static void tick(struct schedule *schedule)
{
    struct watch *end = schedule->watches + schedule->site->served_count;
    for (struct watch *watch = schedule->watches; watch < end; watch++) {
        look(schedule, watch);
        if (watch->has_unscored || watch->jobs[JOB_SCORING].is_owed)
            start(schedule, watch, JOB_SCORING);
        if (schedule->setting.how)
            schedule_practice(schedule, watch);
    }
    for (struct watch *watch = schedule->watches; schedule->setting.how && watch < end; watch++)
        schedule_grading(schedule, watch);
}

static int run(struct schedule *schedule)
{
    struct site *site = schedule->site;
    schedule->watches = xcalloc(site->served_count, sizeof *schedule->watches);
    for (size_t i = 0; i < site->served_count; i++)
        schedule->watches[i] = (struct watch){&site->served[i], .jobs[JOB_PRACTICE].is_owed = true};
    struct error err;
    for (int status = site_connect(site, &err); !status; status = site_mend(site, &err)) {
        tick(schedule);
        usleep(1000 * TICK_MS);
    }
    fprintf(stderr, "cugrade: %s\n", err.text);
    return 1;
}

int scheduler_start(struct scheduler *scheduler, struct site *site, const struct grading *how,
                    const char *roster, struct error *err)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        return error_errno(err, "cannot start the scheduler");
    pid_t pid = fork_bare(&ends[1], 1);
    if (pid == 0)
        _exit(run(&(struct schedule){site, .setting = {site, how, roster}}));
    int status = pid < 0 ? error_errno(err, "cannot start the scheduler") : 0;
    close(ends[1]);
    *scheduler = (struct scheduler){pid, ends[0]};
    return status;
}

void scheduler_stop(struct scheduler *scheduler)
{
    if (scheduler->pid <= 0)
        return;
    fork_kill(&scheduler->pid);
    close(scheduler->pipe_fd);
}
