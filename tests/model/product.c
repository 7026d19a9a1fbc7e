#include "tests/model/product.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"

#define ASSIGNMENT "model"
#define EMPTY_RESULTS "empty"

void product_die(const char *why)
{
    fprintf(stderr, "the model test cannot go on: %s\n", why);
    fflush(stderr);
    _exit(2);
}

static void must_succeed(int failed, const char *path)
{
    struct error err;
    if (failed && error_errno(&err, "cannot change '%s'", path))
        product_die(err.text);
}

/* Nothing here is killed, so there is nothing to sweep up and no journal to keep on the disk. The
 * two would take a quarter of the time. */
void __wrap_scratch_sweep(void);
void __wrap_scratch_sweep(void) {}

static int keep_in_memory(sqlite3 *db, char **message, const void *api)
{
    (void)api;
    return sqlite3_exec(db, "PRAGMA journal_mode = MEMORY; PRAGMA temp_store = MEMORY", NULL, NULL,
                        message);
}

void product_set_up(struct product *product, const char *folder)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    sqlite3_auto_extension((void (*)(void))keep_in_memory);
    struct error *err = &product->err;
    /* The problems are compiled to the usual cache: /dev/shm may not allow code to run. */
    MUST(product, folder_make(folder, err) || course_open(&product->course, folder, NULL, err));
    must_succeed(chdir(folder) || mkdir("reference", 0700), folder);
    SCOPED_FREE char *problem =
        path_join(product->course.share, "tests/mock-gpu/course/reference/twice");
    for (int i = 0; i < PROBLEMS; i++) {
        SCOPED_FREE char *link = path_join("reference", COURSE_PROBLEMS[i]);
        must_succeed(symlink(problem, link), link);
    }
    /* Building the schema takes longer than many steps, so each sequence starts from a copy. */
    SCOPED_RESULTS struct results empty = {0};
    MUST(product, results_open(&empty, EMPTY_RESULTS, ASSIGNMENT, RESULTS_CREATE, err));
    product->gradebook =
        (struct gradebook){&product->results, &product->course, &product->assignment};
}

void product_tear_down(struct product *product)
{
    assignment_free(&product->assignment);
    course_close(&product->course);
}

void product_start(struct product *product, const struct history *history)
{
    struct error *err = &product->err;
    MUST(product, folder_make(DROP_FOLDER, err) ||
                      file_copy(EMPTY_RESULTS "/grades.db", "results/grades.db", err) ||
                      results_open(&product->results, "results", ASSIGNMENT, RESULTS_CHANGE, err));
    if (sqlite3_open("results/grades.db", &product->db))
        product_die(sqlite3_errmsg(product->db));
    product_set_assignment(product, history);
}

void product_stop(struct product *product)
{
    for (size_t i = 0; i < COUNT(product->prepared); i++) {
        sqlite3_finalize(product->prepared[i].statement);
        product->prepared[i].statement = NULL;
    }
    sqlite3_close(product->db);
    results_close(&product->results);
    folder_remove("results");
    folder_remove(DROP_FOLDER);
}

sqlite3_stmt *product_statement(struct product *product, const char *sql)
{
    size_t i = 0;
    while (product->prepared[i].statement && product->prepared[i].sql != sql)
        i++;
    product->prepared[i].sql = sql;
    sqlite3_stmt **statement = &product->prepared[i].statement;
    if (*statement ? sqlite3_reset(*statement)
                   : sqlite3_prepare_v2(product->db, sql, -1, statement, NULL))
        product_die(sqlite3_errmsg(product->db));
    return *statement;
}

bool product_step(struct product *product, sqlite3_stmt *statement)
{
    int status = sqlite3_step(statement);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        product_die(sqlite3_errmsg(product->db));
    return status == SQLITE_ROW;
}

void product_write(struct product *product, const char *path, const char *text)
{
    SCOPED_BUFFER struct buffer bytes = {0};
    buffer_add_text(&bytes, text);
    MUST(product, file_write(path, buffer_text(&bytes), bytes.length, &product->err));
}

static void write_cases(struct product *product, struct model_cases cases, bool is_public)
{
    SCOPED_BUFFER struct buffer text = {0};
    for (int i = 0; i < CASES; i++) {
        const struct course_case *test = &COURSE_CASES[i];
        if (cases.shape[i] && test->is_public == is_public)
            buffer_printf(&text, "[%s/%s]\nn = %d\nweight = %d\ntrivial = %s\ntimed = %s\n",
                          COURSE_PROBLEMS[test->problem], test->name, 8 * cases.shape[i],
                          test->weight, test->is_trivial ? "yes" : "no",
                          test->is_timed ? "yes" : "no");
    }
    product_write(product,
                  is_public ? "cases/" ASSIGNMENT "/public.ini" : "cases/" ASSIGNMENT "/hidden.ini",
                  buffer_text(&text));
}

static void add_deadline(struct buffer *text, const struct model_policy *policy)
{
    char due[32];
    strftime(due, sizeof due, "%F %R", gmtime(&(time_t){policy->due}));
    buffer_printf(text, "[deadline]\ndue = %s\nzone = UTC\nlate_day = %d%%\nmax_late_days = %d\n",
                  due, policy->late_percent, policy->max_late_days);
    buffer_add_text(text, "[extensions]\n");
    EACH_STUDENT (student, EVERYBODY)
        if (policy->extension_days[student])
            buffer_printf(text, "%s = %d days\n", course_id(student, 0).text,
                          policy->extension_days[student]);
}

void product_set_assignment(struct product *product, const struct history *history)
{
    const struct model_policy *policy = &history->policy;
    SCOPED_BUFFER struct buffer text = {0};
    buffer_add_text(&text, "[assignment]\ntitle = Model\n");
    for (int i = 0; i < PROBLEMS; i++)
        buffer_printf(&text, "[problem %s]\npoints = %d\nbonus = %d\n", COURSE_PROBLEMS[i],
                      PROBLEM_POINTS, PROBLEM_BONUS);
    buffer_printf(&text,
                  "[scoring]\nattempt = %s\ncurve = %s\nbonus_places = %d\n"
                  "rank_complete_only = %s\n[marks]\nstaff = %d\n"
                  "[rubric staff]\nslip = -1 A slip\nflaw = -3 A flaw\n"
                  "[deductions]\narchive_format = %d\nstyle = %d%%\n",
                  COURSE_ATTEMPT_RULES[policy->attempt], COURSE_CURVES[policy->curve],
                  policy->bonus_places, policy->rank_complete_only ? "yes" : "no",
                  policy->mark_maximum, FORMAT_POINTS, STYLE_PERCENT);
    if (policy->due)
        add_deadline(&text, policy);
    product_write(product, "cases/" ASSIGNMENT "/assignment.ini", text.data);
    write_cases(product, history->cases, true);
    write_cases(product, history->cases, false);
    assignment_free(&product->assignment);
    MUST(product,
         assignment_load(&product->assignment, &product->course, ASSIGNMENT, true, &product->err));
}

struct label product_bytes(int work)
{
    struct label bytes;
    snprintf(bytes.text, sizeof bytes.text, "// work %d\n", work);
    return bytes;
}

static char *drop_path(struct model_name name)
{
    return path_join(DROP_FOLDER, course_file_name(name).text);
}

void product_put_file(struct product *product, const struct model_file *file)
{
    SCOPED_FREE char *path = drop_path(file->name);
    if (file->work)
        product_write(product, path, product_bytes(file->work).text);
    else
        must_succeed(symlink("nowhere", path), path);
    struct timespec date = {.tv_sec = FIRST_DUE - 30 * DAY + file->date};
    must_succeed(utimensat(AT_FDCWD, path, (struct timespec[]){date, date}, AT_SYMLINK_NOFOLLOW),
                 path);
}

void product_remove_file(struct model_name name)
{
    SCOPED_FREE char *path = drop_path(name);
    must_succeed(unlink(path), path);
}

void product_rename_file(struct model_name from, struct model_name to)
{
    SCOPED_FREE char *old_path = drop_path(from), *new_path = drop_path(to);
    must_succeed(rename(old_path, new_path), old_path);
}

void product_write_roster(struct product *product, const struct model_roster *roster)
{
    SCOPED_BUFFER struct buffer text = {0};
    buffer_printf(&text, "id,name%s\n", roster->has_teams ? ",team" : "");
    EACH_STUDENT (student, EVERYBODY)
        if (roster->zeros[student] != NONE)
            buffer_printf(&text, "%s,%s%s%s\n", course_id(student, roster->zeros[student]).text,
                          COURSE_STUDENTS[student], roster->has_teams ? "," : "",
                          COURSE_TEAMS[roster->team[student]]);
    product_write(product, ROSTER_FILE, text.data);
}
