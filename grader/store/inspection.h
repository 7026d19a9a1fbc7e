/* store_check_whole in a thread of its own, for a caller who has reading to do meanwhile. */
#ifndef CUGRADE_INSPECTION_H
#define CUGRADE_INSPECTION_H

#include <pthread.h>

#include "store/store.h"

/* Start with {0}. */
struct inspection {
    const char *path;
    pthread_t thread;
    bool is_running;
    int status;
    struct error failure;
};

void inspection_start(struct inspection *inspection, const char *path);

/* Waits for it, and fails if the file is damaged. */
int inspection_finish(struct inspection *inspection, struct error *err);

#endif
