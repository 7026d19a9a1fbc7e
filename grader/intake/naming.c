#include "intake/naming.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "intake/gradescope.h"

static char *without_slash(const char *name)
{
    return xasprintf("%.*s", (int)strcspn(name, "/"), name);
}

/* Counts one more under the key, and returns how many that makes. */
static size_t count_up(struct map *counts, const char *key)
{
    size_t *count = map_get(counts, key);
    if (!count)
        map_set(counts, key, count = ARENA_NEW(counts->arena, size_t, 1));
    return ++*count;
}

/* Whether the key has had no other value. */
static bool agrees(struct map *values, const char *key, const char *value)
{
    const char *known = map_get(values, key);
    if (!known)
        map_set(values, key, arena_text(values->arena, value));
    return !known || text_equal(known, value);
}

static char *attempt_key(const struct label *label)
{
    return xasprintf("%s %s", label->sender, label->time);
}

static const struct roster_entry *id_for_attachment(const struct naming *naming,
                                                    const struct label *label)
{
    return directory_by_attachment(naming->roster, label->sender, label->name, label->serial);
}

/* How many names bear the form out; 0 unless that is at least half of those that fit it. A doubtful
 * one does if the roster knows its number, or if names and numbers pair off throughout. */
static size_t support_for(struct naming *naming, enum name_form form, const struct list *names)
{
    struct map name_of = {.arena = naming->arena}, number_of = {.arena = naming->arena};
    size_t fitting = 0, sure = 0, strangers = 0, with_ids = 0;
    bool pair_off = form == FORM_CANVAS;
    for (size_t i = 0; i < names->count; i++) {
        SCOPED_FREE char *name = without_slash(names->items[i]);
        SCOPED_LABEL struct label label = {0};
        if (!label_read_form(form, name, &label))
            continue;
        fitting++;
        sure += !label_is_doubtful(name, &label) ||
                directory_by_number(naming->roster, label.platform, label.sender);
        if (form == FORM_BLACKBOARD) {
            SCOPED_FREE char *key = attempt_key(&label);
            count_up(&naming->repeated, key);
        } else if (form == FORM_CANVAS) {
            pair_off &= agrees(&name_of, label.sender, label.name) &&
                        agrees(&number_of, label.name, label.sender);
            strangers += !directory_knows_user(naming->roster, label.sender, label.name);
            with_ids += id_for_attachment(naming, &label) != NULL;
        }
    }
    naming->ids_are_in_names |= 2 * with_ids > strangers;
    if (pair_off && name_of.count > 1)
        return fitting;
    return 2 * sure >= fitting ? sure : 0;
}

static bool is_repository(const char *name)
{
    const char *c = name;
    while (isalnum((unsigned char)*c) || (*c && strchr("._-", *c)))
        c++;
    return text_equal(c, "/");
}

/* Whether the folder may be one of Classroom's. An id from the roster says whose it is without. */
static bool may_be_classroom(const struct directory *roster, const char *name)
{
    size_t length;
    return is_repository(name) && strchr(name, '-') && !directory_at(roster, name, &length);
}

/* What most folders have before a user name or a team that the roster knows at GitHub. */
static const char *slug_by_roster(const struct naming *naming, const struct list *folders)
{
    struct map counts = {.arena = naming->arena};
    const char *best = NULL;
    size_t most = 0;
    for (size_t i = 0; i < folders->count; i++) {
        const char *name = folders->items[i];
        for (const char *user = name; (user = strchr(user, '-'));) {
            if (!directory_by_repository(naming->roster, ++user))
                continue;
            const char *slug = arena_printf(naming->arena, "%.*s", (int)(user - name), name);
            size_t count = count_up(&counts, slug);
            best = count > most ? slug : best;
            most = count > most ? count : most;
        }
    }
    return best;
}

/* `gh classroom clone student-repos` makes the folder SLUG-submissions. */
static const char *slug_by_title(struct arena *arena, const char *title, const struct list *folders)
{
    const char *end = strstr(title, "-submissions");
    const char *slug = end ? arena_printf(arena, "%.*s-", (int)(end - title), title) : NULL;
    for (size_t i = 0; slug && i < folders->count; i++)
        if (text_starts(folders->items[i], slug))
            return slug;
    return NULL;
}

/* The words that several folders, and most of the entries, start with. They are sorted. */
static const char *slug_by_likeness(struct arena *arena, const struct list *folders, size_t entries)
{
    size_t enough = entries / 2 + 1;
    for (size_t first = 0; enough > 1 && first + enough <= folders->count; first++) {
        const char *name = folders->items[first];
        size_t word = strcspn(name, "-") + 1, last = first, length = 0;
        while (last + 1 < folders->count && !strncmp(folders->items[last + 1], name, word))
            last++;
        if (last - first + 1 < enough || name_starts_with_ids(name))
            continue;
        for (size_t i = 0; name[i] && name[i] == folders->items[last][i]; i++)
            length = name[i] == '-' ? i + 1 : length;
        return arena_printf(arena, "%.*s", (int)length, name);
    }
    return NULL;
}

static void find_slug(struct naming *naming, const char *title, const struct list *names)
{
    SCOPED_LIST struct list folders = {0};
    size_t entries = 0;
    for (size_t i = 0; i < names->count; i++) {
        entries += !name_is_document(names->items[i]);
        if (may_be_classroom(naming->roster, names->items[i]))
            list_add(&folders, names->items[i]);
    }
    list_sort(&folders);
    naming->slug = slug_by_roster(naming, &folders);
    if (!naming->slug)
        naming->slug = slug_by_title(naming->arena, title, &folders);
    naming->slug_is_guessed = !naming->slug;
    if (!naming->slug)
        naming->slug = slug_by_likeness(naming->arena, &folders, entries);
}

struct naming naming_recognise(struct arena *arena, const struct directory *roster,
                               const char *title, const struct list *names)
{
    struct naming naming = {arena, roster, FORM_COUNT, .repeated.arena = arena};
    size_t most = 0, exported = 0;
    for (enum name_form form = 0; form < FORM_COUNT; form++) {
        size_t support = support_for(&naming, form, names);
        naming.form = support > most ? form : naming.form;
        most = support > most ? support : most;
    }
    for (size_t i = 0; i < names->count; i++)
        exported += gradescope_number(names->items[i]) != 0;
    naming.is_gradescope = list_has(names, GRADESCOPE_METADATA) || 2 * exported > names->count;
    find_slug(&naming, title, names);
    return naming;
}

static bool read_classroom(const struct naming *naming, const char *name, struct label *label)
{
    if (!naming->slug || !text_starts(name, naming->slug) ||
        !may_be_classroom(naming->roster, name))
        return false;
    const char *user = name + strlen(naming->slug), *rest;
    if (*user == '/' || (!directory_by_repository(naming->roster, user) &&
                         directory_in_name(naming->roster, name, &rest)))
        return false;
    *label = (struct label){"github", without_slash(user), xstrdup(""),
                            .file_name = without_slash(name)};
    return true;
}

/* Blackboard writes a receipt beside each upload, and no two of Canvas's files start alike. */
static bool read_receipted(const struct naming *naming, const char *name, struct label *label)
{
    if (!label_read_form(FORM_BLACKBOARD, name, label))
        return false;
    SCOPED_FREE char *key = attempt_key(label);
    const size_t *count = map_get(&naming->repeated, key);
    if (count && *count > 1 && !strstr(label->sender, "_assignsubmission_"))
        return true;
    label_free(label);
    return false;
}

static void prefer_listed_number(const struct directory *roster, const char *name,
                                 struct label *label)
{
    SCOPED_LABEL struct label other = {0};
    if (directory_by_number(roster, "canvas", label->sender) ||
        !label_read_canvas_later(name, label, &other) ||
        !directory_by_number(roster, "canvas", other.sender))
        return;
    struct label first = *label;
    *label = other;
    other = first;
}

bool naming_read(const struct naming *naming, const char *entry, struct label *label)
{
    SCOPED_FREE char *name = without_slash(entry);
    if (naming->is_gradescope && gradescope_number(entry)) {
        *label = (struct label){"gradescope", xstrdup(""), xstrdup(""), .file_name = xstrdup(name),
                                .serial = gradescope_number(entry)};
        return true;
    }
    if (!read_receipted(naming, name, label) &&
        !(naming->form != FORM_COUNT && label_read_form(naming->form, name, label)) &&
        !label_read_platform(name, label))
        return read_classroom(naming, entry, label);
    if (text_equal(label->platform, "canvas"))
        prefer_listed_number(naming->roster, name, label);
    if (!naming->ids_are_in_names || !text_equal(label->platform, "canvas") ||
        !id_for_attachment(naming, label))
        return true;
    label_free(label);
    return false;
}
