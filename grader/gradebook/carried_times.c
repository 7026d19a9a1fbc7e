#include "gradebook/carried_times.h"

static bool has_time(const struct entrant *entrant, size_t before, int64_t time)
{
    for (size_t i = 0; i < before; i++)
        if (entrant->times[i].time == time)
            return true;
    return false;
}

/* Of the different times. */
static size_t count_times(const struct entrant *entrant)
{
    size_t count = 0;
    for (size_t i = 0; i < entrant->time_count; i++)
        count += !has_time(entrant, i, entrant->times[i].time);
    return count;
}

static void remove_time(struct entrant *entrant, int64_t time)
{
    size_t kept = 0;
    for (size_t i = 0; i < entrant->time_count; i++)
        if (entrant->times[i].time != time)
            entrant->times[kept++] = entrant->times[i];
    entrant->time_count = kept;
}

/* An entrant's only time may well be that of other work, if that had come by then. */
static bool gives_up(const struct entrant *entrant, int64_t time,
                     const struct upload_record *upload)
{
    bool had_other_work = false;
    for (size_t i = 0; i < entrant->upload_count; i++)
        had_other_work |= entrant->uploads[i]->arrival <= upload->arrival;
    return has_time(entrant, entrant->time_count, time) &&
           (!had_other_work || count_times(entrant) > 1);
}

void carried_times_pass_on(struct people *people, const struct decision_record *handover,
                           struct entrant *receiver)
{
    const struct student *former = people_find(people, &handover->student);
    struct entrant *giver = former ? former->entrant : NULL;
    int64_t time = handover->decision.moment;
    const struct upload_record *upload =
        records_upload(people->records, handover->decision.submission_id);
    /* The row of an id that has since been corrected is nobody's. */
    if (giver == receiver && !people_named(people, handover->student.id))
        giver = NULL;
    if (giver == receiver || (giver && !gives_up(giver, time, upload)))
        return;
    if (giver)
        remove_time(giver, time);
    remove_time(receiver, time);
    *ARENA_ADD(people->arena, receiver->handovers, receiver->handover_count) = handover;
}

/* 0 if it has brought none. */
static int64_t carried_time(const struct entrant *entrant, const struct dated_upload *upload)
{
    for (size_t i = entrant->handover_count; i-- > 0;)
        if (entrant->handovers[i]->decision.submission_id == upload->record->id)
            return entrant->handovers[i]->decision.moment;
    return 0;
}

size_t carried_times_apply(const struct entrant *entrant, struct dated_upload *uploads,
                           size_t count)
{
    size_t own = 0;
    for (size_t i = 0; i < count; i++)
        own += !carried_time(entrant, &uploads[i]);
    if (count_times(entrant) > own)
        return count;
    for (size_t i = 0, front = 0; i < count; i++) {
        struct dated_upload upload = uploads[i];
        int64_t time = carried_time(entrant, &upload);
        if (!time) {
            uploads[i] = uploads[front];
            uploads[front++] = upload;
        } else if (!upload.has_time) {
            uploads[i] = (struct dated_upload){upload.record, true, time, .time_source = "roster"};
        }
    }
    return own;
}
