#include "gradebook/doubts.h"

#include <ctype.h>
#include <string.h>

#include "intake/names.h"

static const char HAS_TYPED[] =
    "a text or a link was handed in, and no file; `cugrade fetch` clones Canvas's links, and other "
    "work goes into the drop folder as ID-NAME";
static const char MAY_BE_UNREAD[] =
    "a part of the submissions could not be read, and this student's may be in it; take them in "
    "again";
static const char MAY_BE_IN_A_TEAM[] =
    "Canvas's uploads are named after groups, and this student may be in one; load a roster with "
    "a column `team`, or Canvas's list of the groups";
static const char MAY_BE_SKIPPED[] =
    "a file was skipped because its name does not say whose it is, and it may be this student's; "
    "rename it, or take it out of the submissions";
static const char MAY_BE_UNKNOWN[] =
    "an upload fits nobody on the roster, and may be this student's or their team's; load the "
    "platform's own roster, or use `cugrade move`";

/* Whether the file's name has a word of the student's. */
static bool shares_word(const char *canvas_name, const char *name)
{
    SCOPED_LIST struct list words = {0};
    list_split(&words, name, " ,-");
    for (size_t i = 0; i < words.count; i++) {
        SCOPED_FREE char *word = directory_name_key(words.items[i]);
        if (strlen(word) > 1 && strstr(canvas_name, word))
            return true;
    }
    return false;
}

/* Canvas puts one member's upload under the group's name, and lists groups nowhere. A name that is
 * merely spelt otherwise proves nothing, unless most are. */
static bool has_canvas_groups(const struct people *people)
{
    size_t listed = 0, otherwise_named = 0;
    for (size_t i = 0; i < people->records->upload_count; i++) {
        const struct upload_name *name = &people->records->uploads[i].upload.name;
        const struct roster_entry *row =
            text_equal(name->platform, "canvas") && *name->sender_name
                ? directory_by_number(&people->roster, name->platform, name->sender)
                : NULL;
        SCOPED_FREE char *key = row ? directory_name_key(name->sender_name) : NULL;
        listed += row != NULL;
        if (!row || map_get(&people->roster.names, key) ||
            directory_by_id(&people->roster, name->sender_name) == row)
            continue;
        if (!shares_word(key, row->name))
            return true;
        otherwise_named++;
    }
    return 2 * otherwise_named > listed;
}

static bool has_only_numbers(const struct people *people)
{
    for (size_t i = 0; i < people->students.count; i++) {
        const struct student *student = people->students.items[i];
        if (student->on_roster && !strpbrk(student->facts.id, "0123456789"))
            return false;
    }
    return true;
}

/* Whether an upload of somebody whom the roster lacks could be anybody's. A file that starts with
 * an id says whose it is, as hw3-final.zip does not. */
static bool is_anybodys(const struct people *people, const struct upload_name *name,
                        const struct student *owner, bool ids_are_numbers)
{
    if (text_equal(name->platform, "github"))
        return true;
    if (directory_by_id(&people->former, owner->facts.id))
        return false;
    /* Canvas's own sample student, whom rosters leave out. */
    if (*name->platform)
        return !text_equal(name->sender_name, "studenttest");
    const char *id = owner->facts.id;
    size_t digits = 0;
    while (*id)
        digits += isdigit((unsigned char)*id++) != 0;
    return ids_are_numbers && 2 * digits < strlen(owner->facts.id);
}

/* Adds the roster's students who have the name of an upload's unlisted owner. Returns whether any
 * such upload could be anybody's. */
static bool look_at_strangers(const struct people *people, struct map *namesakes)
{
    bool ids_are_numbers = has_only_numbers(people), has_stray = false;
    for (size_t i = 0; i < people->records->upload_count; i++) {
        const struct upload_record *record = &people->records->uploads[i];
        const struct upload *upload = &record->upload;
        if (record->withdrawal || record->move || (upload->is_document && !upload->is_typed))
            continue;
        for (size_t j = 0; j < people->owners[i].count; j++) {
            const struct student *owner = people->owners[i].items[j];
            if (owner->on_roster)
                continue;
            const struct roster_entry *row = directory_by_name(&people->roster, owner->facts.name);
            if (row)
                map_set(namesakes, row->id, row);
            has_stray |= is_anybodys(people, &upload->name, owner, ids_are_numbers);
        }
    }
    return has_stray;
}

void doubts_raise(struct people *people, struct entrant *entrants, size_t count)
{
    const struct records *records = people->records;
    struct map namesakes = {.arena = people->arena};
    bool has_stray = records->roster_count && look_at_strangers(people, &namesakes);
    bool may_be_teams = !people->has_teams && has_canvas_groups(people);
    const char *common = records->has_unread    ? MAY_BE_UNREAD
                         : may_be_teams         ? MAY_BE_IN_A_TEAM
                         : records->has_skipped ? MAY_BE_SKIPPED
                         : has_stray            ? MAY_BE_UNKNOWN
                                                : NULL;
    for (struct entrant *entrant = entrants; entrant < entrants + count; entrant++) {
        const char **doubt = &entrant->facts->doubt;
        if (entrant->upload_count)
            continue;
        *doubt = entrant->has_typed ? HAS_TYPED : NULL;
        for (size_t i = 0; !*doubt && i < entrant->students.count; i++) {
            const struct student *student = entrant->students.items[i];
            if (student->on_roster)
                *doubt = common                                   ? common
                         : map_get(&namesakes, student->facts.id) ? MAY_BE_UNKNOWN
                                                                  : NULL;
        }
    }
}
