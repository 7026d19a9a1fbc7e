/* people_find_users: from a platform's users and groups to students. What a roster says holds, and
 * only then is anybody matched by name. */
#include "gradebook/people.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "intake/names.h"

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
    /* Where Canvas has a student number for a name, that says more than a number of its own. */
    bool is_numbered = text_equal(name->platform, "canvas") && *name->sender_name &&
                       !name->sender_name[strspn(name->sender_name, "0123456789")];
    struct student *student = people_by_number(people, name->platform, platform_id);
    if (is_numbered && !directory_by_number(&people->roster, name->platform, platform_id) &&
        (!student || !student->on_roster || directory_by_id(&people->roster, name->sender_name))) {
        struct student *named = people_meet_by_id(people, name->sender_name, "");
        if (!student && !*named->platform)
            people_bind(people, named, name->platform, platform_id);
        return named;
    }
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

/* What Moodle calls everybody while it hides who they are. */
static bool is_hidden(const char *name)
{
    return text_ends(name, "Participant") || text_ends(name, "参与者") || text_ends(name, "参与人");
}

/* Moodle names a team's folder after its group, with the group's number, which may well be some
 * participant's too. Older versions write a folder "GROUP-NAME" for each member instead. */
static bool own_as_moodle_team(struct people *people, const struct upload_name *name,
                               struct students *owners)
{
    const struct student *bearer = people_by_number(people, name->platform, name->sender);
    if (!people->has_teams || (bearer && (ends_with_name(name->sender_name, bearer->facts.name) ||
                                          is_hidden(name->sender_name))))
        return false;
    const struct students *team = people_team(people, name->sender_name);
    for (size_t i = 0; team && i < team->count; i++)
        people_add_owner(people, owners, team->items[i]);
    if (!team && bearer && bearer->on_roster &&
        !directory_by_name(&people->roster, name->sender_name))
        people_add_owner(people, owners,
                         people_add(people,
                                    arena_printf(people->arena, "moodle-group-%s", name->sender),
                                    name->sender_name));
    return owners->count;
}

/* Blackboard has a group's name in the place of the user's. Without a receipt that tells, the title
 * is still before it. */
static bool own_as_blackboard_team(struct people *people, const struct upload_name *name,
                                   struct students *owners)
{
    if (directory_by_id(&people->roster, platform_id_of(people, name)))
        return false;
    const struct students *team = people_team(people, name->sender);
    for (const char *cut = name->sender; !team && (cut = strchr(cut, '_'));)
        team = people_team(people, ++cut);
    for (size_t i = 0; team && i < team->count; i++)
        people_add_owner(people, owners, team->items[i]);
    return team;
}

/* Classroom's roster may have a name for an id, and a later roster the true id. */
static struct student *student_of_classroom(struct people *people, const struct roster_entry *row)
{
    struct student *student = people_in_row(people, row);
    const struct roster_entry *namesake = directory_by_name(&people->roster, row->id);
    if (student && (student->on_roster || !namesake))
        return student;
    return people_of_row(people, namesake ? namesake : row);
}

/* `everyone` has the rows of every roster. */
static void own_by_repository(struct people *people, const struct directory *everyone,
                              const char *user, struct students *owners)
{
    const struct roster_entry *row = directory_by_repository(everyone, user);
    if (row) {
        struct student *student = student_of_classroom(people, row);
        const struct students *team =
            strcasecmp(row->alias, user) ? people_team(people, row->team) : NULL;
        for (size_t i = 0; team && i < team->count; i++)
            people_add_owner(people, owners, team->items[i]);
        if (!team)
            people_add_owner(people, owners, student);
        return;
    }
    /* Anybody may take a classmate's login for a user name. */
    const char *rest;
    row = directory_in_name(&people->roster, user, &rest);
    bool is_taken = row && *row->alias;
    const char *id = is_taken ? arena_printf(people->arena, "github-%s", user) : user;
    people_add_owner(people, owners,
                     row && !is_taken && (!*rest || isdigit((unsigned char)*row->id))
                         ? people_of_row(people, row)
                         : people_meet_by_id(people, id, ""));
}

/* The e-mail address comes first, since a student may have typed the id. */
static struct student *meet_submitter(struct people *people, const char *id, const char *name,
                                      const char *email)
{
    SCOPED_FREE char *mailbox = xasprintf("%.*s", (int)strcspn(email, "@"), email);
    const char *const keys[] = {email, id, mailbox};
    for (size_t i = 0; i < COUNT(keys); i++) {
        const struct roster_entry *row = directory_by_id(&people->roster, keys[i]);
        if (row)
            return people_of_row(people, row);
    }
    return people_meet_by_id(people, id, name);
}

static void own_by_submitters(struct people *people, const struct upload_name *name,
                              struct students *owners)
{
    SCOPED_LIST struct list ids = {0}, submitters = {0};
    list_split(&ids, name->sender, "+");
    list_split(&submitters, name->sender_name, ">");
    for (size_t i = 0; i < ids.count; i++) {
        const char *text = i < submitters.count ? submitters.items[i] : "";
        const char *email = strchrnul(text, '<');
        SCOPED_FREE char *own = name_of_person(text, email);
        people_add_owner(people, owners,
                         meet_submitter(people, ids.items[i], own, email + (*email == '<')));
    }
}

static bool is_from(const struct upload_record *upload, const char *platform)
{
    return !upload->patch_of && !upload->is_void && !upload->move &&
           text_equal(upload->upload.name.platform, platform);
}

static const struct roster_entry *id_for_attachment(const struct people *people,
                                                    const struct upload *upload)
{
    return directory_by_attachment(&people->roster, upload->name.sender, upload->name.sender_name,
                                   upload->serial);
}

/* Whether what a scan without the roster took for Canvas's files are not; see intake/naming.h. */
static bool are_ids_in_names(const struct people *people)
{
    size_t strangers = 0, with_ids = 0;
    for (size_t i = 0; people->records->roster_count && i < people->records->upload_count; i++) {
        const struct upload_record *record = &people->records->uploads[i];
        const struct upload_name *name = &record->upload.name;
        if (!is_from(record, "canvas"))
            continue;
        strangers += !directory_knows_user(&people->roster, name->sender, name->sender_name);
        with_ids += id_for_attachment(people, &record->upload) != NULL;
    }
    return 2 * with_ids > strangers;
}

static struct directory list_repositories(const struct people *people)
{
    struct directory everyone = directory_in(people->arena);
    for (size_t i = people->records->roster_count; i--;) {
        const struct roster_record *roster = &people->records->rosters[i];
        for (size_t j = 0; j < roster->count; j++)
            if (*roster->entries[j].alias)
                directory_add(&everyone, &roster->entries[j]);
    }
    return everyone;
}

void people_find_users(struct people *people)
{
    struct directory everyone = list_repositories(people);
    bool ids_are_in_names = are_ids_in_names(people);
    for (size_t i = 0; i < people->records->upload_count; i++) {
        const struct upload_record *record = &people->records->uploads[i];
        const struct upload_name *name = &record->upload.name;
        struct students *owners = &people->owners[i];
        const struct roster_entry *row = ids_are_in_names && is_from(record, "canvas")
                                             ? id_for_attachment(people, &record->upload)
                                             : NULL;
        if (row)
            people_add_owner(people, owners, people_of_row(people, row));
        else if (is_from(record, "github"))
            own_by_repository(people, &everyone, name->sender, owners);
        else if (is_from(record, "gradescope"))
            own_by_submitters(people, name, owners);
        else if (is_from(record, "canvas") ||
                 (is_from(record, "blackboard") && !own_as_blackboard_team(people, name, owners)) ||
                 (is_from(record, "moodle") && !own_as_moodle_team(people, name, owners)))
            people_add_owner(people, owners, meet_user(people, record));
    }
}
