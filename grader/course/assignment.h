/* An assignment as its folder in cases/ describes it: exercises, cases and limits. */
#ifndef CUGRADE_ASSIGNMENT_H
#define CUGRADE_ASSIGNMENT_H

#include "config/config.h"
#include "course/build_settings.h"
#include "course/problem_folder.h"
#include "kit/problem.h"

/* The section [limits]. */
struct limits {
    int64_t archive_mib, unpacked_mib, files;
    double compile_s;
    int64_t compile_memory_mib;
    double startup_s, call_s, timed_call_s;
    int64_t memory_mib, disk_mib, output_mib, tasks;
    int64_t emulator_instructions;
};

/* The section [program], which makes a submission a whole program with a Makefile of its own. */
struct program {
    const char *name;           /* what it builds beside the source; NULL without the section */
    const char *input, *output; /* the files that it reads and writes there */
    const char *clean, *build;  /* the Makefile's targets */
};

/* The section [requirements]: what a submission loses a deduction without. "" asks for nothing. */
struct requirements {
    const char *files;  /* paths, separated by spaces */
    const char *report; /* a shell pattern for the name of a PDF */
    const char *kernel; /* the name of a __global__ function */
    bool author;        /* a comment near the top, with id and name */
};

/* A key whose value the secret draws, from low to high. */
struct range {
    const struct field *field;
    int64_t low, high;
};

struct testcase {
    const struct exercise *exercise;
    const char *name;
    bool hidden;

    bool timed;    /* runs with pinned vectors and pooled allocation, under the clock */
    bool ranked;   /* and its time earns bonus; never a public case */
    bool gpu_only; /* too large for the emulator */
    bool audit;    /* random data that no honest solution would handle on the host */
    bool trivial;  /* scores only beside a passed case that is not */
    double weight; /* its share of the exercise's points */

    void *shape;
    char *shape_text;
    struct range *ranges;
    size_t range_count;
    struct plan plan;
};

/* A problem from reference/, as one assignment sets it: the section [problem NAME]. */
struct exercise {
    const char *name;
    struct problem_folder folder;
    const struct problem *problem;
    struct declared *declared; /* NULL unless problem.ini declares its function */
    char *adapter;             /* the path of its source */
    uint64_t version;          /* of the problem's generator, checker, adapter and data files */
    double points, bonus;
    const char *allow;
    struct list allowed;    /* its words: the rules that are off, and libraries (course/rules.h) */
    struct testcase *cases; /* the public ones first */
    size_t case_count;
};

/* What a solution that is a function gets: vectors, or device pointers. */
enum function_style { STYLE_HOST, STYLE_DEVICE };

struct assignment {
    char *name, *folder;
    const char *title;
    const char *source;   /* where a submission keeps the file to compile */
    bool gpu_rules;       /* whether the work must be done on the GPU, without libraries */
    bool checks;          /* whether gradings look for races and count work, in the emulator */
    const char *timing;   /* what the clock covers, in words for the reports */
    const char *encoding; /* of the files that are not UTF-8, or "": see base/encoding.h */
    enum function_style style;
    struct build_settings build;
    struct program program;
    struct requirements requirements;
    struct limits limits;
    struct exercise *exercises;
    size_t exercise_count;

    /* Changes with whatever can change a verdict, and not with points or deadlines. */
    char version[17];

    /* assignment.ini, whose other sections are read by the modules that they concern. */
    struct config config;
    struct config public_cases, hidden_cases;
    struct config crossed_cases[2]; /* those two with a section for each case */
};

/* Reads the assignment and loads its problems, compiling them if they have changed. Free it also
 * after a failure. */
int assignment_load(struct assignment *assignment, const struct course *course, const char *name,
                    bool with_hidden, struct error *err);
void assignment_free(struct assignment *assignment);

/* The case called PROBLEM/NAME, or NULL. */
const struct testcase *assignment_case(const struct assignment *assignment, const char *problem,
                                       const char *name);

#endif
