/* The one way to read a table of people: a roster, a sheet of marks, or a platform's gradebook.
 * It finds the header, chooses a column for each role, and sets aside the rows that are nobody's.
 * Where two columns could be meant it refuses, and names both. */
#ifndef CUGRADE_TABLE_H
#define CUGRADE_TABLE_H

#include "base/headings.h"

struct table_request {
    const char *path, *encoding;
    const char *purpose; /* such as "a roster" */

    /* The value of --columns, such as "id=Student ID, time=", or NULL. A heading may be replaced by
     * its column's number, and none says that the table has no such column. */
    const char *columns;
    const char *variable; /* by which make passes that, or NULL */
    const char *points;   /* a short way to say "points=HEADING", or NULL */

    unsigned roles;       /* that are of use */
    unsigned who, what;   /* the header of a typed table has a role of each of these sets */
    const char *platform; /* only this one's file will do; may be NULL */
};

struct table {
    struct sheet sheet;
    const struct form *form;
    const struct sheet_row *header;
    int columns[ROLE_COUNT]; /* -1 for a role that has none */
    const struct sheet_row **people;
    size_t count;
    struct list passed_over; /* the lines of totals and comments */
};

#define SCOPED_TABLE SCOPED(table_free)

/* The roles that can tell who a row's student is. */
#define ROLES_OF_IDS (ROLE(ID) | ROLE(NUMBER) | ROLE(LOGIN) | ROLE(EMAIL) | ROLE(GITHUB))

/* Free it also after a failure. */
int table_read(struct table *table, const struct table_request *request, struct error *err);
void table_free(struct table *table);

bool table_has(const struct table *table, enum role role);

/* "" if the table has no such column. */
const char *table_cell(const struct table *table, const struct sheet_row *row, enum role role);

/* The platform's number for the row's student, or "". NULL, with *err filled, if a spreadsheet has
 * spoilt it. Free it. */
char *table_number(const struct table *table, const struct sheet_row *row, struct error *err);

/* The same for the id, which is in the first of ROLES_OF_IDS that the row fills in. A row without
 * one is a mistake. */
char *table_id(const struct table *table, const struct sheet_row *row, struct error *err);

/* Refuses a row with text beyond the header's last column. */
int table_check_width(const struct table *table, const struct sheet_row *row, struct error *err);

/* Lines for the user: which columns were used and which were not, and which rows were passed over.
 * Free it. */
char *table_describe(const struct table *table);

#endif
