/* For table.c: which row of a sheet is the header, and which column has each role. */
#ifndef CUGRADE_COLUMNS_H
#define CUGRADE_COLUMNS_H

#include "base/table.h"

/* What the user said of each role: NULL if nothing, and "" if it has no column. */
struct choices {
    char *headings[ROLE_COUNT];
};

#define SCOPED_CHOICES SCOPED(choices_free)

int choices_read(struct choices *choices, const struct table_request *request, struct error *err);
void choices_free(struct choices *choices);

/* Sets the table's header and form, and for each role the column with the best heading. */
int columns_find_header(struct table *table, const struct table_request *request,
                        const struct choices *choices, struct error *err);

/* Once the people's rows are known, decides by what they hold among columns that share a role. */
int columns_settle(struct table *table, const struct table_request *request,
                   const struct choices *choices, struct error *err);

/* Whether nobody has anything in it. */
bool columns_is_empty(const struct table *table, int column);

#endif
