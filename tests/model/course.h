/* The made-up course: what is the same in every sequence, and what things are called. */
#ifndef MODEL_COURSE_H
#define MODEL_COURSE_H

#include "tests/model/history.h"

enum { PROBLEM_POINTS = 50, PROBLEM_BONUS = 10, WHOLE = PROBLEMS };
enum { FORMAT_POINTS = 2, STYLE_PERCENT = 5 };

struct course_case {
    const char *name;
    int problem, weight;
    bool is_public, is_trivial, is_timed; /* a timed case is also gpu_only */

    /* The times that it can take. They are primes, so that no rounding decides between two means.
     */
    int ms[4];
};

struct course_topic {
    const char *rule;
    int problem; /* or WHOLE */
};

struct course_testbed {
    const char *gpu, *toolkit;
};

extern const char *const COURSE_PROBLEMS[PROBLEMS + 1];
extern const char *const COURSE_LEVELS[VIOLATION + 1];
extern const char *const COURSE_TEAMS[3];
extern const char *const COURSE_ATTEMPT_RULES[LAST_ON_TIME + 1];
extern const char *const COURSE_CURVES[SPEED + 1];
extern const char *const COURSE_STUDENTS[STUDENTS];
extern const struct course_case COURSE_CASES[CASES];
extern const struct course_topic COURSE_TOPICS[TOPICS];
extern const struct course_testbed COURSE_TESTBEDS[TESTBEDS];

/* A short text that needs no freeing. */
struct label {
    char text[64];
};

/* Ann's id has a hyphen, so only a roster tells all of it. `zeros` is NONE without one. */
enum { ANN = 0 };
struct label course_id(int student, int zeros);

/* Each of these two returns NONE if there is no such thing. */
int course_student(const char *id);
int course_case(const char *problem, const char *name);

struct label course_file_name(struct model_name name);

#endif
