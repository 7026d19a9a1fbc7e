/* The real gradebook, with a course folder, a drop folder and results of its own. A failure of the
 * test's own files ends the process. */
#ifndef MODEL_PRODUCT_H
#define MODEL_PRODUCT_H

#include <sqlite3.h>

#include "dispatch/executor.h"
#include "gradebook/gradebook.h"
#include "judge/run_result.h"
#include "tests/model/table.h"

enum { ROUNDS = 2 /* that agree, and so are enough for any rank */ };

struct product {
    struct course course;
    struct assignment assignment;
    struct results results;
    struct gradebook gradebook;
    struct error err; /* of the last command that failed */

    sqlite3 *db; /* a connection of the test's own */
    struct {
        const char *sql;
        sqlite3_stmt *statement;
    } prepared[16];
};

#define MUST(product, failed) ((failed) ? product_die((product)->err.text) : (void)0)
_Noreturn void product_die(const char *why);

/* product.c: the folders. The working directory becomes `folder`. */
void product_set_up(struct product *product, const char *folder);
void product_tear_down(struct product *product);

/* Each sequence has empty results and an empty drop folder. */
void product_start(struct product *product, const struct history *history);
void product_stop(struct product *product);

/* Writes the three .ini files, and loads them. */
void product_set_assignment(struct product *product, const struct history *history);

#define DROP_FOLDER "drop"
#define ROSTER_FILE "roster.csv"
#define MARKS_FILE "marks.csv"

void product_write(struct product *product, const char *path, const char *text);
void product_put_file(struct product *product, const struct model_file *file);
void product_remove_file(struct model_name name);
void product_rename_file(struct model_name from, struct model_name to);
void product_write_roster(struct product *product, const struct model_roster *roster);

/* The bytes that a work stands for. */
struct label product_bytes(int work);

/* The statement, reset. `sql` must last. */
sqlite3_stmt *product_statement(struct product *product, const char *sql);

/* Whether there is another row. */
bool product_step(struct product *product, sqlite3_stmt *statement);

/* views.c: what scripts would see. Returns NULL, or what is wrong with the views' shape. */
const char *views_read(struct product *product, struct table *table);

/* shortcut.c: stores a run as inbox_write and inbox_merge would, in a fraction of their time. */
void shortcut_store(struct product *product, const struct testbed *testbed, const struct task *task,
                    const struct run_result *result);

#endif
