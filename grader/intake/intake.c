#include "intake/intake.h"

#include "base/files.h"
#include "base/text.h"
#include "course/policy.h"
#include "intake/scan.h"

const char *scan_text(struct scan *scan, const char *text)
{
    return arena_take(&scan->out->arena, name_printable(text ? text : ""));
}

struct note *scan_note(struct scan *scan, const char *kind, const char *subject, const char *detail)
{
    struct note note = {kind, scan_text(scan, subject), scan_text(scan, detail),
                        text_equal(kind, NOTE_UNREAD)};
    struct note *added = ARENA_ADD(&scan->out->arena, scan->out->notes, scan->out->note_count);
    *added = note;
    return added;
}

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
    char *place = realpath(submissions, NULL);
    out->place = scan_text(&scan, place ? place : submissions);
    free(place);
    struct finds finds = {0};
    if (scan_collect(&scan, submissions, &finds) || scan_attribute(&scan, &finds) ||
        scan_group(&scan))
        return -1;
    store_begin(scan.store);
    store_exec(scan.store, "known_files_keep");
    return store_commit(scan.store, err);
}

void scan_result_free(struct scan_result *result)
{
    arena_free(&result->arena);
}

char *intake_fetched_folder(const char *zip)
{
    return xasprintf("%s.fetched", zip);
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
