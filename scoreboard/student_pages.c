#include "scoreboard/student_pages.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fingerprint.h"
#include "scoreboard/failures.h"
#include "scoreboard/html.h"
#include "scoreboard/page_writer.h"
#include "scoreboard/private.h"
#include "scoreboard/template.h"

enum { WORTH_A_PROCESS = 50 }; /* students */

static const struct kind {
    const char *template, *query, *folder;
} kinds[] = {{"feedback.html", "feedback_student", "feedback"},
             {"student.html", "report_student", "staff/students"}};

/* From both templates. Values are escaped, so nobody's text can look like it. */
static const char BEFORE_RANK[] = "<dd id=\"rank\">";

static char *page_path(const struct results *results, const struct kind *kind, const char *id)
{
    return xasprintf("%s/%s/%s.html", results->path, kind->folder, id);
}

uint64_t student_pages_fingerprint(const struct results *results, const char *student_id)
{
    uint64_t files = FINGERPRINT_START;
    for (size_t i = 0; i < COUNT(kinds); i++) {
        SCOPED_FREE char *path = page_path(results, &kinds[i], student_id);
        files = manifest_fingerprint_file(files, path);
    }
    return files;
}

/* One query for each student, not one for all: SQLite lets go of its lock on the database only when
 * no query is open, and a grading may be waiting for it. */
static void fill_page(struct store *store, const char *query, struct template *template,
                      size_t student, struct buffer *page)
{
    SCOPED_QUERY struct query *row = store_query(store, query, BIND("student", student));
    if (query_next(row))
        template_fill(template, store, row, page, NULL);
}

/* Takes students for as long as any are left. Both kinds go student by student, since one is slower
 * to fill and the other to write. */
static int write_stale_pages(struct results *results, struct second_process *process,
                             const void *context, struct error *err)
{
    const struct update *update = context;
    SCOPED_TEMPLATE struct template *feedback = template_load(kinds[0].template, err);
    SCOPED_TEMPLATE struct template *for_staff = template_load(kinds[1].template, err);
    if (!feedback || !for_staff)
        return -1;
    struct template *templates[COUNT(kinds)] = {feedback, for_staff};
    struct page_writer writer = {0};
    SCOPED_CASE_LIST struct case_list cases = {0};
    case_list_load(results->store, &cases);
    for (size_t i; (i = second_process_next_item(process)) < update->ids.count;) {
        if (update->pages[i] != PAGES_STALE)
            continue;
        failures_group(results->store, &cases, i + 1);
        for (size_t k = 0; k < COUNT(kinds); k++) {
            SCOPED_FREE char *path = page_path(results, &kinds[k], update->ids.items[i]);
            SCOPED_BUFFER struct buffer page = {0};
            fill_page(results->store, kinds[k].query, templates[k], i + 1, &page);
            if (!store_check(results->store, err))
                page_writer_add(&writer, path, &page);
        }
    }
    return page_writer_finish(&writer, err) ? -1 : store_check(results->store, err);
}

void student_pages_start(struct results *results, const struct update *update,
                         struct second_process *process)
{
    size_t stale = 0;
    for (size_t i = 0; i < update->ids.count; i++)
        stale += update->pages[i] == PAGES_STALE;
    if (stale >= WORTH_A_PROCESS)
        second_process_start(process, results, write_stale_pages, update);
}

/* Refuses a file with a second name, which is somebody's backup. */
static bool overwrite(const char *path, off_t offset, const struct buffer *bytes)
{
    int fd = open(path, O_WRONLY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct stat file;
    bool done = !fstat(fd, &file) && file.st_nlink == 1 &&
                pwrite(fd, bytes->data, bytes->length, offset) == (ssize_t)bytes->length;
    return !close(fd) && done;
}

/* Overwriting the field takes a twentieth of the time that replacing the file does. */
static int set_rank(const char *path, int64_t rank, struct error *err)
{
    SCOPED_BUFFER struct buffer page = {0}, field = {0};
    if (file_read(path, SIZE_MAX, &page, err))
        return -1;
    html_add_rank(&field, rank);
    const char *found = strstr(buffer_text(&page), BEFORE_RANK);
    size_t offset = found ? found - page.data + strlen(BEFORE_RANK) : page.length;
    if (offset + field.length > page.length)
        return error_set(err, "cannot find the rank in '%s'; run `make scoreboard`", path);
    if (overwrite(path, (off_t)offset, &field))
        return 0;
    memcpy(page.data + offset, field.data, field.length);
    return private_write(path, &page, err);
}

static int set_ranks_and_sweep(struct results *results, const struct update *update,
                               const struct kind *kind, struct error *err)
{
    SCOPED_PRIVATE_FOLDER struct private_folder folder =
        private_folder_at(results->path, kind->folder, ".html");
    for (size_t i = 0; i < update->ids.count; i++) {
        SCOPED_FREE char *path = private_folder_claim(&folder, update->ids.items[i]);
        if (update->pages[i] == PAGES_RANK_STALE &&
            set_rank(path, update->manifest.students[i].rank, err))
            return -1;
    }
    private_folder_sweep(&folder);
    return 0;
}

int student_pages_finish(struct results *results, struct update *update,
                         struct second_process *process, struct error *err)
{
    if (write_stale_pages(results, process, update, err) || second_process_finish(process, err))
        return -1;
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (set_ranks_and_sweep(results, update, &kinds[i], err))
            return -1;
    for (size_t i = 0; i < update->ids.count; i++)
        if (update->pages[i] != PAGES_CURRENT)
            update->manifest.students[i].files =
                student_pages_fingerprint(results, update->ids.items[i]);
    return 0;
}
