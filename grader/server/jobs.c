#include "server/jobs.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "dispatch/practice.h"
#include "dispatch/worker_env.h"
#include "sandbox/jail.h"
#include "scoreboard/scoreboard.h"
#include "server/prepare.h"

/* In a rush the reports can wait for the grading that follows it. */
static int score(const struct gradebook *gradebook, struct error *err)
{
    struct store *store = gradebook->results->store;
    if (prepare_again(gradebook, err))
        return -1;
    bool can_wait = store_exec(store, "queue_is_busy") && !store_exec(store, "is_released");
    return can_wait ? 0 : scoreboard_write(gradebook->results, err);
}

static int judge(const struct job_setting *setting, const struct gradebook *gradebook,
                 enum job_kind kind, struct error *err)
{
    const struct site *site = setting->site;
    SCOPED_LIST struct list secret = {0};
    for (size_t i = 0; i < site->served_count; i++)
        list_add(&secret, site->served[i].path);
    list_add(&secret, site->secrets);
    list_add(&secret, site->config.path);
    list_add(&secret, setting->roster);
    SCOPED_JAIL struct jail jail = {0};
    struct grading grading = *setting->how;
    grading.assignment = gradebook->assignment;
    grading.results = gradebook->results;
    grading.secret = (const char *const *)secret.items;
    grading.jail = grading.jail ? &jail : NULL;
    if (grading.jail &&
        worker_env_open_jail(&jail, site->course, grading.results->path, grading.secret, err))
        return -1;
    if (kind == JOB_PRACTICE)
        return practice_run(&grading, err);
    struct error later;
    int status = grading_run(&grading, err);
    return scoreboard_write(grading.results, status ? &later : err) ? -1 : status;
}

int job_run(const struct job_setting *setting, const struct served *served, enum job_kind kind)
{
    static const char *const NAMES[] = {"scoring", "the queue", "grading"};
    SCOPED(assignment_free) struct assignment assignment = {0};
    SCOPED_RESULTS struct results results = {0};
    struct gradebook gradebook = {&results, setting->site->course, &assignment};
    struct error err = {""};
    bool failed =
        results_open(&results, served->path, served->name,
                     kind == JOB_GRADING ? RESULTS_GRADE : RESULTS_CHANGE, &err) ||
        assignment_load(&assignment, gradebook.course, served->name, true, &err) ||
        (kind == JOB_SCORING ? score(&gradebook, &err) : judge(setting, &gradebook, kind, &err));
    SCOPED_FREE char *trouble = text_from_bytes(err.text, failed ? strlen(err.text) : 0);
    if (failed)
        fprintf(stderr, "cugrade: %s of %s has stopped, and will be tried again: %s\n", NAMES[kind],
                served->name, trouble);
    if (results.store)
        store_exec(results.store, "note_job_trouble", BIND("job", NAMES[kind]),
                   BIND("trouble", trouble));
    return failed ? -1 : 0;
}
