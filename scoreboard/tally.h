/* What became of each student's grade in an export. */
#ifndef CUGRADE_TALLY_H
#define CUGRADE_TALLY_H

#include "base/list.h"
#include "store/store.h"

enum fate {
    FATE_EXPORTED,
    FATE_REPLACED, /* this and the next five are counted as well as another */
    FATE_CAPPED,
    FATE_ZERO,
    FATE_REJECTED,
    FATE_MAY_HAVE_NEWER,
    FATE_INSISTED,
    FATE_KEPT,
    FATE_EXCUSED,
    FATE_STRANGER,
    FATE_PROVISIONAL, /* from here on, a grade has yet to go out */
    FATE_PENDING,
    FATE_NEWER_THAN_ZERO,
    FATE_UNSEEN,
    FATE_LOCKED,
    FATE_NO_ROW,
    FATE_COUNT,
};

struct tally {
    struct list students[FATE_COUNT];
    struct list reasons; /* for each who is pending, what to tell staff */
};

#define SCOPED_TALLY SCOPED(tally_free)

void tally_add(struct tally *tally, enum fate fate, const char *student);

/* Both take a row of the table `exported`. tally_hold returns whether the grade must stay back. */
bool tally_hold(struct tally *tally, struct query *student);
void tally_export(struct tally *tally, struct query *student);

/* Whether some grade has yet to go out. */
bool tally_has_left_out(const struct tally *tally);

/* Prints a line on stderr for each fate but plain export that somebody met. */
void tally_print(const struct tally *tally);

/* One such line, unless there are no students. The first names only a few of them. */
void tally_print_students(const char *heading, const struct list *students);
void tally_print_all(const char *heading, const struct list *students);

void tally_free(struct tally *tally);

#endif
