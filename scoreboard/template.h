/* Pages are HTML templates from scoreboard/pages/, filled from named queries.
 *
 *     {{column}}               a column of the innermost row that has it, always escaped
 *     {{column|format}}        the same through one of the formats of html.h
 *     {{#each query a b=c}}    repeats up to {{/each}} for each row of the query, whose parameter
 *                              :a is the column a, and :b the column c; an {{else}} has what
 *                              stands in for no rows
 *     {{#if column}}           keeps what follows up to {{else}} or {{/if}}, unless the column is
 *                              NULL, 0 or empty
 *     {{#unless column}}       the opposite
 *     {{> file}}               another file of that folder
 *     {{@part}}                HTML that was filled earlier, from template_set_part
 *
 * Indentation is left out of the page. A style sheet has no tags. */
#ifndef CUGRADE_SCOREBOARD_TEMPLATE_H
#define CUGRADE_SCOREBOARD_TEMPLATE_H

#include <stdio.h>

#include "base/draft.h"
#include "store/store.h"

struct template;

#define SCOPED_TEMPLATE SCOPED(template_free)

/* NULL, with *err filled, if the template has a mistake. */
struct template *template_load(const char *file, struct error *err);
void template_free(struct template **template);

/* The stream stays the caller's, who checks it for errors after the filling. */
void template_set_part(struct template *template, FILE *part);

/* Appends to *page, and from there to the draft unless that is NULL. `row` is the outermost row.
 * What goes wrong sticks to the store. */
void template_fill(struct template *template, struct store *store, struct query *row,
                   struct buffer *page, struct draft *draft);

/* The same with a further row around that one. */
void template_fill_within(struct template *template, struct store *store, struct query *outer,
                          struct query *row, struct buffer *page);

#endif
