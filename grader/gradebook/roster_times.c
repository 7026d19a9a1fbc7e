#include "gradebook/roster_times.h"

#include "base/moment.h"

/* The last of the uploads that came with the roster or next after it, or else the last of all. */
static size_t upload_for(const struct dated_upload *uploads, size_t count,
                         const struct roster_time *time)
{
    size_t at = 0;
    while (at + 1 < count && (uploads[at].record->arrival < time->roster->arrival ||
                              uploads[at + 1].record->arrival == uploads[at].record->arrival))
        at++;
    return at;
}

/* Moodle's word on an upload that came with it. */
static bool is_proven(const struct dated_upload *uploads, size_t count,
                      const struct roster_time *time)
{
    return time->is_moodles &&
           uploads[upload_for(uploads, count, time)].record->arrival == time->roster->arrival;
}

/* Moodle's word on a document that came with it, when no new work did. */
static bool is_a_documents(const struct entrant *entrant, const struct dated_upload *uploads,
                           size_t count, const struct roster_time *time)
{
    for (size_t i = 0; time->is_moodles && i < entrant->document_count; i++)
        if (entrant->documents[i]->arrival == time->roster->arrival)
            return !is_proven(uploads, count, time);
    return false;
}

/* Leaves the times that stand. A time corrects any later one before it, unless both are of uploads
 * that have come, as when an old download is read after a newer one. */
static size_t sift_times(const struct entrant *entrant, const struct student *sender,
                         const struct dated_upload *uploads, size_t count, struct roster_time *kept)
{
    size_t kept_count = 0;
    for (size_t at = 0; at < entrant->time_count; at++) {
        const struct roster_time *time = &entrant->times[at];
        if ((sender && time->sender != sender) ||
            (kept_count && is_a_documents(entrant, uploads, count, time)))
            continue;
        bool is_known = false;
        for (size_t i = 0; i < kept_count; i++)
            is_known |= kept[i].time == time->time;
        bool has_upload = is_known || is_proven(uploads, count, time);
        while (kept_count && kept[kept_count - 1].time > time->time &&
               !(has_upload && is_proven(uploads, count, &kept[kept_count - 1])))
            kept_count--;
        if (!is_known)
            kept[kept_count++] = *time;
    }
    return kept_count;
}

/* Whether the newest time is Moodle's, of an upload that has not come: the latest that has is the
 * one before's, which has no earlier upload to move to. */
static bool is_ahead(const struct dated_upload *uploads, size_t count,
                     const struct roster_time *times, size_t time_count)
{
    const struct roster_time *newest = &times[time_count - 1];
    if (time_count < 2 || !newest->is_moodles ||
        uploads[count - 1].record->arrival >= newest->roster->arrival ||
        upload_for(uploads, count, newest - 1) < count - 1)
        return false;
    size_t end = count;
    for (size_t i = time_count; i--;) {
        size_t at = upload_for(uploads, count, &times[i]);
        if (!end || (at >= end && is_proven(uploads, count, &times[i])))
            return true;
        end = at < end ? at : end - 1;
    }
    return false;
}

/* Whether one of the times came with that very upload. */
static bool has_own_time(const struct dated_upload *uploads, size_t count, size_t upload,
                         const struct roster_time *times, size_t time_count)
{
    for (size_t i = 0; i < time_count; i++)
        if (is_proven(uploads, count, &times[i]) && upload_for(uploads, count, &times[i]) == upload)
            return true;
    return false;
}

/* Each time goes to one upload, the newest first. So it makes no difference whether a worksheet is
 * loaded before its download, with it or after it. NULL for the sender means all. */
static void deal_times(struct people *people, struct entrant *entrant, const struct student *sender,
                       struct dated_upload *uploads, size_t count)
{
    SCOPED_FREE struct roster_time *times = xcalloc(entrant->time_count, sizeof *times);
    size_t left = sift_times(entrant, sender, uploads, count, times);
    const char *id = entrant->students.items[0]->facts.id;
    const struct upload_record *latest = uploads[count - 1].record;
    for (; left && is_ahead(uploads, count, times, left); left--) {
        SCOPED_FREE char *when = moment_text(times[left - 1].time, times[left - 1].roster->zone);
        people_note(people, "newer", id,
                    "the worksheet tells of an upload at %s, which has not come; if it is %s, say "
                    "so with `cugrade received`",
                    when, latest->upload.name.origin);
        entrant->has_unseen_upload = true;
    }
    const struct roster_time *newest = left ? &times[left - 1] : NULL;
    for (size_t end = count; left && end; left--) {
        size_t at = upload_for(uploads, count, &times[left - 1]);
        /* It tells of an upload that was replaced before any download had it. */
        if (at >= end && times[left - 1].is_moodles &&
            has_own_time(uploads, count, end - 1, times, left - 1))
            continue;
        end = at < end ? at : end - 1;
        if (!uploads[end].has_time)
            uploads[end] = (struct dated_upload){uploads[end].record, true, times[left - 1].time,
                                                 .time_source = "roster"};
    }
    if (newest && !uploads[count - 1].has_time)
        people_note(people, "time", id,
                    "the roster's time belongs to an earlier attempt, so %s has none",
                    latest->upload.name.origin);
    else if (newest && count > 1 && latest->arrival > newest->roster->arrival &&
             !uploads[count - 2].has_time)
        people_note(people, "time", id,
                    "the roster's time was loaded before %s came, and is taken to be its; if it is "
                    "an earlier attempt's, load a newer roster",
                    latest->upload.name.origin);
}

/* Whether some roster gives two members who have both handed in a time each. Otherwise a time is
 * the team's, on whichever row it stands. */
static bool are_personal(const struct entrant *entrant)
{
    for (size_t i = 1; i < entrant->time_count; i++)
        if (entrant->times[i].roster == entrant->times[i - 1].roster &&
            entrant->times[i].time != entrant->times[i - 1].time)
            return true;
    return false;
}

void roster_times_apply(struct people *people, struct entrant *entrant,
                        struct dated_upload *uploads, size_t count)
{
    if (!are_personal(entrant)) {
        deal_times(people, entrant, NULL, uploads, count);
        return;
    }
    SCOPED_FREE struct dated_upload *own = xcalloc(count, sizeof *own);
    for (size_t i = 0; i < entrant->students.count; i++) {
        const struct student *member = entrant->students.items[i];
        size_t own_count = 0;
        for (size_t j = 0; j < count; j++)
            if (people_sender(people, uploads[j].record) == member)
                own[own_count++] = uploads[j];
        if (own_count)
            deal_times(people, entrant, member, own, own_count);
        for (size_t j = count; own_count && j-- > 0;)
            if (uploads[j].record == own[own_count - 1].record)
                uploads[j] = own[--own_count];
    }
}
