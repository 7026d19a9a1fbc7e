#include "gradebook/renames.h"

#include <string.h>

#include "base/id.h"
#include "base/text.h"

/* How many of the upload's renames came before the mention. */
static size_t count_before(const struct upload_record *upload, const struct mention *mention)
{
    size_t count = 0;
    while (count < upload->rename_count &&
           upload->renames[count].decision_id <= mention->last_decision)
        count++;
    return count;
}

static const char *sender_after(const struct upload_record *upload, size_t renames)
{
    return renames < upload->rename_count ? upload->renames[renames].former_sender
                                          : upload->upload.name.sender;
}

bool renames_since(const struct upload_record *upload, const struct mention *mention)
{
    return count_before(upload, mention) < upload->rename_count;
}

const char *renames_sender_then(const struct upload_record *upload, const struct mention *mention)
{
    return sender_after(upload, count_before(upload, mention));
}

/* Its place among the ids, in any spelling; or -1. */
static int place_of(const struct list *ids, const char *id)
{
    SCOPED_FREE char *key = id_key(id);
    for (size_t i = 0; i < ids->count; i++) {
        SCOPED_FREE char *other = id_key(ids->items[i]);
        if (text_equal(key, other))
            return (int)i;
    }
    return -1;
}

static int place_after(const struct list *before, int place, const struct list *after)
{
    int kept = place_of(after, before->items[place]), heir = -1, newcomers = 0;
    for (size_t i = 0; i < after->count; i++)
        if (place_of(before, after->items[i]) < 0) {
            heir = (int)i;
            newcomers++;
        }
    return kept < 0 && newcomers == 1 && after->count == before->count ? heir : kept;
}

/* A sole sender may be a platform's number, and a name's last id ends at any hyphen in it. */
static int place_then(const struct list *ids, const char *id)
{
    SCOPED_FREE char *head = xasprintf("%.*s", (int)strcspn(id, "-"), id);
    int place = ids->count == 1 ? 0 : place_of(ids, id);
    return place < 0 ? place_of(ids, head) : place;
}

int renames_follow(const struct upload_record *upload, const struct mention *mention, size_t count)
{
    size_t step = count_before(upload, mention);
    SCOPED_LIST struct list ids = {0};
    list_split(&ids, sender_after(upload, step), "+");
    int place = place_then(&ids, mention->id);
    while (place >= 0 && step < upload->rename_count) {
        struct list next = {0};
        list_split(&next, sender_after(upload, ++step), "+");
        place = place_after(&ids, place, &next);
        list_free(&ids);
        ids = next;
    }
    return ids.count == count ? place : -1;
}

bool renames_had_id(const struct upload_record *upload, const char *id)
{
    SCOPED_LIST struct list ids = {0};
    for (size_t i = 0; i < upload->rename_count; i++)
        list_split(&ids, upload->renames[i].former_sender, "+");
    return place_of(&ids, id) >= 0;
}
