#include "server/people.h"

#include <sodium.h>
#include <string.h>
#include <strings.h>

#include "base/map.h"
#include "base/text.h"
#include "scoreboard/data_files.h"

enum { TOKEN_BYTES = 20, FORM_KEY_BYTES = 16 };

static struct person find_staff(const struct site *site, const char *id)
{
    for (size_t i = 0; i < site->staff_count; i++)
        if (strcasecmp(site->staff[i].id, id) == 0)
            return (struct person){PERSON_STAFF, site->staff[i].id, site->staff[i].name, ""};
    return NOBODY;
}

static struct person find_student(const struct site *site, const char *query, const char *who,
                                  struct arena *arena)
{
    for (size_t i = site->served_count; i--;) {
        SCOPED_QUERY struct query *row =
            store_query(site->served[i].results.store, query, BIND("who", who));
        if (query_next(row))
            return (struct person){PERSON_STUDENT, arena_text(arena, query_text(row, "id")),
                                   arena_text(arena, query_text(row, "name")), ""};
    }
    return NOBODY;
}

struct person person_of_token(const struct site *site, const char *token, struct arena *arena)
{
    SCOPED_QUERY struct query *link = store_query(site->store, "link_holder", BIND("token", token));
    if (!query_next(link))
        return NOBODY;
    const char *id = query_text(link, "person");
    struct person person = query_int(link, "is_staff")
                               ? find_staff(site, id)
                               : find_student(site, "student_of_id", id, arena);
    person.token = person.kind ? arena_text(arena, token) : "";
    return person;
}

struct person person_of_login(const struct site *site, const char *login, struct arena *arena)
{
    struct person staff = find_staff(site, login);
    return staff.kind || !*login ? staff : find_student(site, "student_of_login", login, arena);
}

bool person_is_enrolled(const struct person *person, const struct served *served)
{
    SCOPED_QUERY struct query *row =
        store_query(served->results.store, "student_of_id", BIND("who", person->id));
    return person->kind == PERSON_STUDENT && query_next(row);
}

const char *person_form_key(const struct person *person, const struct site *site,
                            struct arena *arena)
{
    const char *secret = *person->token ? person->token : site->key;
    const char *text = arena_printf(arena, "%d %s %s", person->kind, secret, person->id);
    unsigned char hash[FORM_KEY_BYTES];
    crypto_generichash(hash, sizeof hash, (const unsigned char *)text, strlen(text), NULL, 0);
    char *hex = arena_alloc(arena, 2 * sizeof hash + 1);
    return person->kind ? sodium_bin2hex(hex, 2 * sizeof hash + 1, hash, sizeof hash) : "";
}

bool secret_matches(const char *given, const char *secret)
{
    size_t length = strlen(secret);
    return length && strlen(given) == length && sodium_memcmp(given, secret, length) == 0;
}

char *links_of_person(const struct site *site, const struct person *person)
{
    unsigned char random[TOKEN_BYTES];
    char token[2 * sizeof random + 1];
    randombytes_buf(random, sizeof random);
    sodium_bin2hex(token, sizeof token, random, sizeof random);
    SCOPED_FREE char *address = site_address(site);
    SCOPED_QUERY struct query *row =
        store_query(site->store, "link_of_person", BIND("is_staff", person->kind == PERSON_STAFF),
                    BIND("person", person->id), BIND("token", token));
    return xasprintf("%s/link/%s", address, query_next(row) ? query_text(row, "token") : "");
}

struct listing {
    const struct site *site;
    const struct list *ids;
    struct map listed;
    struct buffer *csv;
};

static void add_link(struct listing *listing, struct person person, const char *email)
{
    if (listing->ids->count && !list_has(listing->ids, person.id))
        return;
    map_set(&listing->listed, person.id, listing);
    const char *cells[] = {person.id, person.name,
                           person.kind == PERSON_STAFF ? "staff" : "student", email};
    for (size_t i = 0; i < COUNT(cells); i++) {
        data_files_add_text(listing->csv, cells[i]);
        buffer_add_text(listing->csv, ",");
    }
    SCOPED_FREE char *link = links_of_person(listing->site, &person);
    buffer_printf(listing->csv, "%s\n", link);
}

static int add_students(struct listing *listing, struct store *store, struct error *err)
{
    SCOPED_QUERY struct query *row = store_query(store, "students_on_roster");
    while (query_next(row)) {
        struct person student = {PERSON_STUDENT, query_text(row, "id"), query_text(row, "name"),
                                 ""};
        if (!map_get(&listing->listed, student.id))
            add_link(listing, student, query_text(row, "email"));
    }
    return store_check(store, err);
}

int links_list(const struct site *site, const struct list *ids, struct buffer *csv,
               struct error *err)
{
    SCOPED_ARENA struct arena arena = {0};
    struct listing listing = {site, ids, {.arena = &arena}, csv};
    int status = 0;
    buffer_add_text(csv, "id,name,role,email,link\n");
    store_begin(site->store);
    for (size_t i = site->served_count; !status && i--;)
        status = add_students(&listing, site->served[i].results.store, err);
    for (size_t i = 0; i < site->staff_count; i++)
        add_link(&listing, find_staff(site, site->staff[i].id), "");
    for (size_t i = 0; !status && i < ids->count; i++)
        if (!map_get(&listing.listed, ids->items[i]))
            status =
                error_set(err, "'%s' is neither on a roster nor among the staff", ids->items[i]);
    return store_finish(site->store, status, err);
}

void links_revoke(const struct site *site, const char *id)
{
    store_exec(site->store, "link_revoke", BIND("person", id));
}
