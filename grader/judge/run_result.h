/* Everything that judging one submission finds out. */
#ifndef CUGRADE_RUN_RESULT_H
#define CUGRADE_RUN_RESULT_H

#include "course/assignment.h"
#include "judge/rate.h"
#include "judge/verdict.h"
#include "timing/rank.h"

struct sample {
    int round, call;
    double ms;
    bool steady; /* the control kept its usual time before and after the round */
};

/* How long the CPU takes over a case, by the problem's own plain code. */
struct baseline {
    double one_ms, all_ms;
    int threads;    /* how many are all; 0 if there is no baseline */
    bool estimated; /* from a part of the work, since the whole would take too long */
};

struct case_result {
    const struct testcase *test;
    bool wanted;
    bool has_overrun; /* its short try, as in time_limit.c */
    struct judgement judgement;
    const char *unranked; /* why a timed case that passed has no time, or NULL */
    struct sample *samples;
    size_t sample_count;
    struct trace *trace; /* of one further call, or NULL */
    struct baseline baseline;
    double measure_per_ms; /* turns its times into the plan's measure; 0 if there is none */
    struct rate rate;
};

struct finding {
    const char *problem; /* "" for the whole submission */
    const char *rule, *severity;
    char *detail;
};

/* What one of the emulator's checks has found, in the first case to show it. */
struct mistake {
    const struct testcase *test;
    struct reported_mistake reported;
};

struct source_file {
    char *path;
    struct buffer content;
};

struct handed_in_file {
    char *path;
    size_t bytes;
    struct buffer text; /* of a note such as a README */
    char *document;     /* the name of a PDF's copy, or NULL */
};

/* Where grading's own time goes. */
enum phase {
    PHASE_BUILD,
    PHASE_WAIT,
    PHASE_UNTIMED,
    PHASE_RETRY,
    PHASE_TIMED,
    PHASE_AUDIT,
    PHASE_COUNT,
};

struct run_result {
    const char *status; /* graded, build_failed or rejected */
    char *detail;       /* why, if it is not graded */
    struct buffer build_log;
    struct case_result *cases; /* all of the assignment's, exercise by exercise */
    size_t case_count;
    struct finding *findings;
    size_t finding_count;
    struct mistake *mistakes; /* one for each cause; hints only from cases that failed */
    size_t mistake_count;
    bool is_unanalysed; /* it builds for the GPU, but not for the emulator's checks */
    struct source_file *sources;
    size_t source_count;
    struct handed_in_file *files;
    size_t file_count;
    double *drifts; /* of the control, each time that it was timed */
    size_t drift_count;
    const struct testcase *control_case; /* only of the staff solution, as is its usual time */
    double control_ms;
    double phase_ms[PHASE_COUNT];
};

#define SCOPED_RUN_RESULT SCOPED(run_result_free)

/* Starts with every case wanted and undecided. */
void run_result_init(struct run_result *result, const struct assignment *assignment);
void run_result_free(struct run_result *result);

/* From now on wants only the cases whose PROBLEM/NAME is in the list. */
void run_result_want_only(struct run_result *result, const struct list *names);

/* From now on wants only the exercise's cases. */
void run_result_want_exercise(struct run_result *result, const struct exercise *exercise);

/* The first of an exercise's cases; the others follow it. */
struct case_result *run_result_cases_of(const struct run_result *result,
                                        const struct exercise *exercise);

/* The memory that a runner needs for the exercise's wanted cases. */
size_t run_result_runner_bytes(const struct run_result *result, const struct exercise *exercise);

/* Gives every wanted and undecided case of the exercise, or of all if NULL, this verdict. */
void run_result_decide_rest(struct run_result *result, const struct exercise *exercise,
                            enum verdict verdict, const char *detail);

/* Ends a submission that cannot be run at all. */
void run_result_refuse(struct run_result *result, const char *status, const char *why);

/* Takes over `detail`. */
void run_result_add_finding(struct run_result *result, const char *problem, const char *rule,
                            const char *severity, char *detail);

/* How many cases have the verdict. */
size_t run_result_count(const struct run_result *result, enum verdict verdict);
size_t run_result_count_failures(const struct run_result *result);

/* Sums up a case's samples, or only its steady ones. With none, the time is NAN. */
struct timing case_timing(const struct case_result *outcome, bool steady_only);

#endif
