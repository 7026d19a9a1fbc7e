#include "tests/model/course.h"

#include <stdio.h>
#include <string.h>

const char *const COURSE_PROBLEMS[] = {"twice", "again", ""};
const char *const COURSE_LEVELS[] = {"", "deduction", "review", "violation"};
const char *const COURSE_TEAMS[] = {"", "Red", "Blue"};
const char *const COURSE_ATTEMPT_RULES[] = {"last", "first", "best", "last_on_time"};
const char *const COURSE_CURVES[] = {"linear", "quadratic", "harmonic", "speed"};
const char *const COURSE_STUDENTS[] = {"Ann", "Bo", "Cy", "Di", "Ed"};

const struct course_case COURSE_CASES[] = {
    {"few", 0, 1, .is_public = true},
    {"many", 0, 2, .is_public = false},
    {"easy", 0, 1, .is_trivial = true},
    {"timed", 0, 1, .is_timed = true, .ms = {2, 5, 11, 23}},
    {"few", 1, 1, .is_public = true},
    {"timed", 1, 1, .is_timed = true, .ms = {3, 7, 13, 29}},
    {"large", 1, 3, .is_timed = true, .ms = {17, 19, 31, 37}},
};

const struct course_topic COURSE_TOPICS[] = {
    [LIBRARY] = {"library", 0},         [FORMAT] = {"archive_format", WHOLE},
    [IDENTICAL] = {"identical", WHOLE}, [LATE] = {"late", WHOLE},
    [COPYING] = {"copying", 1},         [STYLE] = {"style", WHOLE},
};

const struct course_testbed COURSE_TESTBEDS[] = {
    {"emulator", "CUDA 12"},
    {"Card A", "CUDA 12"},
    {"Card B", "CUDA 12"},
    {"Card A", "CUDA 13"},
};

struct label course_id(int student, int zeros)
{
    struct label id;
    if (student == ANN)
        snprintf(id.text, sizeof id.text, "2021%s", zeros == NONE ? "" : "-007");
    else
        snprintf(id.text, sizeof id.text, "%.*s%d", zeros > 0 ? zeros : 0, "00", 3000 + student);
    return id;
}

int course_student(const char *id)
{
    for (int student = 0; student < STUDENTS; student++)
        for (int zeros = NONE; zeros <= 2; zeros++)
            if (strcmp(id, course_id(student, zeros).text) == 0)
                return student;
    return NONE;
}

int course_case(const char *problem, const char *name)
{
    for (int i = 0; i < CASES; i++)
        if (strcmp(problem, COURSE_PROBLEMS[COURSE_CASES[i].problem]) == 0 &&
            strcmp(name, COURSE_CASES[i].name) == 0)
            return i;
    return NONE;
}

struct label course_file_name(struct model_name name)
{
    struct label file;
    bool is_team = name.second != NONE;
    snprintf(file.text, sizeof file.text, "%.10s%s%.10s-%s %c%s", course_id(name.first, 0).text,
             is_team ? "+" : "", is_team ? course_id(name.second, 0).text : "",
             COURSE_STUDENTS[name.first], 'a' + name.tag, name.is_archive ? ".tar.gz" : ".cu");
    return file;
}
