/* What the commands that judge submissions have in common. */
#ifndef CUGRADE_GRADING_OPTIONS_H
#define CUGRADE_GRADING_OPTIONS_H

#include "cli/results_option.h"
#include "dispatch/grading.h"

struct grading_options {
    const char *results, *backend, *jobs, *rounds, *drift, *slurm_options;
    bool no_sandbox, no_timing, slurm;
};

// clang-format off
#define NO_SANDBOX_OPTION(variable) \
    {"no-sandbox", NULL, "let students' code do all that you can", NULL, &(variable)}
#define GRADING_OPTIONS(given) \
    RESULTS_OPTION((given).results), \
    BACKEND_OPTION((given).backend), \
    {"jobs", "N", "submissions to work on at once (by cores and memory)", &(given).jobs, NULL}, \
    {"rounds", "N", "fresh processes to begin each time with (2)", &(given).rounds, NULL}, \
    {"drift", "PERCENT", "how far the control may stray (15)", &(given).drift, NULL}, \
    {"no-timing", NULL, "check timed cases, and leave ranking for later", NULL, &(given).no_timing}, \
    {"slurm", NULL, "have Slurm's jobs do the work", NULL, &(given).slurm}, \
    {"slurm-options", "TEXT", "more options for sbatch", &(given).slurm_options, NULL}, \
    NO_SANDBOX_OPTION((given).no_sandbox)
// clang-format on

/* Fills *grading, and opens *jail for it unless the options forbid. The jail also hides the
 * `secret` paths, of which a NULL is the end, and which must outlive *grading. */
int cli_plan_grading(struct cli *cli, const struct grading_options *given, struct results *results,
                     const char *const *secret, struct jail *jail, struct grading *grading);

/* Keeps this command line, and the folder that it runs in, for staff's pages to offer again. */
void cli_remember_grading(const struct cli *cli, struct results *results);

#endif
