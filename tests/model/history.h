/* All that has happened in one sequence, as the model remembers it. It is plain data, so a copy
 * serves to take a refused step back. Students, cases, testbeds and runs are small numbers, and a
 * set of students is a mask of bits. */
#ifndef MODEL_HISTORY_H
#define MODEL_HISTORY_H

#include <stdbool.h>
#include <stdint.h>

enum { STUDENTS = 5, PROBLEMS = 2, CASES = 7, TESTBEDS = 4, MOST = 64, MOST_RUNS = 256 };
enum { NONE = -1, EMULATOR = 0, EVERYBODY = (1 << STUDENTS) - 1, HOUR = 3600, DAY = 24 * HOUR };
enum { FIRST_DUE = 1767225600 /* 2026-01-01 00:00 UTC */ };

#define BIT(student) (1u << (student))
#define EACH_STUDENT(student, mask)                                                                \
    for (int(student) = 0; (student) < STUDENTS; (student)++)                                      \
        if (BIT(student) & (mask))

/* Each case's shape, 1 or 2; or 0 while the assignment lacks it. */
struct model_cases {
    char shape[CASES];
};

struct model_policy {
    enum { LAST, FIRST, BEST, LAST_ON_TIME } attempt;
    enum { LINEAR, QUADRATIC, HARMONIC, SPEED } curve;
    int bonus_places, rank_complete_only, mark_maximum;
    int due, late_percent, max_late_days; /* due is 0 without a deadline */
    int extension_days[STUDENTS];
};

struct model_name {
    int first, second; /* the students whom it names; second may be NONE */
    int tag;           /* tells one student's files apart */
    int is_archive;
};

struct model_file {
    struct model_name name;
    int work; /* stands for the bytes; 0 for a link that leads nowhere */
    int date;
};

struct model_upload {
    struct model_file file; /* as it was last seen */
    int first_date, renamed_date;
    struct model_name former_names[MOST / 2];
    int former_name_count;
    bool came_as_archive, is_withdrawn;
    bool identifies;  /* staff decided about its owner when no roster said who that is */
    bool is_replaced; /* it could not be read, and then its file could */
    int moves[MOST], move_count;
    int time;              /* 0 if staff gave none */
    int64_t submission_id; /* the product's name for it, known from the end of its step */
};

struct model_roster {
    int earlier; /* the roster that it first followed, or NONE */
    int has_teams;
    int zeros[STUDENTS]; /* before the id; NONE if the student is not listed */
    int team[STUDENTS];  /* 0 for none */
};

enum model_outcome { UNCHECKED, PASSED, FAILED };
enum level { CLEAR, DEDUCTION, REVIEW, VIOLATION };

/* The findings that there can be. Staff raise the last two. */
enum topic { LIBRARY, FORMAT, IDENTICAL, LATE, COPYING, STYLE, TOPICS };

struct model_rank {
    int rank, field;
};

struct model_run {
    int upload; /* NONE for the staff solution */
    int testbed, made_at;
    struct model_cases cases;
    bool is_built;
    enum model_outcome outcomes[CASES];
    int ms[CASES]; /* 0 if it was not timed */
    enum level library;

    bool is_open; /* no `make grade` has come to its end since it was made */
    bool is_regrade, is_discarded;
    int accepted_at;
    struct model_rank held[CASES];
    int held_at[CASES];
};

struct model_grading {
    int testbed;
    struct model_cases cases;
};

struct model_ruling {
    enum { RAISE, CONFIRM, DISMISS } action;
    enum topic topic;
    enum level level; /* that was raised, or that staff saw */
    int student;
    int upload;      /* NONE if it is about a raised finding */
    int team_upload; /* of that: what counted when it was raised against a team, or NONE */
};

struct model_mark {
    enum { POINTS, PERCENT, FACTOR } unit;
    bool is_imported; /* or given by the rubric; otherwise it is an adjustment */
    bool by_items;    /* the value is then what they take from the maximum */
    double value;
};

struct model_student {
    bool is_excused;
    bool is_decided_on;            /* which keeps them in the results */
    struct model_mark marks[MOST]; /* those that stand, oldest first */
    int mark_count;
    int extensions[MOST], extension_count; /* the deadlines that staff gave and that stand */
};

struct model_place {
    int run, total, rank;
};

struct history {
    int now; /* counts the steps, and dates the files */
    struct model_cases cases;
    struct model_policy policy;
    struct model_student students[STUDENTS];

    struct model_file folder[MOST]; /* the drop folder, oldest first */
    struct model_upload uploads[MOST];
    struct model_roster rosters[MOST];
    struct model_run runs[MOST_RUNS];
    struct model_grading gradings[MOST];
    struct model_ruling rulings[MOST];
    int file_count, upload_count, roster_count, run_count, grading_count, ruling_count;
    int roster; /* the one in force, or NONE */

    int released_at; /* 0 before the release */
    int ranked_at;   /* the release, or the last rerank */
    struct model_cases released_cases;
    struct model_place places[MOST_RUNS];
    int place_count;
};

#endif
