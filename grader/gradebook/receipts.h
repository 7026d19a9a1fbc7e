/* Uploads that students hand in through the server. Each is a row of `submissions` like any other,
 * dated by the server's clock, and the policy says as ever which of them counts.
 *
 * Scoring the class for each one would not keep up with a deadline. So it is left to the next
 * gradebook_update, and the view student_receipts has the upload meanwhile. */
#ifndef CUGRADE_RECEIPTS_H
#define CUGRADE_RECEIPTS_H

#include "gradebook/gradebook.h"

/* What the functions here return, with words for the student in *err, if nothing is taken. */
enum { RECEIPT_UNFIT = 1, RECEIPT_CLOSED, RECEIPT_OVER_LIMIT };

struct handing_in {
    const char *student_id, *student_name;
    const char *file_name; /* as the browser gives it */
    const char *path, *sha256;
    int64_t bytes, time;
};

struct receipt {
    int64_t id;
    bool is_new;      /* or else the entrant's latest upload has been sent once more */
    bool is_document; /* a report, which is no attempt */
};

/* Whether an upload would be past the student's own deadline, and past any member's. */
struct overdue {
    bool for_student, for_team;
};

/* Fails with RECEIPT_CLOSED once an upload of the student's could earn nothing, could profit from
 * grades that are released, or could displace the work of a teammate whose time is over. */
int receipts_check_open(struct store *store, const char *student_id, int64_t moment,
                        struct overdue *overdue, struct error *err);

/* Whether the team has handed in since the release, and may do so again. Its grade is then not
 * shown, or each upload would be a free try at the hidden cases. */
bool receipts_withhold_grade(struct store *store, const char *student_id, int64_t moment);

/* Puts a copy of the file on the disk. Call it outside a transaction. */
int receipts_keep_file(const struct results *results, const struct handing_in *given,
                       struct receipt *receipt, struct error *err);

/* Then records the upload, within a transaction. */
int receipts_add(struct store *store, const struct handing_in *given, struct receipt *receipt,
                 struct error *err);

/* The name under which such a file is recorded: one short line without a folder. Free it. */
char *receipts_file_name(const char *given);

#endif
