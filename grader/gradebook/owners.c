/* people_find_owners: whose each upload is, by its name and with the roster's help. */
#include "gradebook/people.h"

#include <string.h>

#include "intake/names.h"

static void add_owner(struct people *people, struct students *owners, struct student *student)
{
    for (size_t i = 0; i < owners->count; i++)
        if (owners->items[i] == student)
            return;
    *ARENA_ADD(people->arena, owners->items, owners->count) = student;
}

static struct student *meet_by_id(struct people *people, const char *id, const char *name)
{
    const struct roster_entry *row = directory_by_id(&people->roster, id);
    row = row ? row : directory_by_id(&people->former, id);
    SCOPED_FREE char *safe = name_safe_id(id);
    return row ? people_of_row(people, row) : people_add(people, safe, name);
}

/* Adds the students of "ID1+ID2-NAME" as far as the directory knows them, and returns how many ids
 * that was. Only it can tell where an id with a hyphen ends. */
static size_t add_listed(struct people *people, const struct directory *directory,
                         const char *file_name, struct students *owners)
{
    const char *rest;
    size_t count = 0, length;
    for (const struct roster_entry *row = directory_in_name(directory, file_name, &rest); row;
         count++) {
        add_owner(people, owners, people_of_row(people, row));
        row = *rest == '+' ? directory_at(directory, ++rest, &length) : NULL;
        rest += row ? length : 0;
    }
    return count;
}

static void own_by_file_name(struct people *people, const struct upload_name *name,
                             struct students *owners)
{
    size_t known = add_listed(people, &people->roster, name->file_name, owners);
    if (!known)
        known = add_listed(people, &people->former, name->file_name, owners);
    SCOPED_LIST struct list ids = {0}, names = {0};
    list_split(&ids, name->sender, "+");
    list_split(&names, name->sender_name, "+&");
    /* A listed id may hold a plus sign itself. */
    if (known && strchr(owners->items[0]->facts.id, '+'))
        return;
    for (size_t i = known; i < ids.count; i++) {
        bool has_own_name = ids.count > 1 && names.count == ids.count;
        SCOPED_FREE char *own = name_printable(has_own_name ? names.items[i] : name->sender_name);
        add_owner(people, owners, meet_by_id(people, ids.items[i], own));
    }
    if (!owners->count)
        add_owner(people, owners, meet_by_id(people, name->sender, name->sender_name));
}

/* In _TITLE_USER either part may hold underscores, and the roster knows where to cut. */
static const char *platform_id_of(const struct people *people, const struct upload_name *name)
{
    const char *user = name->sender;
    if (!text_equal(name->platform, "blackboard") || *user != '_')
        return user;
    for (const char *cut; (cut = strchr(user, '_'));) {
        user = cut + 1;
        if (directory_by_id(&people->roster, user))
            break;
    }
    return user;
}

/* Whether another of the platform's users had that name when the match could first be made. One
 * who comes later does not undo it. */
static bool has_namesake(const struct people *people, const struct upload_record *upload)
{
    const struct records *records = people->records;
    const struct upload_name *own = &upload->upload.name;
    for (size_t i = 0; i < records->upload_count; i++) {
        const struct upload_record *other = &records->uploads[i];
        const struct upload_name *name = &other->upload.name;
        if (text_equal(name->sender_name, own->sender_name) && *name->platform &&
            !text_equal(platform_id_of(people, name), platform_id_of(people, own)) &&
            (other->arrival <= upload->arrival || other->arrival <= records->rosters->arrival))
            return true;
    }
    return false;
}

/* A name counts only if a platform vouches for it, and if nobody else on either side bears it. */
static struct student *match_by_name(struct people *people, const struct upload_record *upload,
                                     const char *platform_id)
{
    const struct upload_name *name = &upload->upload.name;
    const struct roster_entry *row = directory_by_name(&people->roster, name->sender_name);
    struct student *student = row ? people_of_row(people, row) : NULL;
    if (!student || *student->platform || has_namesake(people, upload))
        return NULL;
    people_note(people, "matched", student->facts.id,
                "is taken to be %s's %s (%s), who has the same name", name->platform, platform_id,
                name->sender_name);
    return student;
}

static struct student *match_by_id(struct people *people, const char *platform_id)
{
    const struct roster_entry *row = directory_by_id(&people->roster, platform_id);
    struct student *student = map_get(&people->by_id, row ? row->id : platform_id);
    return student && !*student->platform ? student : NULL;
}

/* Under the platform's own id, unless somebody else has that. */
static struct student *add_stranger(struct people *people, const struct upload_name *name,
                                    const char *platform_id)
{
    const struct roster_entry *former =
        directory_by_number(&people->former, name->platform, platform_id);
    if (former)
        return people_of_row(people, former);
    const char *id = arena_take(people->arena, name_safe_id(platform_id));
    while (map_get(&people->by_id, id))
        id = arena_printf(people->arena, "%s-%s", name->platform, id);
    return people_add(people, id, name->sender_name);
}

static struct student *meet_user(struct people *people, const struct upload_record *upload)
{
    const struct upload_name *name = &upload->upload.name;
    const char *platform_id = platform_id_of(people, name);
    struct student *student = people_by_number(people, name->platform, platform_id);
    if (student)
        return student;
    /* Blackboard's user names are the university's own; the others' numbers are not. */
    if (text_equal(name->platform, "blackboard"))
        student = match_by_id(people, platform_id);
    student = student ? student : match_by_name(people, upload, platform_id);
    student = student ? student : match_by_id(people, platform_id);
    student = student ? student : add_stranger(people, name, platform_id);
    people_bind(people, student, name->platform, platform_id);
    return student;
}

static bool ends_with_name(const char *text, const char *name)
{
    SCOPED_FREE char *whole = directory_name_key(text), *tail = directory_name_key(name);
    return text_ends(whole, tail);
}

/* Moodle names a team's folder after its group, with the group's number, which may well be some
 * participant's too. Older versions write a folder "GROUP-NAME" for each member instead. */
static bool own_as_moodle_team(struct people *people, const struct upload_name *name,
                               struct students *owners)
{
    const struct student *bearer = people_by_number(people, name->platform, name->sender);
    if (!people->has_teams || (bearer && (ends_with_name(name->sender_name, bearer->facts.name) ||
                                          text_ends(name->sender_name, "Participant"))))
        return false;
    const struct students *team = people_team(people, name->sender_name);
    for (size_t i = 0; team && i < team->count; i++)
        add_owner(people, owners, team->items[i]);
    if (!team && bearer && bearer->on_roster &&
        !directory_by_name(&people->roster, name->sender_name))
        add_owner(people, owners,
                  people_add(people, arena_printf(people->arena, "moodle-group-%s", name->sender),
                             name->sender_name));
    return owners->count;
}

static void own_by_platform(struct people *people, const struct upload_record *upload,
                            struct students *owners)
{
    const struct upload_name *name = &upload->upload.name;
    if (!text_equal(name->platform, "moodle") || !own_as_moodle_team(people, name, owners))
        add_owner(people, owners, meet_user(people, upload));
}

/* Canvas puts one member's upload under the group's name, and lists groups nowhere. */
static bool has_canvas_groups(const struct people *people)
{
    size_t listed = 0, otherwise_named = 0;
    for (size_t i = 0; i < people->records->upload_count; i++) {
        const struct upload_name *name = &people->records->uploads[i].upload.name;
        const struct roster_entry *row =
            text_equal(name->platform, "canvas")
                ? directory_by_number(&people->roster, name->platform, name->sender)
                : NULL;
        SCOPED_FREE char *key = row ? directory_name_key(name->sender_name) : NULL;
        listed += row != NULL;
        otherwise_named += row && !map_get(&people->roster.names, key);
    }
    return 2 * otherwise_named > listed;
}

static bool is_upload(const struct upload_record *upload)
{
    return !upload->patch_of && !upload->is_void;
}

static void choose_own_uploads(const struct people *people)
{
    for (int shared = 0; shared <= 1; shared++)
        for (size_t i = 0; i < people->records->upload_count; i++) {
            const struct students *owners = &people->owners[i];
            for (size_t j = 0; (shared || owners->count == 1) && j < owners->count; j++)
                if (!owners->items[j]->own_upload_id)
                    owners->items[j]->own_upload_id = people->records->uploads[i].id;
        }
}

void people_find_owners(struct people *people)
{
    const struct records *records = people->records;
    const struct upload_record *uploads = records->uploads;
    struct students *owners = ARENA_NEW(people->arena, struct students, records->upload_count);
    people->owners = owners;
    /* The university's ids come first, so that a platform's number makes way for them. */
    for (size_t i = 0; i < records->upload_count; i++)
        if (is_upload(&uploads[i]) && !uploads[i].move && !*uploads[i].upload.name.platform)
            own_by_file_name(people, &uploads[i].upload.name, &owners[i]);
    for (size_t i = 0; i < records->upload_count; i++)
        if (is_upload(&uploads[i]) && !uploads[i].move && *uploads[i].upload.name.platform)
            own_by_platform(people, &uploads[i], &owners[i]);
    for (size_t i = 0; i < records->upload_count; i++)
        if (is_upload(&uploads[i]) && uploads[i].move)
            add_owner(people, &owners[i], people_meet(people, &uploads[i].move->student));
    choose_own_uploads(people);
    people->may_be_teams = !people->has_teams && has_canvas_groups(people);
}
