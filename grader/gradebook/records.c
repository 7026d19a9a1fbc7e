#include "gradebook/records.h"

#include "intake/names.h"

const char *records_text(struct arena *arena, struct query *row, const char *column)
{
    const char *text = query_text(row, column);
    return *text ? arena_text(arena, text) : "";
}

int records_compare_id(const void *id, const void *record)
{
    int64_t a = *(const int64_t *)id, b = *(const int64_t *)record;
    return (a > b) - (a < b);
}

struct upload_record *records_upload(const struct records *records, int64_t id)
{
    if (!records->upload_count)
        return NULL;
    return bsearch(&id, records->uploads, records->upload_count, sizeof *records->uploads,
                   records_compare_id);
}

static void read_roster_rows(struct store *store, struct arena *arena, int64_t id,
                             struct roster_record *roster)
{
    SCOPED_QUERY struct query *row = store_query(store, "read_roster_rows", BIND("roster_id", id));
    while (query_next(row))
        *ARENA_ADD(arena, roster->entries, roster->count) = (struct roster_entry){
            .id = records_text(arena, row, "student_id"),
            .name = records_text(arena, row, "name"),
            .login = records_text(arena, row, "login"),
            .email = records_text(arena, row, "email"),
            .alias = records_text(arena, row, "alias"),
            .url = "",
            .branch = "",
            .platform = records_text(arena, row, "platform"),
            .platform_id = records_text(arena, row, "platform_id"),
            .team = records_text(arena, row, "team"),
            .has_time = !query_is_null(row, "submitted_at"),
            .time = query_int(row, "submitted_at"),
            .line = (int)query_int(row, "line"),
        };
}

/* What a platform says is a record of events, which neither undoes anything nor is undone. */
static bool is_typed(const struct roster_record *roster)
{
    return !roster->count || !*roster->entries[0].platform;
}

static size_t first_loaded(const struct roster_record *rosters, size_t index)
{
    size_t first = 0;
    while (!text_equal(rosters[first].digest, rosters[index].digest))
        first++;
    return first;
}

/* To load a roster again is to go back to when it was first loaded, even if it was undone since. */
static void undo_rosters(struct roster_record *rosters, size_t count)
{
    for (size_t i = count, back_to = count; i-- > 0;) {
        if (is_typed(&rosters[i]) && i > back_to)
            rosters[i].is_undone = true;
        else if (is_typed(&rosters[i]))
            back_to = first_loaded(rosters, i);
    }
}

void records_read_rosters(struct store *store, struct arena *arena, struct records *records)
{
    SCOPED_QUERY struct query *row = store_query(store, "read_rosters");
    while (query_next(row)) {
        struct roster_record *roster = ARENA_ADD(arena, records->rosters, records->roster_count);
        roster->arrival = query_int(row, "arrival");
        roster->digest = records_text(arena, row, "digest");
        roster->zone = records_text(arena, row, "zone");
        roster->has_teams = query_int(row, "has_teams");
        read_roster_rows(store, arena, query_int(row, "id"), roster);
    }
    undo_rosters(records->rosters, records->roster_count);
}

static struct upload_name read_name(struct arena *arena, struct query *row)
{
    return (struct upload_name){
        .file_name = records_text(arena, row, "file_name"),
        .origin = records_text(arena, row, "origin"),
        .platform = records_text(arena, row, "platform"),
        .sender = records_text(arena, row, "sender"),
        .sender_name = records_text(arena, row, "sender_name"),
    };
}

static void read_uploads(struct store *store, struct arena *arena, struct records *records)
{
    SCOPED_QUERY struct query *row = store_query(store, "read_submissions");
    while (query_next(row))
        *ARENA_ADD(arena, records->uploads, records->upload_count) = (struct upload_record){
            .id = query_int(row, "id"),
            .patch_of = query_int(row, "patch_of"),
            .arrival = query_int(row, "arrival"),
            .seen_ns = query_int(row, "seen_ns"),
            .format = name_format(query_text(row, "file_name")),
            .first_origin = records_text(arena, row, "origin"),
            .is_void = query_int(row, "is_void"),
            .upload.name = read_name(arena, row),
            .upload.sha256 = records_text(arena, row, "sha256"),
            .upload.trouble = records_text(arena, row, "trouble"),
            .upload.commit = records_text(arena, row, "commit_id"),
            .upload.serial = query_int(row, "serial"),
            .upload.dropped_ns = query_int(row, "dropped_ns"),
            .upload.has_time = !query_is_null(row, "submitted_at"),
            .upload.time = query_int(row, "submitted_at"),
            .upload.marked_late = query_int(row, "marked_late"),
            .upload.is_document = query_int(row, "is_document"),
            .upload.is_typed = query_int(row, "is_typed"),
            .upload.has_report = query_int(row, "has_report"),
        };
    SCOPED_QUERY struct query *rename = store_query(store, "read_renames");
    while (query_next(rename)) {
        struct upload_record *record = records_upload(records, query_int(rename, "submission_id"));
        if (!record)
            continue;
        *ARENA_ADD(arena, record->renames, record->rename_count) =
            (struct rename_record){query_int(rename, "decision_id"), record->upload.name.sender};
        record->upload.name = read_name(arena, rename);
        record->renamed_ns = query_int(rename, "file_ns");
    }
}

static struct mention read_mention(struct arena *arena, struct query *row)
{
    return (struct mention){
        .id = records_text(arena, row, "student_id"),
        .platform = records_text(arena, row, "platform"),
        .platform_id = records_text(arena, row, "platform_id"),
        .on_roster = query_int(row, "on_roster"),
        .own_upload_id = query_int(row, "own_upload_id"),
        .last_decision = query_int(row, "last_decision"),
    };
}

static void read_decisions(struct store *store, struct arena *arena, struct records *records)
{
    SCOPED_QUERY struct query *row = store_query(store, "read_decisions");
    while (query_next(row))
        *ARENA_ADD(arena, records->decisions, records->decision_count) = (struct decision_record){
            .id = query_int(row, "id"),
            .student = read_mention(arena, row),
            .is_undone = query_int(row, "is_undone"),
            .decision.action = action_named(query_text(row, "action")),
            .decision.submission_id = query_int(row, "submission_id"),
            .decision.raise_id = query_int(row, "raise_id"),
            .decision.problem = records_text(arena, row, "problem"),
            .decision.subject = records_text(arena, row, "subject"),
            .decision.severity = severity_named(query_text(row, "severity")),
            .decision.detail = records_text(arena, row, "detail"),
            .decision.amount = {query_real(row, "amount"), unit_named(query_text(row, "unit"))},
            .decision.moment = query_int(row, "moment"),
            .decision.comment = records_text(arena, row, "reason"),
            .decision.items = records_text(arena, row, "items"),
            .decision.by_items = query_int(row, "by_items"),
        };
}

static void apply_to_upload(const struct records *records, const struct decision_record *record)
{
    struct upload_record *upload = records_upload(records, record->decision.submission_id);
    enum decision_action action = record->decision.action;
    if (!upload || record->is_undone)
        return;
    if (action == DECISION_WITHDRAW || action == DECISION_RESTORE)
        upload->withdrawal = action == DECISION_WITHDRAW ? record : NULL;
    else if (action == DECISION_ASSIGN)
        upload->move = record;
    else if (action == DECISION_RECEIVED)
        upload->received = record;
    else if (action == DECISION_UNPATCH)
        upload->is_unpatched = true;
}

static bool have_one_sender(const struct upload_record *a, const struct upload_record *b)
{
    return text_equal(a->upload.name.platform, b->upload.name.platform) &&
           text_equal(a->upload.name.sender, b->upload.name.sender);
}

/* A report goes along with moved work that it came with, or once its sender has no other. */
static void move_reports_along(const struct records *records, const struct upload_record *moved)
{
    struct upload_record *end = records->uploads + records->upload_count;
    bool has_other = false;
    for (const struct upload_record *other = records->uploads; other < end; other++)
        has_other |= !other->upload.is_document && !other->move && have_one_sender(other, moved);
    for (struct upload_record *other = records->uploads; other < end; other++)
        if (other->upload.is_document && !other->move && have_one_sender(other, moved) &&
            (!has_other || other->arrival == moved->arrival))
            other->move = moved->move;
}

void records_read(struct store *store, struct arena *arena, struct records *records)
{
    records_read_rosters(store, arena, records);
    read_uploads(store, arena, records);
    read_decisions(store, arena, records);
    for (size_t i = 0; i < records->decision_count; i++)
        apply_to_upload(records, &records->decisions[i]);
    for (size_t i = 0; i < records->upload_count; i++)
        if (records->uploads[i].move && !records->uploads[i].upload.is_document)
            move_reports_along(records, &records->uploads[i]);
    SCOPED_QUERY struct query *row = store_query(store, "read_pseudonyms");
    while (query_next(row))
        *ARENA_ADD(arena, records->pseudonyms, records->pseudonym_count) =
            (struct pseudonym_record){records_text(arena, row, "pseudonym"),
                                      read_mention(arena, row)};
    records->unread_arrival = store_exec(store, "unseen_work_arrival", BIND("is_unread", 1));
    records->skipped_arrival = store_exec(store, "unseen_work_arrival", BIND("is_unread", 0));
}
