/* The results folder: the database, the secret, the uploads and the reports. */
#ifndef CUGRADE_RESULTS_H
#define CUGRADE_RESULTS_H

#include "store/store.h"

struct results {
    char *path; /* absolute */
    struct store *store;
    int lock_fd;
};

enum results_access {
    RESULTS_READ,   /* these three may go on beside a grading */
    RESULTS_EXPORT, /* reads, and refuses grades that lack an upload of the server's */
    RESULTS_CHANGE, /* by short transactions */
    RESULTS_GRADE,  /* waits for any other grading, and says whose that is */
    RESULTS_CREATE, /* the same, and makes the folder if it is new */
};

#define SCOPED_RESULTS SCOPED(results_close)

/* Whether anything was ever recorded there, even if its database is gone. */
bool results_exist(const char *path);

/* Refuses, with nothing written, results whose database is lost or damaged, and for grading also
 * those whose secret is. Unless `assignment` is NULL, it refuses those of another assignment. */
int results_open(struct results *results, const char *path, const char *assignment,
                 enum results_access access, struct error *err);
void results_close(struct results *results);

/* A value from the table settings, or "". Free it. */
char *results_setting(const struct results *results, const char *key);

#endif
