#include "intake/directory.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/buffer.h"
#include "base/fingerprint.h"
#include "base/id.h"
#include "intake/names.h"

enum { FEWEST_STRAY_ID_BYTES = 5 };

static const struct roster_entry SEVERAL;

struct directory directory_in(struct arena *arena)
{
    struct map empty = {.arena = arena};
    return (struct directory){empty, empty, empty, empty, empty, 0, 0};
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

/* GitHub heeds no letter case, and Classroom puts hyphens between the words of a team's name. */
static char *repository_key(const char *name, bool is_team)
{
    SCOPED_FREE char *letters = directory_name_key(name);
    char *key =
        is_team ? xasprintf(" %s", letters) : xasprintf("%.*s", (int)strcspn(name, "/"), name);
    for (char *c = key; *c; c++)
        *c = isascii(*c) ? (char)tolower(*c) : *c;
    return key;
}

static void add_repository(struct directory *directory, const char *name, bool is_team,
                           const struct roster_entry *entry)
{
    SCOPED_FREE char *key = repository_key(name, is_team);
    if (!key[is_team] || map_get(&directory->repositories, key))
        return;
    map_set(&directory->repositories, key, entry);
    directory->fingerprint += fingerprint_text(FINGERPRINT_START, key);
}

static uint64_t length_bit(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits && digits < 64 ? UINT64_C(1) << digits : 0;
}

bool directory_could_list(const struct directory *directory, const char *name)
{
    return !directory->id_lengths || !length_bit(name) || directory->id_lengths & length_bit(name);
}

bool directory_add(struct directory *directory, const struct roster_entry *entry)
{
    /* Also of a student who is there already, since only Classroom's own roster has these. */
    if (*entry->alias) {
        add_repository(directory, entry->alias, false, entry);
        add_repository(directory, entry->team, true, entry);
    }
    if (map_get(&directory->ids, entry->id))
        return false;
    map_set(&directory->ids, entry->id, entry);
    directory->fingerprint += fingerprint_text(FINGERPRINT_START, entry->id);
    directory->id_lengths |= length_bit(entry->id);
    SCOPED_FREE char *mailbox = xasprintf("%.*s", (int)strcspn(entry->login, "@"), entry->login);
    add_key(&directory->aliases, id_key(entry->id), entry);
    add_key(&directory->aliases, id_key(entry->login), entry);
    add_key(&directory->aliases, id_key(mailbox), entry);
    add_key(&directory->aliases, id_key(entry->email), entry);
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
    return exact ? exact : find(&directory->aliases, id_key(id));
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

const struct roster_entry *directory_by_repository(const struct directory *directory,
                                                   const char *user)
{
    const struct roster_entry *entry = find(&directory->repositories, repository_key(user, false));
    return entry ? entry : find(&directory->repositories, repository_key(user, true));
}

bool directory_knows_user(const struct directory *directory, const char *number, const char *name)
{
    return directory_by_number(directory, "canvas", number) || directory_by_name(directory, name) ||
           directory_by_id(directory, name);
}

const struct roster_entry *directory_by_attachment(const struct directory *directory,
                                                   const char *number, const char *name,
                                                   int64_t attachment)
{
    SCOPED_FREE char *id = xasprintf("%" PRId64, attachment);
    const struct roster_entry *entry = attachment ? directory_by_id(directory, id) : NULL;
    bool stands_out = entry && strlen(entry->id) >= FEWEST_STRAY_ID_BYTES;
    return stands_out && !directory_knows_user(directory, number, name) ? entry : NULL;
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

/* As in "Li Lei-16337001.zip" and "2024-16337001-Ann". Two such ids are as good as none, unless
 * they are a team's. */
static const struct roster_entry *listed_within(const struct directory *directory, const char *name,
                                                const char **rest)
{
    const struct roster_entry *found = NULL;
    const char *last_end = NULL;
    for (const char *c = name + 1; *c; c++) {
        size_t length = 0;
        bool starts_word = isalnum((unsigned char)*c) && !isalnum((unsigned char)c[-1]);
        const struct roster_entry *entry = starts_word ? directory_at(directory, c, &length) : NULL;
        if (!entry || length < FEWEST_STRAY_ID_BYTES)
            continue;
        if (found && entry != found && !(c == last_end + 1 && *last_end == '+'))
            return NULL;
        last_end = c + length;
        *rest = found ? *rest : last_end;
        found = found ? found : entry;
        c = last_end - 1;
    }
    return found;
}

/* Whether the name starts with a team's ids, or with a number that could be an id like this one. */
static bool starts_with_another(const char *name, const char *id)
{
    size_t digits = strspn(name, "0123456789");
    return name_starts_with_ids(name) &&
           (digits == strlen(id) || name[strcspn(name, "+-_ ")] == '+');
}

const struct roster_entry *directory_in_name(const struct directory *directory, const char *name,
                                             const char **rest)
{
    size_t length;
    const struct roster_entry *entry = directory_at(directory, name, &length);
    *rest = name + length;
    if (entry || !*name)
        return entry;
    entry = listed_within(directory, name, rest);
    return entry && !starts_with_another(name, entry->id) ? entry : NULL;
}
