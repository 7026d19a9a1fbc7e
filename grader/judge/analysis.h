/* What the emulator can tell of a solution beyond its verdicts: races and the like, and where its
 * work is done.
 *
 * It runs the same cases on the same inputs for either backend, and counts instructions and not
 * time, so a solution gets the same report in every grading. Beside a GPU it builds the solution a
 * second time, in a process of its own, while the real cases run. */
#ifndef CUGRADE_ANALYSIS_H
#define CUGRADE_ANALYSIS_H

#include "judge/binaries.h"
#include "judge/session.h"
#include "judge/work.h"

enum { ANALYSIS_MOST_MISTAKES = 16 };

/* About one exercise. It holds no memory of its own, since it may cross from process to process. */
struct exercise_report {
    struct mistake mistakes[ANALYSIS_MOST_MISTAKES]; /* one for each cause */
    size_t mistake_count;
    struct work work; /* on the largest case that could be counted, if it is suspect there */
};

struct analysis_report {
    bool is_unbuilt; /* the solution does not build for the emulator */
    bool has_failed;
    struct error trouble;
    struct exercise_report exercises[];
};

struct analysis {
    struct analysis_report *report; /* NULL if there is no analysis */
    size_t bytes;
    pid_t pid; /* while another process is at it */
};

/* Call it before taking a turn on the GPU, or opening a session. */
int analysis_start(struct analysis *analysis, const struct judging *judging,
                   const struct binaries *binaries, const struct run_result *result,
                   struct error *err);

/* Call it without a turn, once the verdicts are in. It completes the report, and adds the mistakes
 * and their findings to the result. */
int analysis_finish(struct analysis *analysis, const struct judging *judging,
                    const struct binaries *binaries, struct run_result *result, struct error *err);

/* Call it without a turn. Counts what the kernels spare the host on a case that is right without
 * them. Beside a GPU that takes the second build again. */
int analysis_compare(const struct judging *judging, const struct binaries *binaries,
                     const struct run_result *result, const struct testcase *test,
                     enum sparing *sparing, struct error *err);

void analysis_close(struct analysis *analysis);

/* The rest is for the analysis's own files. */

/* One exercise of a solution that was built for the emulator. */
struct subject {
    const struct judging *judging;
    const struct exercise *exercise;
    const char *program;
    const struct run_result *result; /* says which cases are wanted */
};

/* Thread-instructions for all the checks of a problem, and for one counted call: about two seconds.
 */
enum { ANALYSIS_BUDGET = 600 * 1000 * 1000 };

/* `listeners` is as in struct runner. */
int subject_open(const struct subject *subject, unsigned listeners, struct session *session,
                 struct error *err);
int subject_call(const struct subject *subject, struct session *session,
                 const struct testcase *test, unsigned conditions, int64_t budget,
                 struct judgement *judgement, struct error *err);

/* checking.c: the public cases, under the checks. */
int checking_survey(const struct subject *subject, struct exercise_report *report,
                    struct error *err);

/* Adds what was found to the result, with findings if `may_deduct`. */
void checking_report(const struct exercise_report *report, bool may_deduct,
                     struct run_result *result);

/* If the emulator is the backend: a few of the failures, under the checks, for their warnings. */
int checking_explain(const struct subject *subject, struct run_result *result, struct error *err);

/* counting.c: the cases for audits, with their work counted. */
int counting_survey(const struct subject *subject, struct work *suspect, struct error *err);
int counting_compare(const struct subject *subject, const struct testcase *test,
                     enum sparing *sparing, struct error *err);

#endif
