/* people_enrol: the class and its teams, as the rosters have them. */
#include "gradebook/people.h"

#include <string.h>

#include "base/id.h"

static const struct students *find_team(const struct map *teams, const char *name)
{
    SCOPED_FREE char *key = id_team_key(name);
    return map_get(teams, key);
}

const struct students *people_team(const struct people *people, const char *name)
{
    const struct students *team = find_team(&people->teams, name);
    return team ? team : find_team(&people->former_teams, name);
}

/* Returns the team. */
static const struct students *add_member(struct map *teams, const char *name,
                                         struct student *student)
{
    SCOPED_FREE char *key = id_team_key(name);
    struct students *team = map_get(teams, key);
    if (!team)
        map_set(teams, key, team = ARENA_NEW(teams->arena, struct students, 1));
    *ARENA_ADD(teams->arena, team->items, team->count) = student;
    return team;
}

static void join_team(struct people *people, struct student *student, const char *name)
{
    bool was_said = student->team_is_said;
    student->team_is_said = true;
    if (!*name || was_said)
        return;
    student->roster_team = name;
    student->roster_team = add_member(&people->teams, name, student)->items[0]->roster_team;
}

static bool has_row(const struct roster_record *roster, const struct roster_entry *row)
{
    return row >= roster->entries && row < roster->entries + roster->count;
}

static bool has_key(const char *team, const char *key)
{
    SCOPED_FREE char *own = id_team_key(team);
    return text_equal(own, key);
}

static bool is_used_after(const struct people *people, const struct roster_record *roster,
                          const char *key)
{
    while (++roster < people->records->rosters + people->records->roster_count)
        for (size_t i = 0; !roster->is_undone && i < roster->count; i++)
            if (has_key(roster->entries[i].team, key))
                return true;
    return false;
}

static const char *team_of_dropped(const struct people *people, const struct roster_entry *row);

/* The team that the row's student is in today; NULL if they were dropped after that very roster. */
static const char *team_of_mate(const struct people *people, const struct roster_record *roster,
                                const struct roster_entry *row)
{
    const struct student *mate = people_in_row(people, row);
    if (mate && mate->on_roster)
        return mate->roster_team;
    const struct roster_entry *last = directory_by_id(&people->formerly_teamed, row->id);
    return last && !has_row(roster, last) ? team_of_dropped(people, last) : NULL;
}

/* Whether today's team has somebody whom the roster had in another than the one with that key. */
static bool has_outsider(const struct people *people, const char *team,
                         const struct roster_record *roster, const char *key)
{
    for (const struct roster_entry *row = roster->entries; has_row(roster, row); row++) {
        const struct student *student =
            *row->team && !has_key(row->team, key) ? people_in_row(people, row) : NULL;
        if (student && student->on_roster && text_equal(student->roster_team, team))
            return true;
    }
    return false;
}

/* It goes by their mates, since the team's name may have changed or gone to others. */
static const char *team_of_dropped(const struct people *people, const struct roster_entry *row)
{
    if (!*row->team)
        return "";
    const struct roster_record *roster = people->records->rosters;
    while (!has_row(roster, row))
        roster++;
    SCOPED_FREE char *key = id_team_key(row->team);
    const char *common = NULL;
    for (const struct roster_entry *mate = roster->entries; has_row(roster, mate); mate++) {
        const char *team = has_key(mate->team, key) ? team_of_mate(people, roster, mate) : NULL;
        if (team && has_key(team, key))
            return team;
        if (team)
            common = !common || text_equal(common, team) ? team : "";
    }
    if (common && *common && !has_outsider(people, common, roster, key))
        return common;
    return is_used_after(people, roster, key)
               ? arena_printf(people->arena, "%s (roster %td)", row->team,
                              roster - people->records->rosters + 1)
               : row->team;
}

void people_keep_team(struct people *people, struct student *student)
{
    const struct roster_entry *row = directory_by_id(&people->formerly_teamed, student->facts.id);
    if (row)
        join_team(people, student, team_of_dropped(people, row));
}

static void enrol(struct people *people, const struct roster_entry *row)
{
    if (!directory_add(&people->roster, row)) {
        people_note(people, "roster", row->id,
                    "is on the roster twice; line %d (%s) is passed over", row->line, row->name);
        return;
    }
    struct student *student = people_add(people, row->id, row->name);
    student->on_roster = student->facts.is_enrolled = true;
    if (*row->platform_id)
        people_bind(people, student, row->platform, row->platform_id);
    if (people->has_teams)
        join_team(people, student, row->team);
}

/* Unless a later roster, which has been recalled already, spelt the id otherwise. */
static void remember(struct directory *directory, const struct roster_record *roster,
                     const struct roster_entry *row)
{
    const struct roster_entry *known = directory_by_id(directory, row->id);
    if (!known || has_row(roster, known))
        directory_add(directory, row);
}

/* A team that has been renamed is still known by its old name. */
static void recall_team_names(struct people *people, const struct roster_record *earlier)
{
    struct map names = {.arena = people->arena};
    for (size_t i = 0; i < earlier->count; i++) {
        const struct roster_entry *row = &earlier->entries[i];
        struct student *student = *row->team ? people_in_row(people, row) : NULL;
        if (student && (find_team(&names, row->team) || !people_team(people, row->team))) {
            add_member(&names, row->team, student);
            add_member(&people->former_teams, row->team, student);
        }
    }
}

/* What the roster does not say, an earlier one may: the platform's numbers, and the teams. */
static void recall(struct people *people, const struct roster_record *earlier)
{
    for (size_t i = 0; i < earlier->count; i++) {
        const struct roster_entry *row = &earlier->entries[i];
        struct student *student = people_in_row(people, row);
        if (!student) {
            remember(&people->former, earlier, row);
            if (earlier->has_teams)
                remember(&people->formerly_teamed, earlier, row);
            continue;
        }
        if (*row->platform_id && !*student->platform &&
            !people_by_number(people, row->platform, row->platform_id))
            people_bind(people, student, row->platform, row->platform_id);
        if (earlier->has_teams)
            join_team(people, student, row->team);
    }
    people->has_teams |= earlier->has_teams;
    recall_team_names(people, earlier);
}

void people_enrol(struct people *people, struct arena *arena, const struct records *records)
{
    *people = (struct people){
        .arena = arena,
        .records = records,
        .roster = directory_in(arena),
        .former = directory_in(arena),
        .formerly_teamed = directory_in(arena),
        .by_id.arena = arena,
        .by_number.arena = arena,
        .teams.arena = arena,
        .former_teams.arena = arena,
    };
    if (!records->roster_count)
        return;
    const struct roster_record *roster = &records->rosters[records->roster_count - 1];
    people->has_teams = roster->has_teams;
    for (size_t i = 0; i < roster->count; i++)
        enrol(people, &roster->entries[i]);
    const struct roster_record *undone_teams = NULL;
    while (roster-- > records->rosters)
        if (!roster->is_undone)
            recall(people, roster);
        else if (roster->has_teams)
            undone_teams = roster;
    if (undone_teams && !people->has_teams)
        people_note(people, NOTE_WARNING, "",
                    "there are no teams, since the roster from before them was loaded again; to "
                    "keep them, grade with the roster that has them");
}
