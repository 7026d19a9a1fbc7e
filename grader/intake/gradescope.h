/* Inside intake: Gradescope's export. It has a folder submission_NUMBER for each student or group,
 * and one file that says whose each is. */
#ifndef CUGRADE_GRADESCOPE_H
#define CUGRADE_GRADESCOPE_H

#include "base/list.h"
#include "base/map.h"
#include "intake/names.h"

#define GRADESCOPE_METADATA "submission_metadata.yml"

struct gradescope_metadata {
    struct list folders;
    struct map submissions; /* by those names */
};

/* The number of such a folder, whose name ends with a slash; 0 for any other name. */
int64_t gradescope_number(const char *name);

/* After a failure, *metadata has what came before the fault. */
int gradescope_read(const char *path, struct gradescope_metadata *metadata, struct error *err);

/* Gives the label of a folder its senders and its time, or returns false. */
bool gradescope_complete(const struct gradescope_metadata *metadata, struct label *label);

#endif
