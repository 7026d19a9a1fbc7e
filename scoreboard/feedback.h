/* Each student's feedback, as of one moment, for the ways in which it leaves the machine:
 * feedback_zip.h and mail.h. */
#ifndef CUGRADE_FEEDBACK_H
#define CUGRADE_FEEDBACK_H

#include "scoreboard/failures.h"
#include "scoreboard/tally.h"
#include "scoreboard/template.h"

struct feedback {
    struct store *store;
    struct template *template;
    struct case_list cases;
    struct tally tally;
    int64_t student_count; /* they are numbered from 1 */
};

#define SCOPED_FEEDBACK SCOPED(feedback_close)

/* Takes the snapshot, and holds back what an export would. `also` is a query that copies more of
 * the same moment. */
int feedback_open(struct feedback *feedback, struct store *store, bool insist, const char *also,
                  struct error *err);

/* For a row of the table `exported`: whether it must stay back, which the tally then has. */
bool feedback_is_held(struct feedback *feedback, struct query *student);

/* Append the student's page, and the derivation of their grade as plain text. */
void feedback_add_page(struct feedback *feedback, int64_t student, struct buffer *page);
void feedback_add_text(struct store *store, int64_t student, struct buffer *text);

/* Whether the tally has anybody whose grade is not final. */
bool feedback_any_unfinished(const struct feedback *feedback);

void feedback_close(struct feedback *feedback);

#endif
