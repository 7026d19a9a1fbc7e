#include "gradebook/time_senders.h"

#include "base/id.h"

/* A team as one roster had it. */
struct past_team {
    const char *name;
    const struct student *first; /* the member whose own upload came first, or NULL */
};

static bool is_groups_folder(const struct people *people, const struct upload_record *upload)
{
    return upload && !upload->move && text_equal(upload->upload.name.platform, "moodle") &&
           people_team(people, upload->upload.name.sender_name);
}

/* The first that names the student and not their Moodle group, or NULL. */
static const struct upload_record *own_upload(const struct people *people,
                                              const struct student *student)
{
    const struct upload_record *upload =
        student ? records_upload(people->records, student->own_upload_id) : NULL;
    return is_groups_folder(people, upload) ? NULL : upload;
}

/* Notes each row's team under the key of its id. */
static void note_teams(const struct people *people, const struct roster_record *roster,
                       struct map *team_of)
{
    struct map teams = {.arena = people->arena};
    for (size_t i = 0; i < roster->count; i++) {
        const struct roster_entry *row = &roster->entries[i];
        SCOPED_FREE char *key = id_team_key(row->team), *id = directory_id_key(row->id);
        struct past_team *team = map_get(&teams, key);
        if (!team && *row->team)
            map_set(&teams, key, team = ARENA_NEW(people->arena, struct past_team, 1));
        map_set(team_of, id, team);
        if (!team)
            continue;
        team->name = row->team;
        const struct student *student = people_in_row(people, row);
        if (own_upload(people, student) &&
            (!team->first || student->own_upload_id < team->first->own_upload_id))
            team->first = student;
    }
}

static bool had_uploaded(const struct people *people, const struct student *student,
                         const struct roster_record *roster)
{
    const struct upload_record *upload = own_upload(people, student);
    return upload && upload->arrival <= roster->arrival;
}

/* The student who stands for the work that the time on this one's row is about, or NULL. */
static const struct student *speaks_for(const struct people *people, const struct student *student,
                                        const struct past_team *team,
                                        const struct roster_record *roster)
{
    if (!team || had_uploaded(people, student, roster))
        return student;
    /* What they have handed in since may be for another team. */
    if (own_upload(people, student) &&
        (!had_uploaded(people, team->first, roster) || team->first->entrant == student->entrant))
        return student;
    if (team->first)
        return team->first;
    const struct students *group = people_team(people, team->name);
    bool has_folder =
        group &&
        is_groups_folder(people, records_upload(people->records, group->items[0]->own_upload_id));
    return has_folder ? group->items[0] : student;
}

/* Of one roster's times for the same work, the sender's own holds, and then the latest. */
static void add_time(struct arena *arena, struct entrant *entrant, struct roster_time time)
{
    struct roster_time *rival = NULL;
    for (size_t i = entrant->time_count; i-- > 0 && entrant->times[i].roster == time.roster;)
        if (!time.is_senders || !entrant->times[i].is_senders ||
            entrant->times[i].sender == time.sender)
            rival = &entrant->times[i];
    if (!rival)
        *ARENA_ADD(arena, entrant->times, entrant->time_count) = time;
    else if (time.is_senders == rival->is_senders ? time.time > rival->time : time.is_senders)
        *rival = time;
}

static void hand_out_row(struct people *people, const struct roster_record *roster,
                         const struct roster_entry *row, const struct map *team_of)
{
    SCOPED_FREE char *id = directory_id_key(row->id);
    const struct student *student = people_in_row(people, row);
    const struct student *author = speaks_for(people, student, map_get(team_of, id), roster);
    const struct upload_record *upload = own_upload(people, author);
    if (author)
        add_time(people->arena, author->entrant,
                 (struct roster_time){
                     .time = row->time,
                     .roster = roster,
                     .sender = upload ? people_sender(people, upload) : NULL,
                     .is_senders = upload && author == student,
                     .is_moodles = text_equal(row->platform, "moodle"),
                 });
}

/* That of the newest roster with times, or NULL. Times that were read in another were misread. */
static const char *zone_of_times(const struct records *records)
{
    for (size_t i = records->roster_count; i-- > 0;)
        for (size_t j = 0; j < records->rosters[i].count; j++)
            if (records->rosters[i].entries[j].has_time)
                return records->rosters[i].zone;
    return NULL;
}

void time_senders_hand_out(struct people *people)
{
    const struct records *records = people->records;
    const char *zone = zone_of_times(records);
    struct map team_of = {.arena = people->arena};
    for (size_t i = 0; zone && i < records->roster_count; i++) {
        const struct roster_record *roster = &records->rosters[i];
        if (roster->is_undone)
            continue;
        if (roster->has_teams)
            note_teams(people, roster, &team_of);
        for (size_t j = 0; text_equal(roster->zone, zone) && j < roster->count; j++)
            if (roster->entries[j].has_time)
                hand_out_row(people, roster, &roster->entries[j], &team_of);
    }
}
