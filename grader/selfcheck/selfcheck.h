/* A student's own check, on the public cases and by the same code as grading. */
#ifndef CUGRADE_SELFCHECK_H
#define CUGRADE_SELFCHECK_H

#include "judge/binaries.h"

/* A solution on the student's own disk. */
struct solution {
    struct scratch unpacked; /* where an archive went */
    char *tree;
    bool is_lone_file;
    char *source;    /* NULL if it cannot be found */
    char *rejection; /* then why */

    const char *student; /* whose it is, where cases differ by student; the caller's to set */
};

#define SCOPED_SOLUTION SCOPED(solution_close)

/* `path` is a folder, a source file or an archive; NULL means the starter. */
int solution_open(struct solution *solution, const struct course *course,
                  const struct assignment *assignment, const char *path, struct error *err);
void solution_close(struct solution *solution);

/* A solution that is built, on a machine without a sandbox. */
struct checkup {
    struct machine machine;
    struct gpu_slot slot;
    const char *student;
    const char *source; /* the student's own file; NULL if it was rejected */
    bool verbose;
    bool is_picked; /* the student has picked the cases */
    char *oracles;
    struct binaries binaries;
    struct run_result result;
};

#define SCOPED_CHECKUP SCOPED(checkup_close)

/* Opens the machine and builds the solution, printing what the compiler says. The checkup borrows
 * from the solution. */
int checkup_open(struct checkup *checkup, const struct course *course,
                 const struct assignment *assignment, const char *backend,
                 const struct solution *solution, bool verbose, struct error *err);
void checkup_close(struct checkup *checkup);

/* Borrows from the checkup. */
struct judging checkup_judging(const struct checkup *checkup);

/* Says that the assignment has been narrowed to the cases that the student picked. If those are all
 * too large for the emulator, it is changed so that they run all the same. */
void checkup_pick(struct checkup *checkup, struct assignment *assignment);

/* Whether the exercise differs from student to student, and this one has not said who they are. */
bool checkup_lacks_id(const struct checkup *checkup, const struct exercise *exercise);

/* The source is compiled under the assignment's name for it, as in grading. This prints what
 * compiler and emulator then say, with the student's own name for the file. */
void checkup_print(const struct checkup *checkup, const char *text);

/* Judges it and prints all but the last line. */
int checkup_judge(struct checkup *checkup, struct error *err);

/* Students edit the starter in place, so it is known by what it does: it builds, launches nothing,
 * and passes no case that scores. */
bool checkup_is_starter(const struct checkup *checkup);

/* Prints the last line, with the counts. Returns whether every case passed, but for those that the
 * assignment marks as too large for the emulator. */
bool checkup_conclude(const struct checkup *checkup);

#endif
