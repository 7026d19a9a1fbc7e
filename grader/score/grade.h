/* What scoring works out. It all lies in the arena that scoring was given, and points into the
 * facts. */
#ifndef CUGRADE_GRADE_H
#define CUGRADE_GRADE_H

#include "base/arena.h"
#include "score/facts.h"
#include "score/points.h"

struct finding_grade {
    struct evidence_facts found;       /* of SEVERITY_NONE if it rests on a ruling alone */
    struct evidence_facts standing;    /* the same after the rulings */
    const struct ruling_facts *ruling; /* the one that holds, or NULL */
    const char *staff_detail;
    bool has_news; /* it rests on a match that no dismissal had before it */
    double points; /* what it took from a student's total */
};

struct findings {
    struct finding_grade *items;
    size_t count;
};

struct problem_grade {
    const struct problem_facts *problem;
    int passed, failed, unchecked;
    int left_out;      /* those of the unchecked that cost nothing */
    bool awaits_check; /* of a case that costs something, or that the assignment still has */
    struct case_tally tally;
    struct earning earning;
    bool withheld;
};

struct lateness {
    bool on_time;
    int64_t due_at;
    int days, free_days;
    bool too_late; /* past the last late day */
};

struct attempt_grade {
    const struct attempt_facts *facts;
    int preference;              /* 1 for the one that the policy prefers; 0 if it is withdrawn */
    bool is_wanted;              /* it could count, and so must be judged */
    const struct run_facts *run; /* the one that counts for it, or NULL */

    /* Only if it is wanted and has a run. */
    const struct case_set *cases; /* what it is scored on */
    struct problem_grade *problems;
    struct findings findings; /* of the work; those of lateness are each student's own */
};

struct case_rank {
    const struct problem_grade *problem;
    const struct case_facts *test;
    const struct time_facts *time;
    int rank, field; /* 0 if it has none */
    double bonus;
    const char *unranked; /* why it cannot be compared with the class's times; otherwise "" */
    bool is_unsettled;    /* its time has one round and a close neighbour */

    /* These explain the rank and the bonus, and decide nothing. */
    int faster;           /* how many are clearly faster today; -1 outside the field */
    int tied;             /* how many others have the same rank */
    double next_ms;       /* the ranked time that earns a better rank; 0 if none is known */
    double full_ms;       /* the one that earns all of the bonus, likewise */
    double full_bonus;    /* what the case has to give */
    double rounded_bonus; /* in hundredths that add up to the problem's bonus */
};

struct grade_line {
    const char *kind, *subject, *text;
    double points; /* NAN for a note or a comment */
};

struct student_grade {
    const struct student_facts *facts;
    struct lateness lateness;
    struct findings findings;
    const char *unranked; /* why they have no share in the entrant's ranks; otherwise "" */
    bool has_bonus, has_total;
    struct account account;
    int rank;            /* 0 if they have none */
    double *mark_points; /* what each of their marks changed, if they have a total */
    struct grade_line *lines;
    size_t line_count;
};

struct grade {
    const struct entrant_facts *facts;
    struct attempt_grade *attempts; /* one for each of the facts' */
    struct attempt_grade *counting; /* NULL if there is none; its run is NULL if it is pending */
    const char *status, *detail;
    const char *provisional; /* why the total is not final; otherwise "" */

    const char **unranked; /* for each problem, why none of its cases is ranked; otherwise "" */
    struct case_rank *ranks;
    size_t rank_count;
    double total; /* the highest of its ranked students', by which the entrant is ranked */
    int rank;
    bool rank_is_held;

    struct student_grade *students; /* one for each of the facts' */
};

struct class_grades {
    struct grade *entrants;          /* one for each of the facts' */
    const struct testbed *ranked_on; /* NULL if no time can be ranked */
    const char *ranking_gpu;         /* its model; "" if nothing was judged on a GPU */
};

/* The run that counts, or NULL. */
static inline const struct run_facts *grade_run(const struct grade *grade)
{
    return grade->counting ? grade->counting->run : NULL;
}

#endif
