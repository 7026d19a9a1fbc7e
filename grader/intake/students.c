#include "intake/students.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "intake/names.h"
#include "intake/pseudonym.h"

/* The column id of the query's only row. NULL if it has none, or several. */
static char *only_id(struct query *query)
{
    SCOPED_QUERY struct query *rows = query;
    char *id = query_next(rows) ? xstrdup(query_text(rows, "id")) : NULL;
    if (!query_next(rows))
        return id;
    free(id);
    return NULL;
}

/* A name as Canvas writes it, doejane, if it is begun at the right word. */
static char *name_key(const char *name, size_t first_word)
{
    SCOPED_LIST struct list words = {0};
    list_split(&words, name, " ,");
    if (first_word >= words.count)
        return NULL;
    struct buffer key = {0};
    for (size_t i = 0; i < words.count; i++)
        for (const char *c = words.items[(first_word + i) % words.count]; *c; c++)
            if (!isascii(*c) || isalnum((unsigned char)*c))
                buffer_add(&key, &(char){isascii(*c) ? (char)tolower(*c) : *c}, 1);
    return buffer_take(&key);
}

static void add_student(struct store *store, const char *id, const char *name, const char *platform,
                        const char *platform_id)
{
    for (;;) {
        SCOPED_FREE char *pseudonym = pseudonym_draw();
        if (store_exec_positional(store, "pseudonym_is_taken", "t", pseudonym))
            continue;
        store_exec_positional(store, "add_student", "ttttt", id, *name ? name : id, pseudonym,
                              platform, platform_id);
        return;
    }
}

/* Under the platform's own id, unless somebody else has that. */
static char *add_from_platform(struct store *store, const char *wanted, const char *name,
                               const char *platform, const char *platform_id)
{
    char *id = name_safe_id(wanted);
    while (store_exec_positional(store, "student_exists", "t", id)) {
        SCOPED_FREE char *taken = id;
        id = xasprintf("%s-%s", platform, taken);
    }
    add_student(store, id, name, platform, platform_id);
    return id;
}

/* A platform's number that equals an id on the roster may do so by chance, so its bearer makes
 * way. students_reconcile brings the two together if they are one. */
static void make_way_for(struct store *store, const char *id)
{
    SCOPED_QUERY struct query *row =
        store_query_positional(store, "stranger_from_platform", "t", id);
    if (!query_next(row))
        return;
    SCOPED_FREE char *other =
        add_from_platform(store, id, query_text(row, "name"), query_text(row, "platform"),
                          query_text(row, "platform_id"));
    query_close(&row);
    store_exec_positional(store, "merge_students", "tt", id, other);
}

static void add_aliases(struct store *store, const struct roster_entry *entry)
{
    store_exec_positional(store, "add_id_alias", "tt", entry->id, entry->id);
    store_exec_positional(store, "add_id_alias", "tt", entry->id, entry->login);
    SCOPED_FREE char *mailbox = xasprintf("%.*s", (int)strcspn(entry->login, "@"), entry->login);
    store_exec_positional(store, "add_id_alias", "tt", entry->id, mailbox);
    for (size_t word = 0;; word++) {
        SCOPED_FREE char *key = name_key(entry->name, word);
        if (!key)
            return;
        store_exec_positional(store, "add_name_alias", "tt", entry->id, key);
    }
}

static void enrol(struct store *store, const struct roster *roster,
                  const struct roster_entry *entry)
{
    if (store_exec_positional(store, "student_is_on_roster", "t", entry->id)) {
        SCOPED_FREE char *detail = xasprintf("is on the roster twice; line %d (%s) is passed over",
                                             entry->line, entry->name);
        store_exec_positional(store, "add_intake_note", "ttt", "roster", entry->id, detail);
        return;
    }
    if (!store_exec_positional(store, "student_exists", "t", entry->id))
        add_student(store, entry->id, entry->name, "", "");
    store_exec_positional(store, "enrol_student", "ttttil", entry->id, entry->name,
                          roster->platform, entry->platform_id, entry->has_time, entry->time);
    add_aliases(store, entry);
}

void students_enrol(struct store *store, const struct roster *roster)
{
    for (size_t i = 0; i < roster->count; i++)
        make_way_for(store, roster->entries[i].id);
    store_exec(store, "forget_roster");
    for (size_t i = 0; i < roster->count; i++)
        enrol(store, roster, &roster->entries[i]);
}

char *students_on_roster(struct store *store, const char *id)
{
    if (store_exec_positional(store, "student_is_on_roster", "t", id))
        return xstrdup(id);
    return only_id(store_query_positional(store, "students_by_id_alias", "t", id));
}

char *students_namesake(struct store *store, const char *name)
{
    SCOPED_FREE char *key = name_key(name, 0);
    return only_id(store_query_positional(store, "students_by_name_alias", "t", key));
}

char *students_meet(struct store *store, const char *platform, const char *sender, const char *name)
{
    if (*platform) {
        char *id =
            only_id(store_query_positional(store, "student_by_platform", "tt", platform, sender));
        return id ? id : add_from_platform(store, sender, name, platform, sender);
    }
    char *id = name_safe_id(sender);
    if (!store_exec_positional(store, "student_exists", "t", id))
        add_student(store, id, name, "", "");
    return id;
}

struct stranger {
    const char *id, *name, *platform, *platform_id;
};

/* A name counts only if a platform vouches for it, and if nobody else on either side bears it. */
static char *match_by_name(struct store *store, const struct stranger *stranger)
{
    SCOPED_FREE char *id = students_namesake(store, stranger->name);
    if (!id || !store_exec_positional(store, "may_match_by_name", "tt", id, stranger->name))
        return NULL;
    SCOPED_FREE char *detail = xasprintf("is taken to be %s's %s (%s), who has the same name",
                                         stranger->platform, stranger->platform_id, stranger->name);
    store_exec_positional(store, "add_intake_note", "ttt", "matched", id, detail);
    return xstrdup(id);
}

static char *match_by_id(struct store *store, const struct stranger *stranger)
{
    SCOPED_FREE char *listed = students_on_roster(store, stranger->platform_id);
    const char *id = listed ? listed : stranger->platform_id;
    return store_exec_positional(store, "lacks_platform", "t", id) ? xstrdup(id) : NULL;
}

static char *match(struct store *store, const struct stranger *stranger)
{
    if (!*stranger->platform)
        return students_on_roster(store, stranger->id);
    char *id = only_id(store_query_positional(store, "student_by_platform", "tt",
                                              stranger->platform, stranger->platform_id));
    if (id && !text_equal(id, stranger->id))
        return id;
    free(id);
    /* Blackboard's user names are the university's own; the others' numbers are not. */
    bool id_first = text_equal(stranger->platform, "blackboard");
    id = (id_first ? match_by_id : match_by_name)(store, stranger);
    return id ? id : (id_first ? match_by_name : match_by_id)(store, stranger);
}

void students_reconcile(struct store *store)
{
    SCOPED_QUERY struct query *rows = store_query(store, "strangers_to_reconcile");
    while (query_next(rows)) {
        struct stranger stranger = {query_text(rows, "id"), query_text(rows, "name"),
                                    query_text(rows, "platform"), query_text(rows, "platform_id")};
        SCOPED_FREE char *id = match(store, &stranger);
        if (id)
            store_exec_positional(store, "merge_students", "tt", stranger.id, id);
    }
}
