/* What the staff's pages with forms share.
 *
 * Every form carries `seen`: the newest decision, run and upload when its page was filled. Whatever
 * is newer and concerns the form's student is news. A form that would pass over news is refused, in
 * the transaction that would have saved it. It comes back with the news, with all that was typed
 * and with a fresh `seen`, so that sending it again is a choice. queries/forms.sql has the rest. */
#ifndef CUGRADE_SERVER_STAFF_FORM_H
#define CUGRADE_SERVER_STAFF_FORM_H

#include "server/request.h"

struct staff_page {
    const char *template;
    const char *student_id; /* whom it is about; NULL for the class */
    const char *query;      /* to run before it is filled, or NULL */
    const char *name;       /* of a page about the class, for its forms to lead back to */
    bool is_refused;
    const char *trouble; /* why, unless the form was stale */
};

/* The route's field `page` without its ".html", or "". */
const char *staff_page_key(struct request *request);

/* Copies the request's fields into the temporary table `typed`. `student_id` is "" for the class.
 * Only decisions with one of the `actions`, which have spaces between them, are news; with NULL,
 * new work is too, and so is any decision but a share. */
void staff_form_load(struct request *request, const char *student_id, const char *actions);

/* Replies with the page, as of one moment. The form must be loaded, if only an empty one. */
int staff_form_show(struct request *request, const struct staff_page *page);

/* Returns 0 once it has decided, 1 if the form is stale, and -1 with request->err if it is wrong.
 */
typedef int (*staff_decider)(struct request *request, const struct gradebook *gradebook);

/* Calls `decide`, scores and commits, all or nothing, and brings the reports up to date. Leaves the
 * reply to the caller if that worked, and otherwise shows `refusal`. */
int staff_form_submit(struct request *request, staff_decider decide, struct staff_page refusal);

#endif
