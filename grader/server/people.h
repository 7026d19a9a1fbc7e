/* Who asks. The students are those on an assignment's roster, and the staff those of server.ini.
 *
 * A personal link ends in a random token. Opening it leaves the token in a cookie, so that it is in
 * no other address, and `make submit` sends it in a header. So revoking a link signs its holder out
 * everywhere, and so does leaving the roster or the staff. */
#ifndef CUGRADE_SERVER_PEOPLE_H
#define CUGRADE_SERVER_PEOPLE_H

#include "base/arena.h"
#include "server/site.h"

enum person_kind { PERSON_NOBODY, PERSON_STUDENT, PERSON_STAFF };

struct person {
    enum person_kind kind;
    const char *id, *name; /* "" for nobody. The log of decisions knows staff by their id. */
    const char *token;     /* of the link that they came by; "" if the proxy vouches for them */
};

#define NOBODY ((struct person){PERSON_NOBODY, "", "", ""})

/* These two give nobody if there is no such person. Failures stick to the site's stores. */
struct person person_of_token(const struct site *site, const char *token, struct arena *arena);

/* `login` is a staff id, or a student's id, login or e-mail address. */
struct person person_of_login(const struct site *site, const char *login, struct arena *arena);

bool person_is_enrolled(const struct person *person, const struct served *served);

/* What the person's forms must carry. Nobody else can work it out. */
const char *person_form_key(const struct person *person, const struct site *site,
                            struct arena *arena);

/* Compares in a time that says nothing about the secret. */
bool secret_matches(const char *given, const char *secret);

/* Makes one if they have none. Free it. */
char *links_of_person(const struct site *site, const struct person *person);

/* Gives a link to whoever has none, and appends everybody's as CSV, or only those of the `ids`. */
int links_list(const struct site *site, const struct list *ids, struct buffer *csv,
               struct error *err);

void links_revoke(const struct site *site, const char *id);

#endif
