#include "gradebook/people.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

void people_note(struct people *people, const char *kind, const char *subject, const char *format,
                 ...)
{
    char detail[sizeof(struct error)];
    va_list args;
    va_start(args, format);
    int length = vsnprintf(detail, sizeof detail, format, args);
    va_end(args);
    char *text =
        text_from_bytes(detail, length < (int)sizeof detail ? (size_t)length : sizeof detail - 1);
    *ARENA_ADD(people->arena, people->notes, people->note_count) =
        (struct note){kind, subject, arena_take(people->arena, text)};
}

static void join_team(struct people *people, struct student *student, const char *name);

struct student *people_add(struct people *people, const char *id, const char *name)
{
    struct student *student = map_get(&people->by_id, id);
    if (student)
        return student;
    student = ARENA_NEW(people->arena, struct student, 1);
    id = arena_text(people->arena, id);
    *student = (struct student){
        .facts = {id, *name ? arena_text(people->arena, name) : id,
                  .is_enrolled = !people->records->roster_count},
        .platform = "",
        .platform_id = "",
        .roster_team = "",
        .leader = student,
    };
    map_set(&people->by_id, id, student);
    *ARENA_ADD(people->arena, people->students.items, people->students.count) = student;
    /* A team keeps the work of a member who is dropped. */
    const struct roster_entry *teamed = directory_by_id(&people->formerly_teamed, id);
    if (teamed)
        join_team(people, student, teamed->team);
    return student;
}

void people_bind(struct people *people, struct student *student, const char *platform,
                 const char *platform_id)
{
    SCOPED_FREE char *key = xasprintf("%s %s", platform, platform_id);
    student->platform = platform;
    student->platform_id = arena_text(people->arena, platform_id);
    map_set(&people->by_number, key, student);
}

struct student *people_by_number(const struct people *people, const char *platform,
                                 const char *platform_id)
{
    if (!*platform_id)
        return NULL;
    SCOPED_FREE char *key = xasprintf("%s %s", platform, platform_id);
    return map_get(&people->by_number, key);
}

static struct student *listed_by_id(const struct people *people, const char *id)
{
    const struct roster_entry *entry = directory_by_id(&people->roster, id);
    return entry ? map_get(&people->by_id, entry->id) : NULL;
}

struct student *people_named(const struct people *people, const char *id)
{
    struct student *student = map_get(&people->by_id, id);
    student = student ? student : listed_by_id(people, id);
    SCOPED_FREE char *key = student ? NULL : directory_id_key(id);
    for (size_t i = 0; !student && i < people->students.count; i++) {
        struct student *other = people->students.items[i];
        SCOPED_FREE char *other_key = other->on_roster ? NULL : directory_id_key(other->facts.id);
        if (other_key && text_equal(key, other_key))
            student = other;
    }
    return student;
}

/* NULL if it names several, or none. */
static struct student *owner_of(const struct people *people, const struct upload_record *upload)
{
    const struct students *owners =
        upload && people->owners ? &people->owners[upload - people->records->uploads] : NULL;
    return owners && owners->count == 1 ? owners->items[0] : NULL;
}

/* An upload that could not be read has no owner once its file can be, so that file stands in. */
static const struct upload_record *upload_of(const struct records *records,
                                             const struct mention *mention)
{
    const struct upload_record *upload = records_upload(records, mention->own_upload_id);
    for (size_t i = 0; upload && upload->is_void && i < records->upload_count; i++) {
        const struct upload_record *other = &records->uploads[i];
        if (!other->is_void && text_equal(other->first_origin, upload->first_origin))
            return other;
    }
    return upload;
}

/* A platform's number, which a stranger goes by, is somebody's id only by chance. */
static bool goes_by_number(const struct mention *mention)
{
    return !mention->on_roster && *mention->platform_id &&
           text_ends(mention->id, mention->platform_id);
}

struct student *people_find(const struct people *people, const struct mention *mention)
{
    const struct upload_record *upload = upload_of(people->records, mention);
    struct student *by_upload = owner_of(people, upload), *student = NULL;
    bool changed_hands = upload && (upload->is_renamed || upload->move);

    /* Without a roster's word, a student is whoever sent their upload. */
    if (by_upload && !changed_hands && !mention->on_roster)
        return by_upload;
    if (!goes_by_number(mention))
        student = listed_by_id(people, mention->id);
    if (!student)
        student = people_by_number(people, mention->platform, mention->platform_id);
    if (!student && !goes_by_number(mention))
        student = people_named(people, mention->id);
    /* Somebody who was listed is a person of their own, even if their only upload was not theirs.
     */
    return student || (changed_hands && mention->on_roster) ? student : by_upload;
}

struct student *people_meet(struct people *people, const struct mention *mention)
{
    struct student *student = people_find(people, mention);
    if (student)
        return student;
    const struct roster_entry *former = directory_by_id(&people->former, mention->id);
    return people_add(people, former ? former->id : mention->id, former ? former->name : "");
}

struct student *people_in_row(const struct people *people, const struct roster_entry *row)
{
    return people_find(
        people, &(struct mention){row->id, row->platform, row->platform_id, .on_roster = true});
}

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

const struct students *people_team(const struct people *people, const char *name)
{
    SCOPED_FREE char *key = team_key(name);
    return map_get(&people->teams, key);
}

static void join_team(struct people *people, struct student *student, const char *name)
{
    bool was_said = student->team_is_said;
    student->team_is_said = true;
    if (!*name || was_said)
        return;
    SCOPED_FREE char *key = team_key(name);
    struct students *team = map_get(&people->teams, key);
    if (!team)
        map_set(&people->teams, key, team = ARENA_NEW(people->arena, struct students, 1));
    student->roster_team = team->count ? team->items[0]->roster_team : name;
    *ARENA_ADD(people->arena, team->items, team->count) = student;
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
    };
    if (!records->roster_count)
        return;
    const struct roster_record *roster = &records->rosters[records->roster_count - 1];
    people->has_teams = roster->has_teams;
    for (size_t i = 0; i < roster->count; i++)
        enrol(people, &roster->entries[i]);
    while (roster-- > records->rosters)
        if (!roster->is_undone)
            recall(people, roster);
}
