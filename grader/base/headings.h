/* What the columns of a table of people are called, by staff and by the platforms. */
#ifndef CUGRADE_HEADINGS_H
#define CUGRADE_HEADINGS_H

#include "base/sheet.h"

/* What a column is for. */
enum role {
    ROLE_ID,
    ROLE_NUMBER, /* the platform's own for a student, perhaps after a word */
    ROLE_LOGIN,
    ROLE_EMAIL,
    ROLE_GITHUB,
    ROLE_NAME,
    ROLE_FIRST_NAME,
    ROLE_LAST_NAME,
    ROLE_TEAM,
    ROLE_URL,
    ROLE_BRANCH,
    ROLE_TIME,
    ROLE_POINTS,
    ROLE_MAXIMUM,
    ROLE_COMMENT,
    ROLE_LABEL,
    ROLE_COUNT,
};

/* Sets of roles are bits. */
#define ROLE(name) (1U << ROLE_##name)

/* A platform's own file, or a table that somebody typed. Lists of headings are written "a|b". */
struct form {
    const char *title;                /* NULL for a typed table */
    const char *platform;             /* whose ROLE_NUMBER it has, or "" */
    unsigned known_by;                /* it has all of these roles, */
    const char *sign;                 /* and one of these headings, unless this is NULL */
    const char *headings[ROLE_COUNT]; /* in place of the usual ones, best first */
};

/* In the order in which to try them. The last is the typed table, which fits any header. */
extern const struct form FORMS[];

/* Its word in --columns and in messages. */
const char *role_name(enum role role);

const char *role_headings(const struct form *form, enum role role);

/* Whether two columns that fit the role could each be meant. If not, the better heading wins. */
bool role_needs_asking(const struct form *form, enum role role);

/* The place of the cell among the headings, or -1. Letter case, spaces, punctuation and the width
 * of characters make no difference. */
int heading_rank(const char *cell, const char *headings);

/* The same for the role's headings. In a typed table, "Points (of 5)" is as good as "Points". */
int heading_rank_for(const char *cell, const struct form *form, enum role role);

/* The first column that has one of the headings, or -1. */
int heading_find(const struct sheet_row *header, const char *headings);

#endif
