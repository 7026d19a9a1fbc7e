#include "scoreboard/update.h"

#include "base/fingerprint.h"
#include "scoreboard/class_files.h"
#include "scoreboard/student_pages.h"

/* Adds every value of every row, and closes the query. */
static uint64_t fingerprint_rows(uint64_t so_far, struct query *rows)
{
    while (query_next(rows))
        for (int i = 0; i < query_column_count(rows); i++)
            so_far = fingerprint_text(so_far, query_text(rows, query_column_name(rows, i)));
    query_close(&rows);
    return so_far;
}

/* The templates and the queries are built into the program, so its file stands for them. */
static uint64_t fingerprint_class(struct store *store)
{
    static const char *const queries[] = {"facts_of_class", "facts_of_cases", "facts_of_staff_runs",
                                          "staff_facts_of_class"};
    uint64_t facts = manifest_fingerprint_file(FINGERPRINT_START, "/proc/self/exe");
    for (size_t i = 0; i < COUNT(queries); i++)
        facts = fingerprint_rows(facts, store_query(store, queries[i]));
    return facts;
}

static void copy_student(struct store *store, size_t index)
{
    store_exec(store, "snapshot_student", BIND("student", index + 1), BIND("all_cases", 0));
}

static void plan_student(struct results *results, const struct manifest *last, uint64_t class_facts,
                         struct query *row, struct update *update)
{
    size_t index = update->manifest.count;
    const char *id = query_text(row, "student_id");
    list_add(&update->ids, id);
    struct manifest_student *next = ARRAY_ADD(update->manifest.students, update->manifest.count);
    next->facts = fingerprint_text(class_facts, query_text(row, "page_facts"));
    next->files = student_pages_fingerprint(results, id);
    next->rank = query_int(row, "rank");

    const struct manifest_student *written = manifest_find(last, next->facts);
    if (written && written->files == next->files) {
        update->pages[index] = written->rank == next->rank ? PAGES_CURRENT : PAGES_RANK_STALE;
        next->cases = written->cases;
        return;
    }
    update->pages[index] = PAGES_STALE;
    copy_student(results->store, index);
    next->cases =
        fingerprint_rows(FINGERPRINT_START, store_query(results->store, "facts_of_results",
                                                        BIND("student", index + 1)));
}

void update_plan(struct results *results, const struct manifest *last, struct update *update)
{
    struct store *store = results->store;
    struct manifest *next = &update->manifest;
    update->pages = xcalloc(store_exec(store, "snapshot_begin") + 1, sizeof *update->pages);
    store_exec(store, "snapshot_words");
    store_exec(store, "snapshot_for_staff");
    uint64_t class_facts = fingerprint_class(store);

    next->runs_facts = class_facts;
    SCOPED_QUERY struct query *row = store_query(store, "facts_of_students");
    SCOPED_QUERY struct query *for_staff = store_query(store, "staff_facts_of_students");
    while (query_next(row) && query_next(for_staff)) {
        plan_student(results, last,
                     fingerprint_text(class_facts, query_text(for_staff, "page_facts")), row,
                     update);
        next->runs_facts = fingerprint_text(next->runs_facts, query_text(for_staff, "runs_facts"));
        uint64_t cases = next->students[next->count - 1].cases;
        next->runs_facts = fingerprint_text(next->runs_facts, query_text(row, "runs_facts"));
        next->runs_facts = fingerprint_bytes(next->runs_facts, &cases, sizeof cases);
    }
    next->runs_files = class_files_fingerprint_parts(results);
    next->plotted = last->plotted;
    update->runs_stale =
        next->runs_facts != last->runs_facts || next->runs_files != last->runs_files;

    for (size_t i = 0; update->runs_stale && i < next->count; i++)
        if (update->pages[i] != PAGES_STALE)
            copy_student(store, i);
    store_exec(store, "snapshot_end");
}

void update_free(struct update *update)
{
    list_free(&update->ids);
    free(update->pages);
    manifest_free(&update->manifest);
}
