#include "intake/directory.h"

#include <ctype.h>
#include <string.h>

#include "base/buffer.h"
#include "base/id.h"
#include "intake/names.h"

enum { FEWEST_STRAY_ID_BYTES = 5 };

static const struct roster_entry SEVERAL;

struct directory directory_in(struct arena *arena)
{
    return (struct directory){
        {.arena = arena}, {.arena = arena}, {.arena = arena}, {.arena = arena}};
}

char *directory_id_key(const char *id)
{
    return id_key(id);
}

static void add_letters(struct buffer *key, const char *from, const char *to)
{
    for (const char *c = from; c < to; c++)
        if (!isascii(*c) || isalnum((unsigned char)*c))
            buffer_add(key, &(char){isascii(*c) ? (char)tolower(*c) : *c}, 1);
}

/* The name as Canvas writes it, doejane, if `start` is at the right word. */
static char *name_key_from(const char *name, const char *start)
{
    struct buffer key = {0};
    add_letters(&key, start, strchr(start, '\0'));
    add_letters(&key, name, start);
    return buffer_take(&key);
}

char *directory_name_key(const char *name)
{
    return name_key_from(name, name);
}

/* Both take over the key. */
static void add_key(struct map *map, char *key, const struct roster_entry *entry)
{
    SCOPED_FREE char *owned = key;
    const struct roster_entry *holder = map_get(map, owned);
    if (*owned)
        map_set(map, owned, holder && holder != entry ? &SEVERAL : entry);
}

static const struct roster_entry *find(const struct map *map, char *key)
{
    SCOPED_FREE char *owned = key;
    const struct roster_entry *entry = map_get(map, owned);
    return entry == &SEVERAL ? NULL : entry;
}

bool directory_add(struct directory *directory, const struct roster_entry *entry)
{
    if (map_get(&directory->ids, entry->id))
        return false;
    map_set(&directory->ids, entry->id, entry);
    SCOPED_FREE char *mailbox = xasprintf("%.*s", (int)strcspn(entry->login, "@"), entry->login);
    add_key(&directory->aliases, directory_id_key(entry->id), entry);
    add_key(&directory->aliases, directory_id_key(entry->login), entry);
    add_key(&directory->aliases, directory_id_key(mailbox), entry);
    for (const char *word = entry->name; *(word += strspn(word, " ,")); word += strcspn(word, " ,"))
        add_key(&directory->names, name_key_from(entry->name, word), entry);
    if (*entry->platform_id)
        add_key(&directory->numbers, xasprintf("%s %s", entry->platform, entry->platform_id),
                entry);
    return true;
}

const struct roster_entry *directory_by_id(const struct directory *directory, const char *id)
{
    const struct roster_entry *exact = map_get(&directory->ids, id);
    return exact ? exact : find(&directory->aliases, directory_id_key(id));
}

const struct roster_entry *directory_by_name(const struct directory *directory, const char *name)
{
    return find(&directory->names, directory_name_key(name));
}

const struct roster_entry *directory_by_number(const struct directory *directory,
                                               const char *platform, const char *platform_id)
{
    return find(&directory->numbers, xasprintf("%s %s", platform, platform_id));
}

const struct roster_entry *directory_at(const struct directory *directory, const char *text,
                                        size_t *length)
{
    SCOPED_FREE char *id = xstrdup(text);
    for (*length = directory->ids.count ? strlen(text) : 0; *length; --*length) {
        if (isalnum((unsigned char)text[*length]))
            continue;
        id[*length] = '\0';
        const struct roster_entry *entry = directory_by_id(directory, id);
        if (entry)
            return entry;
    }
    return NULL;
}

/* As in "Li Lei-16337001.zip" and "hw3_16337001.tar.gz". Two such ids are as good as none. */
static const struct roster_entry *listed_within(const struct directory *directory, const char *name)
{
    const struct roster_entry *found = NULL;
    for (const char *c = name + 1; *c; c++) {
        size_t length = 0;
        bool starts_word = isalnum((unsigned char)*c) && !isalnum((unsigned char)c[-1]);
        const struct roster_entry *entry = starts_word ? directory_at(directory, c, &length) : NULL;
        if (!entry || length < FEWEST_STRAY_ID_BYTES)
            continue;
        if (found)
            return NULL;
        found = entry;
    }
    return found;
}

const struct roster_entry *directory_in_name(const struct directory *directory, const char *name,
                                             const char **rest)
{
    size_t length;
    const struct roster_entry *entry = directory_at(directory, name, &length);
    *rest = entry ? name + length : "";
    return entry || !*name || name_starts_with_ids(name) ? entry : listed_within(directory, name);
}
