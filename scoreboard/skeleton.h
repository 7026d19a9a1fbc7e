/* Pages are HTML skeletons from scoreboard/pages/, filled from named queries.
 *
 *     {{column}}               a column of the innermost row that has it, always escaped
 *     {{column|format}}        the same through one of the formats of html.h
 *     {{#each query a b}}      repeats up to {{/each}} for each row; columns a and b are ?1 and ?2
 *     {{#if column}}           keeps what follows up to {{else}} or {{/if}}, unless the column is
 *                              NULL, 0 or empty
 *     {{> file}}               another file of that folder
 *
 * Indentation is left out of the page. */
#ifndef CUGRADE_SKELETON_H
#define CUGRADE_SKELETON_H

#include "base/draft.h"
#include "store/store.h"

struct skeleton;

#define SCOPED_SKELETON SCOPED(skeleton_free)

/* NULL, with *err filled, if the skeleton has a mistake. */
struct skeleton *skeleton_load(const char *file, struct error *err);
void skeleton_free(struct skeleton **skeleton);

/* Appends to *page, and from there to the draft unless that is NULL. `row` is the outermost row.
 * What goes wrong sticks to the store. */
void skeleton_fill(struct skeleton *skeleton, struct store *store, struct query *row,
                   struct buffer *page, struct draft *draft);

#endif
