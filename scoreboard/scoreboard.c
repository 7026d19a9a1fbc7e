#include "scoreboard/scoreboard.h"

#include <fcntl.h>
#include <unistd.h>

#include "scoreboard/data_files.h"
#include "scoreboard/private.h"
#include "scoreboard/template.h"

/* Of two writers at once, the one with the older snapshot must not be the last to finish. */
static int wait_for_turn(const struct results *results, int *fd, struct error *err)
{
    SCOPED_FREE char *path = path_join(results->path, ".reports-lock");
    *fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0660);
    return *fd < 0 || lockf(*fd, F_LOCK, 0) ? error_errno(err, "cannot lock '%s'", path) : 0;
}

static int finish(struct store *store, struct draft *draft, const struct buffer *rest,
                  struct error *err)
{
    draft_add(draft, rest->data, rest->length);
    return store_check(store, err) ? -1 : draft_commit(draft, false, err);
}

static int write_data_file(struct results *results, const char *name,
                           void (*make)(struct store *, struct buffer *, struct draft *),
                           struct error *err)
{
    SCOPED_FREE char *path = path_join(results->path, name);
    SCOPED_DRAFT struct draft draft = {0};
    if (private_open(&draft, path, err))
        return -1;
    SCOPED_BUFFER struct buffer content = {0};
    make(results->store, &content, &draft);
    return finish(results->store, &draft, &content, err);
}

static int write_class_page(struct results *results, const char *file, const char *name,
                            bool public, struct error *err)
{
    SCOPED_TEMPLATE struct template *template = template_load(file, err);
    SCOPED_FREE char *path = path_join(results->path, name);
    SCOPED_DRAFT struct draft draft = {0};
    if (!template ||
        (public ? draft_open(&draft, path, 0666, err) : private_open(&draft, path, err)))
        return -1;
    SCOPED_BUFFER struct buffer page = {0};
    SCOPED_QUERY struct query *class =
        store_query(results->store, "report_class", BIND("public", public));
    if (query_next(class))
        template_fill(template, results->store, class, &page, &draft);
    return finish(results->store, &draft, &page, err);
}

/* One query for each student, not one for all: SQLite lets go of its lock on the database only when
 * no query is open, and a grading may be waiting for it. */
static int write_student_pages(struct results *results, int64_t students, const char *file,
                               const char *name, struct error *err)
{
    SCOPED_TEMPLATE struct template *template = template_load(file, err);
    if (!template)
        return -1;
    SCOPED_PRIVATE_FOLDER struct private_folder folder =
        private_folder_at(results->path, name, ".html");
    for (int64_t student = 1; student <= students; student++) {
        SCOPED_BUFFER struct buffer page = {0};
        SCOPED_QUERY struct query *row =
            store_query(results->store, "report_student", BIND("student", student));
        if (query_next(row))
            template_fill(template, results->store, row, &page, NULL);
        if (store_check(results->store, err) ||
            private_folder_write(&folder, query_text(row, "student_id"), &page, err))
            return -1;
    }
    private_folder_sweep(&folder);
    return 0;
}

int scoreboard_write(struct results *results, struct error *err)
{
    SCOPED_CLOSE int turn = -1;
    if (wait_for_turn(results, &turn, err))
        return -1;
    int64_t students = store_exec(results->store, "report_snapshot", BIND("all_cases", 0));
    store_exec(results->store, "report_lay_out_plots");
    if (write_data_file(results, "grades.csv", data_files_csv, err) ||
        write_data_file(results, "grades.json", data_files_json, err) ||
        write_student_pages(results, students, "feedback.html", "feedback", err) ||
        write_student_pages(results, students, "student.html", "staff/students", err) ||
        write_class_page(results, "staff.html", "staff/index.html", false, err))
        return -1;
    return write_class_page(results, "public.html", "public/index.html", true, err);
}
