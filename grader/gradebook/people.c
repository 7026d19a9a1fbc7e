#include "gradebook/people.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/id.h"
#include "gradebook/renames.h"
#include "intake/names.h"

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
        (struct note){kind, subject, .detail = arena_take(people->arena, text)};
}

struct student *people_add(struct people *people, const char *id, const char *name)
{
    struct student *student = map_get(&people->by_id, id);
    if (student)
        return student;
    student = ARENA_NEW(people->arena, struct student, 1);
    id = arena_text(people->arena, id);
    *student = (struct student){
        .facts = {id, *name ? arena_take(people->arena, name_printable(name)) : id,
                  .is_enrolled = !people->records->roster_count},
        .platform = "",
        .platform_id = "",
        .roster_team = "",
        .leader = student,
    };
    map_set(&people->by_id, id, student);
    *ARENA_ADD(people->arena, people->students.items, people->students.count) = student;
    people_keep_team(people, student);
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
    SCOPED_FREE char *key = student ? NULL : id_key(id);
    for (size_t i = 0; !student && i < people->students.count; i++) {
        struct student *other = people->students.items[i];
        SCOPED_FREE char *other_key = other->on_roster ? NULL : id_key(other->facts.id);
        if (other_key && text_equal(key, other_key))
            student = other;
    }
    return student;
}

static struct students owners_of(const struct people *people, const struct upload_record *upload)
{
    return upload && people->owners ? people->owners[upload - people->records->uploads]
                                    : (struct students){0};
}

struct student *people_sender(const struct people *people, const struct upload_record *upload)
{
    return people->owners[upload - people->records->uploads].items[0];
}

/* The owner who has taken the mentioned student's place in the upload, or NULL. */
static struct student *heir_of(const struct people *people, const struct upload_record *upload,
                               const struct mention *mention)
{
    struct students owners = owners_of(people, upload);
    if (!owners.count)
        return NULL;
    if (upload->move)
        return strchr(renames_sender_then(upload, mention), '+') ? NULL : owners.items[0];
    int place = renames_follow(upload, mention, owners.count);
    return place < 0 ? NULL : owners.items[place];
}

/* An upload that could not be read has no owner once its file can be, so that file stands in. */
static const struct upload_record *upload_of(const struct records *records,
                                             const struct mention *mention)
{
    const struct upload_record *upload = records_upload(records, mention->own_upload_id);
    if (!upload || !upload->is_void)
        return upload;
    const struct upload_record *end = records->uploads + records->upload_count;
    for (const struct upload_record *later = upload + 1; later < end; later++)
        if (!later->is_void && text_equal(later->first_origin, upload->first_origin))
            return later;
    return upload;
}

static bool has_changed_hands(const struct upload_record *upload, const struct mention *mention)
{
    return upload && (renames_since(upload, mention) || upload->move);
}

/* Without a roster's word, a student is whoever sent their upload. */
static bool is_known_by_upload(const struct mention *mention, const struct upload_record *upload)
{
    return !mention->on_roster && !has_changed_hands(upload, mention) &&
           !strchr(renames_sender_then(upload, mention), '+');
}

/* A platform's number, which a stranger goes by, is somebody's id only by chance. */
static bool goes_by_number(const struct mention *mention)
{
    return !mention->on_roster && *mention->platform_id &&
           text_ends(mention->id, mention->platform_id);
}

/* The namesake whom a roster has put in place of the id, if none has both; or NULL. */
static struct student *successor_of(const struct people *people, const char *id)
{
    const struct roster_entry *was = directory_by_id(&people->former, id);
    const struct roster_entry *is = was ? directory_by_name(&people->roster, was->name) : NULL;
    if (!is)
        return NULL;
    for (size_t i = 0; i < people->records->roster_count; i++) {
        const struct roster_record *roster = &people->records->rosters[i];
        int listed = 0;
        for (size_t j = 0; j < roster->count; j++)
            listed += text_equal(roster->entries[j].id, was->id) ||
                      text_equal(roster->entries[j].id, is->id);
        if (listed > 1)
            return NULL;
    }
    return map_get(&people->by_id, is->id);
}

static bool has_upload_from_id(const struct people *people, const struct student *student,
                               const char *id)
{
    for (size_t i = 0; i < people->records->upload_count; i++) {
        const struct upload_record *upload = &people->records->uploads[i];
        struct students owners = owners_of(people, upload);
        for (size_t j = 0; j < owners.count; j++)
            if (owners.items[j] == student && renames_had_id(upload, id))
                return true;
    }
    return false;
}

struct student *people_find(const struct people *people, const struct mention *mention)
{
    const struct upload_record *upload = upload_of(people->records, mention);
    struct students owners = owners_of(people, upload);
    struct student *student = NULL;
    if (owners.count && is_known_by_upload(mention, upload))
        return owners.items[0];
    if (!goes_by_number(mention))
        student = listed_by_id(people, mention->id);
    if (!student)
        student = people_by_number(people, mention->platform, mention->platform_id);
    if (!student && !goes_by_number(mention))
        student = people_named(people, mention->id);

    if (student)
        return student;
    struct student *successor = mention->on_roster ? successor_of(people, mention->id) : NULL;
    if (successor && has_upload_from_id(people, successor, mention->id))
        return successor;
    /* A listed student is a person of their own, even if their only upload was not theirs. */
    student = heir_of(people, upload, mention);
    bool is_another =
        mention->on_roster && has_changed_hands(upload, mention) && student != successor;
    return is_another ? NULL : student;
}

struct students people_find_all(const struct people *people, const struct mention *mention)
{
    const struct upload_record *upload = upload_of(people->records, mention);
    struct students owners = owners_of(people, upload), found = {0};
    if (owners.count && is_known_by_upload(mention, upload))
        return owners;
    struct student *student = people_find(people, mention);
    if (student)
        *ARENA_ADD(people->arena, found.items, found.count) = student;
    return found;
}

struct student *people_of_row(struct people *people, const struct roster_entry *row)
{
    return people_add(people, row->id, row->name);
}

struct student *people_meet(struct people *people, const struct mention *mention)
{
    struct student *student = people_find(people, mention);
    if (student)
        return student;
    const struct roster_entry *former = directory_by_id(&people->former, mention->id);
    return former ? people_of_row(people, former) : people_add(people, mention->id, "");
}

struct student *people_in_row(const struct people *people, const struct roster_entry *row)
{
    return people_find(
        people, &(struct mention){row->id, row->platform, row->platform_id, .on_roster = true});
}
