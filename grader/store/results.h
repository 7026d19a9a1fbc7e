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
    RESULTS_READ,   /* may go on beside a grading */
    RESULTS_CHANGE, /* waits for any other writer, and says who that is */
    RESULTS_CREATE, /* the same, and makes the folder if it is new */
};

#define SCOPED_RESULTS SCOPED(results_close)

/* Unless `assignment` is NULL, results that belong to another assignment are refused. */
int results_open(struct results *results, const char *path, const char *assignment,
                 enum results_access access, struct error *err);
void results_close(struct results *results);

/* A value from the table settings, or "". Free it. */
char *results_setting(const struct results *results, const char *key);

#endif
