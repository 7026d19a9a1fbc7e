#include "gradebook/arrivals.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/fingerprint.h"
#include "gradebook/differences.h"

enum { MOST_NAMED = 8 };

static char *roster_digest(const struct roster *roster, const char *zone)
{
    uint64_t digest = fingerprint_text(FINGERPRINT_START + roster->has_teams, zone);
    for (size_t i = 0; i < roster->count; i++) {
        const struct roster_entry *row = &roster->entries[i];
        const char *cells[] = {row->id, row->name, row->login, row->platform_id, row->team};
        for (size_t j = 0; j < COUNT(cells); j++)
            digest = fingerprint_text(digest, cells[j]);
        digest = fingerprint_bytes(digest, &row->time, sizeof row->time);
        /* Left out where they say nothing more, so that such a roster is still the stored one. */
        if (*row->alias || (*row->email && !text_equal(row->email, row->login)))
            digest = fingerprint_text(fingerprint_text(digest, row->email), row->alias);
    }
    return xasprintf("%016" PRIx64, digest);
}

static void record_roster(struct store *store, const struct roster *roster, const char *zone,
                          int64_t arrival)
{
    SCOPED_FREE char *digest = roster_digest(roster, zone);
    if (store_exec(store, "roster_is_current", BIND("digest", digest)))
        return;
    int64_t id = store_exec(store, "add_roster", BIND("arrival", arrival), BIND("digest", digest),
                            BIND("zone", zone), BIND("has_teams", roster->has_teams));
    for (size_t i = 0; i < roster->count; i++) {
        const struct roster_entry *row = &roster->entries[i];
        store_exec(store, "add_roster_row", BIND("roster_id", id), BIND("line", row->line),
                   BIND("student_id", row->id), BIND("name", row->name), BIND("login", row->login),
                   BIND("platform", row->platform), BIND("platform_id", row->platform_id),
                   BIND("team", row->team), BIND("email", row->email), BIND("alias", row->alias),
                   BIND("submitted_at", row->has_time ? (double)row->time : NAN));
    }
}

/* The ids of every roster so far help to tell a student's file from a stray one. */
static int scan(const struct gradebook *gradebook, const struct arrival *arrival,
                const struct roster *roster, struct scan_result *found, struct error *err)
{
    SCOPED_ARENA struct arena arena = {0};
    struct records records = {0};
    struct directory directory = directory_in(&arena);
    records_read_rosters(gradebook->results->store, &arena, &records);
    for (size_t i = 0; i < roster->count; i++)
        directory_add(&directory, &roster->entries[i]);
    for (size_t i = records.roster_count; i--;)
        for (size_t j = 0; j < records.rosters[i].count; j++)
            directory_add(&directory, &records.rosters[i].entries[j]);
    struct intake intake = {gradebook->results, gradebook->course, gradebook->assignment,
                            arrival->jail};
    return intake_scan(&intake, &directory, arrival->submissions, found, err);
}

/* With a reason, each such loss becomes a decision that names its student. */
static int guard_release(struct store *store, const struct actor *actor, int64_t arrival,
                         int64_t last_decision, struct error *err)
{
    SCOPED_LIST struct list ids = {0}, losses = {0};
    SCOPED_QUERY struct query *row = store_query(store, "released_losses", BIND("arrival", arrival),
                                                 BIND("last_decision", last_decision));
    while (query_next(row)) {
        list_add(&ids, query_text(row, "student_id"));
        if (losses.count <= MOST_NAMED)
            list_add(&losses, losses.count < MOST_NAMED ? query_text(row, "loss") : "...");
    }
    if (ids.count && !actor->reason) {
        SCOPED_FREE char *text = list_join(&losses, ", ");
        return error_set(err,
                         "nothing was taken in, since it would lower %zu released grade%s: %s\n"
                         "If that is right, say why: `cugrade roster FILE --reason TEXT`, or "
                         "`cugrade intake SUBMISSIONS --reason TEXT`",
                         ids.count, text_plural(ids.count), text);
    }
    for (size_t i = 0; i < ids.count; i++)
        decision_record(store, actor, ids.items[i], &(struct decision){.action = DECISION_ROSTER});
    return (int)ids.count;
}

/* A roster may change a student's id and their grade at once. */
static int follow_ids(const struct gradebook *gradebook, const struct people *then,
                      int64_t last_decision, struct error *err)
{
    SCOPED_SCORED_CLASS struct scored_class now = {0};
    if (gradebook_score(gradebook, &now, err))
        return -1;
    for (size_t i = 0; i < then->students.count; i++) {
        const struct student *was = then->students.items[i];
        const struct student *is = people_find(
            &now.people, &(struct mention){was->facts.id, was->platform, was->platform_id,
                                           was->on_roster, was->own_upload_id, last_decision});
        if (is && !text_equal(was->facts.id, is->facts.id))
            store_exec(gradebook->results->store, "differences_follow_id",
                       BIND("was", was->facts.id), BIND("now", is->facts.id));
    }
    return 0;
}

/* A change that is waiting, as of the policy, must not be taken for the arrival's doing. */
static int catch_up(const struct gradebook *gradebook, struct buffer *report, struct error *err)
{
    differences_start(gradebook->results->store);
    if (gradebook_update(gradebook, err))
        return -1;
    SCOPED_BUFFER struct buffer changes = {0};
    if (differences_describe(gradebook->results->store, &changes))
        buffer_printf(report, "Since the released grades were last worked out:\n%s\n",
                      buffer_text(&changes));
    return 0;
}

static int record(const struct gradebook *gradebook, const struct arrival *arrival,
                  const struct roster *roster, const struct scan_result *found,
                  struct buffer *report, struct error *err)
{
    struct store *store = gradebook->results->store;
    bool is_released = store_exec(store, "is_released");
    bool follows_ids = is_released && arrival->roster;
    SCOPED_SCORED_CLASS struct scored_class then = {0};
    if ((is_released && catch_up(gradebook, report, err)) ||
        (follows_ids && gradebook_score(gradebook, &then, err)))
        return -1;
    differences_start(store);
    int64_t number = store_exec(store, "next_arrival");
    int64_t last_decision = store_exec(store, "last_decision");
    if (arrival->roster)
        record_roster(store, roster, policy_zone(&gradebook->assignment->config), number);
    if ((arrival->submissions &&
         sightings_record(gradebook, &arrival->actor, found, number, err)) ||
        gradebook_update(gradebook, err) ||
        (follows_ids && follow_ids(gradebook, &then.people, last_decision, err)))
        return -1;
    int losses =
        is_released ? guard_release(store, &arrival->actor, number, last_decision, err) : 0;
    return losses > 0 ? gradebook_update(gradebook, err) : losses;
}

int arrivals_take(const struct gradebook *gradebook, const struct arrival *arrival,
                  struct error *err)
{
    struct store *store = gradebook->results->store;
    SCOPED_ROSTER struct roster roster = {0};
    SCOPED_SCAN_RESULT struct scan_result found = {0};
    if ((arrival->roster && roster_read(&roster, arrival->roster, &arrival->roster_options,
                                        gradebook->assignment, err)) ||
        (arrival->submissions && scan(gradebook, arrival, &roster, &found, err)))
        return -1;
    SCOPED_BUFFER struct buffer report = {0};
    store_begin(store);
    if (store_finish(store, record(gradebook, arrival, &roster, &found, &report, err), err))
        return -1;
    fputs(buffer_text(&report), stdout);
    return 0;
}
