/* All that grades are worked out from. Nothing in score/ changes a fact, and nothing there reads a
 * file, the database or the clock, so the same facts always give the same grades.
 *
 * No string is NULL unless its comment says so. Moments are seconds since 1970. */
#ifndef CUGRADE_FACTS_H
#define CUGRADE_FACTS_H

#include "course/policy.h"
#include "timing/rank.h"
#include "timing/testbed.h"

struct problem_facts {
    const char *name;
    double points, bonus;
};

struct case_facts {
    const char *problem, *name;
    const char *version; /* changes with this case's shape and its problem's code */
    double weight;
    bool ranked, trivial, gpu_only;
};

/* The cases of one version of the assignment. */
struct case_set {
    const char *version;
    struct case_facts *cases;
    size_t count;
};

enum case_outcome { CASE_PASSED, CASE_FAILED, CASE_UNCHECKED };

/* The rank that a time was first given once the grades were released. */
struct held_rank {
    int64_t id; /* rises with each one; 0 if there is none */
    int rank, field;
    bool is_later; /* than the ranks of the release or the rerank itself */
};

struct time_facts {
    const struct case_facts *test; /* in the run's own set */
    struct timing timing;
    struct held_rank held;
};

/* Likewise the overall rank that a run was first given with that total. */
struct held_place {
    double total;
    int rank;
};

/* In rising order of what it can cost. */
enum severity { SEVERITY_NONE, SEVERITY_DEDUCTION, SEVERITY_REVIEW, SEVERITY_VIOLATION };

struct evidence_facts {
    const char *problem; /* "" for the whole submission */
    const char *rule, *detail;
    enum severity severity;
};

struct run_facts {
    int64_t id;
    int64_t submission_id; /* 0 for the staff solution */
    const char *status, *detail;
    const char *source_digest; /* "" if no source was compiled */
    const char *judged_for;    /* whose cases it ran, where they differ by student; otherwise "" */
    struct testbed testbed;
    int64_t last_grading; /* the last one with its cases and testbed, up to the release; or 0 */
    bool is_open;         /* no grading has come to its end since the run was made */

    bool is_regrade, is_discarded;
    int64_t accepted_by; /* a decision's id, or 0 */

    const struct case_set *cases;
    unsigned char *outcomes;  /* an enum case_outcome for each of those */
    bool *untimeable;         /* likewise: it passed, but then failed while it was timed */
    struct time_facts *times; /* of the cases that passed and can be ranked */
    size_t time_count;
    struct evidence_facts *evidence;
    size_t evidence_count;
    struct held_place *places;
    size_t place_count;
};

/* The runs of one upload's bytes, oldest first. */
struct run_list {
    const struct run_facts **items;
    size_t count;
};

/* Other work that an attempt's source is much like. */
struct likeness_facts {
    const char *other;      /* a classmate's id, a team, or a known solution */
    int share, other_share; /* the percentage of each one's own code that matches */
    bool is_identical;
    bool was_dismissed; /* staff had this match before them when they dismissed the finding */
};

struct attempt_facts {
    int number;
    int64_t upload_id;
    const char *upload_sha256;
    const char *sender_id;  /* the student who handed it in, or the first of them */
    const char *withdrawal; /* why staff withdrew it, or NULL */
    bool has_time, marked_late;
    int64_t submitted_at;
    const char *time_source;

    /* What is judged: the upload itself, or staff's patched copy of it. */
    int64_t submission_id;
    const char *file_name;
    const char *sha256;  /* "" if it could not be read */
    const char *trouble; /* the fault that last kept it from being judged */
    const char *run_key; /* the same for attempts that have the same runs, now and in future */
    struct run_list runs, upload_runs;
    struct likeness_facts *likenesses; /* the closest first, of those not dismissed */
    size_t likeness_count;
};

enum ruling_action { RULING_RAISE, RULING_CONFIRM, RULING_DISMISS };

struct ruling_facts {
    int64_t id; /* of the decision */
    enum ruling_action action;
    const char *upload_sha256; /* NULL if it holds for whichever attempt counts */
    struct evidence_facts finding;
    const char *reason;
};

/* An adjustment, a mark or a comment. */
struct mark_facts {
    int64_t id; /* of the decision */
    bool is_adjustment;
    const char *label, *comment;
    struct amount amount; /* NAN points for a mere comment */
    bool has_items;       /* of the rubric, whose words the comment begins with */
};

struct student_facts {
    const char *id, *name;
    bool is_enrolled;   /* on the roster, or there is none */
    const char *excuse; /* NULL unless they are excused */
    int64_t dispelled; /* staff have looked into the doubts up to this arrival, and found nothing */
    bool has_extension;
    int64_t due_at;
    int free_late_days;       /* what the term's earlier assignments have left of their budget */
    struct mark_facts *marks; /* those that stand, oldest first */
    size_t mark_count;
};

/* Why somebody may have handed in work that cannot be seen. */
struct doubt {
    const char *reason;
    int64_t arrival; /* the number of the last one that gave cause for it */
};

/* Who hands in and is ranked: one student, or a team. */
struct entrant_facts {
    const char *team; /* "" for one student */
    const struct student_facts **students;
    size_t student_count;
    struct attempt_facts *attempts; /* by number */
    size_t attempt_count;
    struct ruling_facts *rulings; /* oldest first */
    size_t ruling_count;
    struct doubt *doubts; /* the most telling first */
    size_t doubt_count;
    bool has_report; /* a whole PDF came beside their work */
};

struct release_facts {
    int64_t id;                            /* of the decision; 0 before the release */
    int64_t last_run_id, last_decision_id; /* that it covers */
    const struct case_set *cases;
    bool unchecked_left_out; /* it comes from format 1, where no unchecked case cost anything */
};

/* What is the same for every entrant. */
struct assignment_facts {
    const struct policy *policy;
    struct problem_facts *problems;
    size_t problem_count;
    const struct case_set *cases; /* as they are now */
    struct release_facts release;
    struct run_list staff_runs;
};

struct class_facts {
    struct assignment_facts assignment;
    struct entrant_facts *entrants;
    size_t entrant_count;
};

/* The case of that name, or NULL. */
const struct case_facts *case_set_find(const struct case_set *set, const char *problem,
                                       const char *name);

/* What became of the case that the run knows by the same name. */
enum case_outcome run_outcome(const struct run_facts *run, const struct case_facts *test);

/* Its time, or NULL. */
const struct time_facts *run_time(const struct run_facts *run, const struct case_facts *test);

/* Whether it passed the case, and a grading could give it the time that it lacks. */
bool run_awaits_time(const struct run_facts *run, const struct case_facts *test);

bool run_is_emulated(const struct run_facts *run);

/* "raised", "confirmed" or "dismissed". */
const char *ruling_name(const struct ruling_facts *ruling);

/* The word in the database, and back. An unknown word is SEVERITY_NONE. */
const char *severity_name(enum severity severity);
enum severity severity_named(const char *name);

#endif
