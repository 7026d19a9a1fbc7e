/* people_enrol: the class and its teams, as the rosters have them. */
#include "gradebook/people.h"

#include <ctype.h>

/* Letter case makes no difference to a team's name, nor what Moodle does to it in a file's name. */
static char *team_key(const char *name)
{
    struct buffer key = {0};
    for (const char *c = name; *c; c++)
        if (!isascii(*c) || isalnum((unsigned char)*c) || *c == '-' || *c == '.' || *c == '+')
            buffer_add(&key, &(char){isascii(*c) ? (char)tolower(*c) : *c}, 1);
    if (!key.length)
        buffer_add_text(&key, name);
    return buffer_take(&key);
}

static const struct students *find_team(const struct map *teams, const char *name)
{
    SCOPED_FREE char *key = team_key(name);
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
    SCOPED_FREE char *key = team_key(name);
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

/* What the team goes by now, if its members have stayed together. */
static const char *name_today(const struct people *people, const char *name)
{
    const struct students *team = *name ? people_team(people, name) : NULL;
    if (!team || !*team->items[0]->roster_team)
        return name;
    for (size_t i = 1; i < team->count; i++)
        if (!text_equal(team->items[i]->roster_team, team->items[0]->roster_team))
            return name;
    return team->items[0]->roster_team;
}

void people_keep_team(struct people *people, struct student *student)
{
    const struct roster_entry *row = directory_by_id(&people->formerly_teamed, student->facts.id);
    if (row)
        join_team(people, student, name_today(people, row->team));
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
    if (!known || (known >= roster->entries && known < roster->entries + roster->count))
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
