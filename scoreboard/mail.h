/* Feedback by e-mail, through the machine's sendmail. Nobody gets it twice unless staff ask for
 * that: each message is claimed in the table `mails` before it goes, and a claim that a crash
 * leaves open counts as sent. */
#ifndef CUGRADE_MAIL_H
#define CUGRADE_MAIL_H

#include "base/list.h"
#include "store/results.h"

struct mailing {
    const char *from, *sent_by;
    const char *note;        /* opens each message; or NULL */
    const char *sendmail;    /* NULL for the machine's */
    const struct list *only; /* ids; empty for everybody */
    bool send;               /* otherwise the messages go to RESULTS/exports/mail/ */
    bool insist;             /* provisional grades go too */
    bool changed; /* so does a second message, where the total or the address has changed */
    bool again;   /* or in any case */
};

/* Tells the TA on stderr who is left out. Returns 1 if some still lack their message, else 0. */
int mail_feedback(struct results *results, const struct mailing *mailing, struct error *err);

int mail_print_record(struct store *store, struct error *err);

#endif
