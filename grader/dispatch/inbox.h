/* How results get from workers into the database.
 *
 * A worker writes its result as a small database of its own into RESULTS/inbox/, whole or not at
 * all. The grading merges it in one short transaction, and then deletes it. Merging a file twice
 * changes nothing, so either side may be killed at any moment, and neither needs a lock. */
#ifndef CUGRADE_INBOX_H
#define CUGRADE_INBOX_H

#include "dispatch/task.h"
#include "judge/run_result.h"
#include "store/results.h"
#include "timing/testbed.h"

int inbox_write(const char *results_path, const char *cases_version, const struct testbed *testbed,
                const struct task *task, const struct run_result *result, struct error *err);

/* Merges whatever has arrived. A file that is provably empty or torn is dropped. Any other that
 * cannot be read stays where it is, and is named unless its path is in `kept`, to which it is then
 * added. Only a failure of the results' own database is an error. */
int inbox_merge(struct results *results, struct list *kept, struct error *err);

/* The same for the inbox of any folder. `merge` runs in a transaction, and finds the result
 * attached as `arrival`. */
int inbox_merge_with(struct store *store, const char *results_path,
                     void (*merge)(struct store *store), struct list *kept, struct error *err);

/* Removes what a worker had half written when it died, as when its node went down. */
void inbox_sweep(const char *results_path);

/* Sums up rows with the columns round, ms and steady, or only the steady ones. */
struct timing inbox_sum_up(struct query *samples, bool steady_only);

/* Where the task's result lies until it is merged. Free it. */
char *inbox_path(const char *results_path, const struct task *task);

#endif
