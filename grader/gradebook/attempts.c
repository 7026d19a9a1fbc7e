/* attempts_list: when each of an entrant's uploads came in, and so in which order. */
#include "gradebook/entrants.h"

#include "gradebook/carried_times.h"
#include "intake/names.h"

static int compare_keys(const int64_t *a, const int64_t *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

static int by_arrival(const void *first, const void *second)
{
    const struct upload_record *a = ((const struct dated_upload *)first)->record;
    const struct upload_record *b = ((const struct dated_upload *)second)->record;
    return compare_keys((int64_t[]){a->arrival, a->upload.serial, a->upload.dropped_ns, a->id},
                        (int64_t[]){b->arrival, b->upload.serial, b->upload.dropped_ns, b->id}, 4);
}

static int by_place(const void *first, const void *second)
{
    const struct dated_upload *a = first, *b = second;
    int order = compare_keys(a->keys, b->keys, COUNT(a->keys));
    return order ? order : by_arrival(a, b);
}

/* By time, then by the platform's serial number, then by arrival. An upload that lacks a time or a
 * number is placed as if it had the highest of those that arrived before it. */
static void put_in_order(struct dated_upload *uploads, size_t count)
{
    int64_t highest[2] = {0};
    for (struct dated_upload *upload = uploads; upload < uploads + count; upload++) {
        int64_t own[2] = {upload->has_time ? upload->time : 0, upload->record->upload.serial};
        for (size_t i = 0; i < COUNT(own); i++) {
            highest[i] = own[i] > highest[i] ? own[i] : highest[i];
            upload->keys[i] = own[i] ? own[i] : highest[i];
        }
    }
    qsort(uploads, count, sizeof *uploads, by_place);
}

static struct dated_upload date_upload(const struct upload_record *record)
{
    if (record->received)
        return (struct dated_upload){record, true, record->received->decision.moment,
                                     .time_source = "staff"};
    return (struct dated_upload){record, record->upload.has_time, record->upload.time,
                                 .time_source = record->upload.has_time ? "platform" : ""};
}

static int by_run_id(const void *a, const void *b)
{
    return records_compare_id(*(const struct run_facts *const *)a,
                              *(const struct run_facts *const *)b);
}

static void add_runs(struct arena *arena, const struct upload_record *const *records, size_t count,
                     const struct upload_record *like, const char *sender_id, struct run_list *runs)
{
    for (size_t i = 0; i < count; i++) {
        const struct upload_record *record = records[i];
        if (!text_equal(record->upload.sha256, like->upload.sha256) ||
            !text_equal(record->format, like->format))
            continue;
        for (size_t j = 0; j < record->runs.count; j++) {
            const struct run_facts *run = record->runs.items[j];
            if (!*run->judged_for || text_equal(run->judged_for, sender_id))
                *ARENA_ADD(arena, runs->items, runs->count) = run;
        }
    }
}

/* The same bytes handed in again have the runs that they had. */
static struct run_list runs_of(struct arena *arena, const struct entrant *entrant,
                               const struct upload_record *record, const char *sender_id)
{
    struct run_list runs = {0};
    add_runs(arena, entrant->uploads, entrant->upload_count, record, sender_id, &runs);
    add_runs(arena, entrant->patches, entrant->patch_count, record, sender_id, &runs);
    if (runs.count > 1)
        qsort(runs.items, runs.count, sizeof(struct run_facts *), by_run_id);
    return runs;
}

/* The newest patched copy of these bytes, or else the upload itself. */
static const struct upload_record *copy_to_judge(const struct people *people,
                                                 const struct entrant *entrant,
                                                 const struct upload_record *upload)
{
    const struct upload_record *copy = upload;
    for (size_t i = 0; i < entrant->patch_count; i++) {
        const struct upload_record *patch = entrant->patches[i];
        const char *sha256 = records_upload(people->records, patch->patch_of)->upload.sha256;
        if (!patch->is_unpatched && (patch->patch_of == upload->id ||
                                     (*sha256 && text_equal(sha256, upload->upload.sha256))))
            copy = patch;
    }
    return copy;
}

static void add_attempt(struct people *people, const struct entrant *entrant,
                        const struct dated_upload *dated)
{
    const struct upload_record *upload = dated->record;
    const struct upload_record *copy = copy_to_judge(people, entrant, upload);
    const char *sender_id = people_sender(people, upload)->facts.id;
    struct entrant_facts *facts = entrant->facts;
    struct attempt_facts *attempt = ARENA_ADD(people->arena, facts->attempts, facts->attempt_count);
    *attempt = (struct attempt_facts){
        .number = (int)facts->attempt_count,
        .upload_id = upload->id,
        .upload_sha256 = upload->upload.sha256,
        .sender_id = sender_id,
        .withdrawal = upload->withdrawal ? upload->withdrawal->decision.comment : NULL,
        .has_time = dated->has_time,
        .marked_late = upload->upload.marked_late,
        .submitted_at = dated->time,
        .time_source = dated->time_source,
        .submission_id = copy->id,
        .file_name = copy->upload.name.file_name,
        .sha256 = copy->upload.sha256,
        .trouble = copy->upload.trouble,
        .run_key =
            arena_printf(people->arena, "%s %s %s", copy->upload.sha256, copy->format, sender_id),
        .runs = runs_of(people->arena, entrant, copy, sender_id),
    };
    attempt->upload_runs =
        copy == upload ? attempt->runs : runs_of(people->arena, entrant, upload, sender_id);
}

static void note_document(struct people *people, const struct upload *upload, bool was_fetched)
{
    const char *origin = upload->name.origin;
    if (upload->is_typed && !was_fetched)
        people_note(people, "skipped", origin,
                    *upload->name.platform
                        ? "the student typed a text or a link, and uploaded no file"
                        : "it is a link, and nothing has been fetched from it");
    else if (!upload->is_typed && !upload->has_report)
        people_note(people, "skipped", origin, "%s%s", UPLOAD_IS_NO_CODE,
                    name_is_pdf(upload->name.file_name) ? "; nor is it a whole PDF" : "");
    else if (upload->has_report && upload->marked_late)
        people_note(people, "report", origin, "it is marked late, which by itself costs nothing");
}

/* A document is an attempt only if the entrant has nothing else, so a report never displaces a
 * program or makes it late. What was typed is never one. */
static void set_documents_aside(struct people *people, struct entrant *entrant)
{
    size_t kept = 0;
    bool has_code = false, has_typed = false, was_fetched = false;
    for (size_t i = 0; i < entrant->upload_count; i++) {
        const struct upload_record *record = entrant->uploads[i];
        has_code |= !record->upload.is_document;
        was_fetched |= *record->upload.commit != '\0';
        has_typed |= record->upload.is_typed;
        entrant->facts->has_report |= record->upload.has_report && !record->withdrawal;
    }
    for (size_t i = 0; i < entrant->upload_count; i++) {
        const struct upload *upload = &entrant->uploads[i]->upload;
        if (!upload->is_document || !(has_code || has_typed)) {
            entrant->uploads[kept++] = entrant->uploads[i];
            continue;
        }
        *ARENA_ADD(people->arena, entrant->documents, entrant->document_count) =
            entrant->uploads[i];
        note_document(people, upload, was_fetched);
    }
    entrant->upload_count = kept;
}

/* A link that has been fetched is an attempt, and any other may lead to newer work. */
static void note_later_link(struct people *people, const struct entrant *entrant)
{
    const struct upload_record *latest = entrant->uploads[entrant->upload_count - 1];
    for (size_t i = 0; !*latest->upload.commit && i < entrant->document_count; i++) {
        const struct upload_record *document = entrant->documents[i];
        if (document->upload.is_typed && document->arrival > latest->arrival)
            people_note(people, "newer", entrant->students.items[0]->facts.id,
                        "%s came after their last file, and is not graded",
                        document->upload.name.origin);
    }
}

void attempts_list(struct people *people, struct entrant *entrant)
{
    set_documents_aside(people, entrant);
    size_t count = entrant->upload_count;
    if (!count)
        return;
    SCOPED_FREE struct dated_upload *uploads = xcalloc(count, sizeof *uploads);
    for (size_t i = 0; i < count; i++)
        uploads[i] = date_upload(entrant->uploads[i]);
    qsort(uploads, count, sizeof *uploads, by_arrival);
    size_t undated = carried_times_apply(entrant, uploads, count);
    if (entrant->time_count && undated)
        roster_times_apply(people, entrant, uploads, undated);
    qsort(uploads, count, sizeof *uploads, by_arrival);
    put_in_order(uploads, count);
    for (size_t i = 0; i < count; i++)
        entrant->uploads[i] = uploads[i].record;
    for (size_t i = 0; i < count; i++)
        add_attempt(people, entrant, &uploads[i]);
    note_later_link(people, entrant);
}
