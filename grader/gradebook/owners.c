/* people_find_owners: whose each upload is, by its name and with the roster's help. */
#include "gradebook/people.h"

#include <string.h>

#include "intake/names.h"

void people_add_owner(struct people *people, struct students *owners, struct student *student)
{
    for (size_t i = 0; i < owners->count; i++)
        if (owners->items[i] == student)
            return;
    *ARENA_ADD(people->arena, owners->items, owners->count) = student;
}

struct student *people_meet_by_id(struct people *people, const char *id, const char *name)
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
        people_add_owner(people, owners, people_of_row(people, row));
        row = *rest == '+' ? directory_at(directory, ++rest, &length) : NULL;
        rest += row ? length : 0;
    }
    return count;
}

static void own_by_file_name(struct people *people, const struct upload_name *name,
                             struct students *owners)
{
    /* An id at the start of the name wins over one further on, even if its student was dropped. */
    size_t length, known = 0;
    if (directory_at(&people->roster, name->file_name, &length) ||
        !directory_at(&people->former, name->file_name, &length))
        known = add_listed(people, &people->roster, name->file_name, owners);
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
        people_add_owner(people, owners, people_meet_by_id(people, ids.items[i], own));
    }
    if (!owners->count)
        people_add_owner(people, owners,
                         people_meet_by_id(people, name->sender, name->sender_name));
}

static bool is_upload(const struct upload_record *upload)
{
    return !upload->patch_of && !upload->is_void;
}

/* How well an upload tells who its owner is, the best first. A moved one's file names another. */
enum { OWN, MOVED, SHARED, KINDS };

static void choose_own_uploads(const struct people *people)
{
    for (int kind = OWN; kind < KINDS; kind++)
        for (size_t i = 0; i < people->records->upload_count; i++) {
            const struct students *owners = &people->owners[i];
            int its_kind = owners->count > 1                  ? SHARED
                           : people->records->uploads[i].move ? MOVED
                                                              : OWN;
            for (size_t j = 0; its_kind == kind && j < owners->count; j++)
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
    for (size_t i = 0; i < records->upload_count; i++) {
        const struct upload_name *name = &uploads[i].upload.name;
        if (!is_upload(&uploads[i]) || uploads[i].move)
            continue;
        if (!*name->platform)
            own_by_file_name(people, name, &owners[i]);
        else if (text_equal(name->platform, PLATFORM_SERVER))
            people_add_owner(people, &owners[i],
                             people_meet_by_id(people, name->sender, name->sender_name));
    }
    people_find_users(people);
    for (size_t i = 0; i < records->upload_count; i++)
        if (is_upload(&uploads[i]) && uploads[i].move)
            people_add_owner(people, &owners[i], people_meet(people, &uploads[i].move->student));
    choose_own_uploads(people);
}
