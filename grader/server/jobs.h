/* The scheduler's jobs. Each reads the assignment afresh. */
#ifndef CUGRADE_SERVER_JOBS_H
#define CUGRADE_SERVER_JOBS_H

#include "dispatch/grading.h"
#include "server/site.h"

enum job_kind { JOB_SCORING, JOB_PRACTICE, JOB_GRADING, JOB_KINDS };

struct job_setting {
    const struct site *site;
    const struct grading *how; /* as in scheduler.h, as is the roster */
    const char *roster;
};

/* Does the job in this process. A failure is logged, and kept for staff's page. */
int job_run(const struct job_setting *setting, const struct served *served, enum job_kind kind);

#endif
