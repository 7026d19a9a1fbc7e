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
    char *oracles;
    struct binaries binaries;
    struct run_result result;
};

#define SCOPED_CHECKUP SCOPED(checkup_close)

/* Opens the machine and builds the solution, printing what the compiler says. */
int checkup_open(struct checkup *checkup, const struct course *course,
                 const struct assignment *assignment, const char *backend,
                 const struct solution *solution, bool verbose, struct error *err);
void checkup_close(struct checkup *checkup);

/* Borrows from the checkup. */
struct judging checkup_judging(const struct checkup *checkup);

/* Judges it and prints all but the last line. */
int checkup_judge(struct checkup *checkup, bool verbose, struct error *err);

/* Students edit the starter in place, so it is known by what it does: it builds, launches nothing,
 * and passes no case that scores. */
bool checkup_is_starter(const struct checkup *checkup);

/* Prints the last line, with the counts. Returns whether every case passed, but for those that the
 * assignment marks as too large for the emulator. */
bool checkup_conclude(const struct checkup *checkup);

#endif
