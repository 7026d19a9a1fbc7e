/* How a solution is built and called: as a function of vectors or of device pointers, or as a whole
 * program.
 *
 * All that differs between the styles is in this table, which machine_open chooses. A new style is
 * a file with one more table, and a line in call_style_of. */
#ifndef CUGRADE_STYLE_H
#define CUGRADE_STYLE_H

#include "judge/binaries.h"
#include "judge/series.h"

struct call_style {
    struct harness_recipe harness;

    /* Fills binaries->build and binaries->runners, for the exercises that the result wants. It sets
     * build.failure if the build as a whole fails, and build.link_failure if a runner is missing.
     */
    int (*build)(struct binaries *binaries, const struct compiler *compiler,
                 const struct origin *origin, const struct run_result *result, struct error *err);

    /* Adds the words that start the built program. */
    void (*add_command)(struct list *argv, const struct assignment *assignment,
                        const char *program);

    /* Fills the runner's new folder before it starts, and may change its job. May be NULL. */
    int (*fill_folder)(struct runner *runner, struct job *job, struct error *err);

    /* Gives a runner that is waiting its input, makes the call, and judges the output. */
    int (*call)(struct session *session, const struct call *call, struct judgement *judgement,
                struct error *err);

    /* Takes one round's samples of a timed case. */
    int (*run_series)(struct session *session, const struct series_plan *plan,
                      struct series *series, struct error *err);

    const char *early_end;     /* follows "the program exited" if it did so without an answer */
    const char *only_ordinary; /* why a case that passes only without CONDITION_TIMED may do so */
    unsigned conditions;       /* of enum condition: those of every request */
    double control_slack_ms;   /* how far calls differ with where their pinned memory lies */
    bool one_call_per_process; /* a runner ends after its call */
    bool writes_files;         /* its output is a file, so a full disk can spoil it */
    bool has_timed_condition;  /* CONDITION_TIMED pins its vectors and recycles its memory */
    bool times_in_own_context; /* the grader must be on the card beside the runner, to time it */
    bool imports_show_kernels; /* an object that imports nothing of CUDA has no kernel */
    bool idleness_is_evidence; /* honest host code has little to do during the call */
};

extern const struct call_style HOST_STYLE, DEVICE_STYLE, PROGRAM_STYLE;

const struct call_style *call_style_of(const struct assignment *assignment);

#endif
