#include "intake/intake.h"

#include "base/files.h"
#include "course/policy.h"
#include "intake/scan.h"

int intake_scan(const struct intake *intake, const struct directory *roster,
                const char *submissions, struct scan_result *out, struct error *err)
{
    struct scan scan = {
        .intake = intake,
        .store = intake->results->store,
        .uploads = uploads_of(intake),
        .roster = roster,
        .zone = policy_zone(&intake->assignment->config),
        .out = out,
        .err = err,
    };
    store_exec(scan.store, "known_files_begin");
    if (scan_collect(&scan, submissions) || scan_group(&scan))
        return -1;
    store_begin(scan.store);
    store_exec(scan.store, "known_files_keep");
    return store_commit(scan.store, err);
}

void scan_result_free(struct scan_result *result)
{
    arena_free(&result->arena);
}

bool intake_is_empty(const struct course *course, const char *submissions)
{
    SCOPED_LIST struct list names = {0};
    struct error ignored; /* a scan will meet it again, and say what it is */
    if (folder_list(submissions, &names, &ignored))
        return !file_exists(submissions);
    for (size_t i = 0; i < names.count; i++)
        if (!scan_passes_over(course, names.items[i]))
            return false;
    return true;
}
