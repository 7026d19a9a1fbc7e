/* An executor that makes its results up, from the upload's bytes, the case and the testbed. */
#ifndef MODEL_FAKE_EXECUTOR_H
#define MODEL_FAKE_EXECUTOR_H

#include "tests/model/dice.h"
#include "tests/model/product.h"

enum trouble { TROUBLE_NONE, TROUBLE_UNDONE, TROUBLE_ABORT, TROUBLE_NO_MACHINE };

struct fake_grading {
    int testbed;
    enum trouble trouble;
    const struct list *regraded; /* NULL for `make grade` */
    bool uses_inbox;
    struct dice *dice;
    struct buffer *story;

    /* What came of it. */
    bool has_failed;     /* the executor left something undone */
    bool has_stopped;    /* and the grading could not go on to its end */
    const char *mistake; /* a task that should never have been planned; or NULL */
};

/* Calls grading_run, and adds each run that is made to the history. */
int fake_executor_grade(struct product *product, struct history *history,
                        struct fake_grading *grading);

#endif
