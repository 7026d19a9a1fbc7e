/* sightings_record: what each file in SUBMISSIONS means, given the uploads that are known.
 *
 * It may be a known upload, one of those under a new name, an earlier attempt that was handed in
 * again, or a new one. */
#include "gradebook/arrivals.h"

#include <math.h>

struct sightings {
    struct store *store;
    const struct actor *actor;
    const struct scan_result *scan;
    int64_t arrival;
    int64_t *ids; /* for each of the scan's uploads, its row; 0 until that is known */
};

#define BIND_NAME(name)                                                                            \
    BIND("file_name", (name)->file_name), BIND("origin", (name)->origin),                          \
        BIND("platform", (name)->platform), BIND("sender", (name)->sender)

int64_t sightings_add(struct store *store, const struct upload *upload, int64_t arrival,
                      int64_t patch_of)
{
    return store_exec(store, "add_submission", BIND_NAME(&upload->name),
                      BIND("sender_name", upload->name.sender_name), BIND("sha256", upload->sha256),
                      BIND("patch_of", patch_of), BIND("is_document", upload->is_document),
                      BIND("commit_id", upload->commit),
                      BIND("submitted_at", upload->has_time ? (double)upload->time : NAN),
                      BIND("serial", upload->serial), BIND("arrival", arrival),
                      BIND("dropped_ns", upload->dropped_ns),
                      BIND("marked_late", upload->marked_late), BIND("trouble", upload->trouble),
                      BIND("is_typed", upload->is_typed), BIND("has_report", upload->has_report));
}

static void see(const struct sightings *sightings, size_t index, int64_t id)
{
    const struct upload *upload = &sightings->scan->uploads[index];
    sightings->ids[index] = id;
    if (id)
        store_exec(sightings->store, "see_submission", BIND("id", id),
                   BIND("place", sightings->scan->place), BIND("has_report", upload->has_report),
                   BIND("seen_ns", upload->dropped_ns), BIND("marked_late", upload->marked_late),
                   BIND("submitted_at", upload->has_time ? (double)upload->time : NAN));
}

enum match { MATCH_NAME_AND_DATE, MATCH_NAME, MATCH_FORMER_NAME };

/* The same bytes under the same name and serial number are the same upload. So is a file that
 * cannot be read, if it lies where that upload lay and has its date. */
static int64_t find_known(struct store *store, const struct upload *upload, enum match match)
{
    if (!*upload->sha256)
        return store_exec(store, "find_unreadable", BIND("origin", upload->name.origin),
                          BIND("seen_ns", upload->dropped_ns));
    return store_exec(store, "find_submission", BIND_NAME(&upload->name),
                      BIND("sender_name", upload->name.sender_name), BIND("sha256", upload->sha256),
                      BIND("serial", upload->serial), BIND("seen_ns", upload->dropped_ns),
                      BIND("by_date", match == MATCH_NAME_AND_DATE),
                      BIND("by_former_name", match == MATCH_FORMER_NAME));
}

/* Its own name in its download, whatever that is called. */
static const char *entry_of(const struct upload *upload)
{
    const char *origin = upload->name.origin, *entry = origin;
    for (const char *c = origin; *c; c++)
        entry = *c == '/' && c[1] ? c + 1 : entry;
    return entry;
}

/* Renaming a file keeps its date, which a classmate's copy of the same bytes would not have. With
 * `by_entry`, it is rather the reading of the name that has changed, as a roster or the rest of the
 * download may make it. */
static int64_t find_renamed(const struct sightings *sightings, const struct upload *upload,
                            bool by_entry)
{
    struct store *store = sightings->store;
    const struct upload_name *name = &upload->name;
    SCOPED_QUERY struct query *row = store_query(
        store, "find_renamed", BIND("sha256", upload->sha256), BIND("seen_ns", upload->dropped_ns),
        BIND("by_entry", by_entry), BIND("entry", entry_of(upload)), BIND("serial", upload->serial),
        BIND("platform", name->platform), BIND("sender", name->sender),
        BIND("file_name", name->file_name));
    if (!query_next(row))
        return 0;
    int64_t id = query_int(row, "id"), roster_time = query_int(row, "roster_time");
    SCOPED_FREE char *change =
        !text_equal(query_text(row, "origin"), name->origin)
            ? xasprintf("%s to %s", query_text(row, "origin"), name->origin)
        : *name->platform
            ? xasprintf("%s, read as from %s's %s", name->origin, name->platform, name->sender)
            : xasprintf("%s, read as ID-NAME", name->origin);
    SCOPED_FREE char *owner =
        query_is_null(row, "student_id") ? NULL : xstrdup(query_text(row, "student_id"));
    query_close(&row);
    store_exec(store, "add_rename", BIND("id", id), BIND("seen_ns", upload->dropped_ns),
               BIND_NAME(name), BIND("sender_name", name->sender_name),
               BIND("serial", upload->serial));
    store_exec(store, "add_scan_note", BIND("kind", "renamed"), BIND("subject", change),
               BIND("detail", "it is the same attempt, and keeps its runs and rulings"));
    decision_record(store, sightings->actor, owner,
                    &(struct decision){.action = DECISION_RENAME,
                                       .submission_id = id,
                                       .moment = roster_time,
                                       .subject = change});
    return id;
}

static void record_files(const struct sightings *sightings)
{
    struct store *store = sightings->store;
    const struct scan_result *scan = sightings->scan;
    for (size_t i = 0; i < scan->upload_count; i++)
        see(sightings, i, find_known(store, &scan->uploads[i], MATCH_NAME_AND_DATE));
    for (size_t i = 0; i < scan->upload_count; i++) {
        const struct upload *upload = &scan->uploads[i];
        if (!sightings->ids[i] && *upload->sha256 && upload->dropped_ns)
            see(sightings, i, find_renamed(sightings, upload, false));
        /* Only now, since a file may be renamed to what an older copy of it was called. */
        if (!sightings->ids[i])
            see(sightings, i, find_known(store, upload, MATCH_NAME));
        /* Under a name that it had before, it is neither new nor a sign of anything. */
        if (!sightings->ids[i] && !find_known(store, upload, MATCH_FORMER_NAME)) {
            int64_t id = *upload->sha256 ? find_renamed(sightings, upload, true) : 0;
            see(sightings, i, id ? id : sightings_add(store, upload, sightings->arrival, 0));
        }
        if (*upload->sha256)
            store_exec(store, "void_unreadable", BIND_NAME(&upload->name));
    }
}

/* An earlier attempt that nothing dates was handed in again if the latest is gone, and its own file
 * is newer or Moodle tells of a new upload. An old download that is merely read again is neither.
 */
static const struct upload *find_returned(const struct entrant *entrant,
                                          const struct upload *const *seen,
                                          const struct upload_record *records)
{
    const struct upload_record *latest = entrant->uploads[entrant->upload_count - 1];
    const struct upload *returned = NULL;
    /* What came through the server was never among the files, so it is not gone. */
    bool is_gone =
        !seen[latest - records] && !text_equal(latest->upload.name.platform, PLATFORM_SERVER);
    for (size_t i = 0; is_gone && i < entrant->upload_count; i++) {
        const struct upload_record *record = entrant->uploads[i];
        const struct upload *file = seen[record - records];
        /* A file that was the newer all along is earlier only by the times that were given,
         * and one that was merely renamed was not handed in again. */
        bool is_renewed = file && file->dropped_ns > latest->upload.dropped_ns &&
                          record->upload.dropped_ns <= latest->upload.dropped_ns &&
                          file->dropped_ns != record->renamed_ns;
        if (file && !file->serial && !record->withdrawal && !record->move && !latest->withdrawal &&
            !text_equal(file->sha256, latest->upload.sha256) &&
            (is_renewed || entrant->has_unseen_upload) &&
            (!returned || file->dropped_ns > returned->dropped_ns))
            returned = file;
    }
    return returned;
}

static void note_doubled(struct store *store, const struct entrant *entrant,
                         const struct upload *const *seen, const struct upload_record *records)
{
    SCOPED_LIST struct list origins = {0}, contents = {0};
    const char *latest = "";
    for (size_t i = 0; i < entrant->upload_count; i++) {
        const struct upload_record *record = entrant->uploads[i];
        const struct upload *file = seen[record - records];
        if (record->withdrawal)
            continue;
        latest = record->upload.name.origin;
        if (file && !list_has(&contents, file->sha256)) {
            list_add(&contents, file->sha256);
            list_add(&origins, latest);
        }
    }
    if (origins.count < 2)
        return;
    SCOPED_FREE char *all = list_join(&origins, " and ");
    SCOPED_FREE char *detail = xasprintf("has %s; the latest is taken to be %s", all, latest);
    store_exec(store, "add_scan_note", BIND("kind", "doubled"),
               BIND("subject", entrant->students.items[0]->facts.id), BIND("detail", detail));
}

static void look_at_entrants(const struct sightings *sightings, const struct scored_class *class)
{
    struct store *store = sightings->store;
    const struct records *records = &class->records;
    SCOPED_FREE const struct upload **seen =
        xcalloc(records->upload_count + 1, sizeof(struct upload *));
    for (size_t i = 0; i < sightings->scan->upload_count; i++)
        if (sightings->ids[i])
            seen[records_upload(records, sightings->ids[i]) - records->uploads] =
                &sightings->scan->uploads[i];
    for (size_t i = 0; i < class->facts.entrant_count; i++) {
        const struct entrant *entrant = &class->entrants[i];
        if (entrant->upload_count < 2)
            continue;
        note_doubled(store, entrant, seen, records->uploads);
        const struct upload *returned = find_returned(entrant, seen, records->uploads);
        if (!returned)
            continue;
        store_exec(store, "unsee_submission",
                   BIND("id", sightings->ids[returned - sightings->scan->uploads]));
        sightings_add(store, returned, sightings->arrival, 0);
        SCOPED_FREE char *detail = xasprintf("%s is back, as a new attempt", returned->name.origin);
        store_exec(store, "add_scan_note", BIND("kind", "returned"),
                   BIND("subject", entrant->students.items[0]->facts.id), BIND("detail", detail));
    }
}

static void record_notes(struct store *store, const struct scan_result *scan, int64_t arrival)
{
    store_exec(store, "keep_unseen_notes");
    for (size_t i = 0; i < scan->note_count; i++) {
        const struct note *note = &scan->notes[i];
        store_exec(store, "add_scan_note", BIND("kind", note->kind), BIND("subject", note->subject),
                   BIND("detail", note->detail));
        if (note->may_hide_work)
            store_exec(store, "add_unseen_work", BIND("place", scan->place),
                       BIND("subject", note->subject), BIND("detail", note->detail),
                       BIND("arrival", arrival),
                       BIND("is_unread", !text_equal(note->kind, "skipped")));
    }
}

int sightings_record(const struct gradebook *gradebook, const struct actor *actor,
                     const struct scan_result *scan, int64_t arrival, struct error *err)
{
    struct store *store = gradebook->results->store;
    SCOPED_FREE int64_t *ids = xcalloc(scan->upload_count + 1, sizeof *ids);
    const struct sightings sightings = {store, actor, scan, arrival, ids};
    store_exec(store, "begin_sightings", BIND("place", scan->place));
    record_files(&sightings);
    record_notes(store, scan, arrival);
    SCOPED_SCORED_CLASS struct scored_class class = {0};
    if (gradebook_score(gradebook, &class, err))
        return -1;
    look_at_entrants(&sightings, &class);
    return 0;
}
