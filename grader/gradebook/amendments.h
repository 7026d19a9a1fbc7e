/* Staff's corrections to who handed in what, and when. Each logs a decision. An attempt is named by
 * its number, or by 0 for the one that counts. */
#ifndef CUGRADE_AMENDMENTS_H
#define CUGRADE_AMENDMENTS_H

#include "gradebook/gradebook.h"

struct amendment {
    const struct actor *actor;
    const char *student_id;
    int attempt;
    bool undo; /* take the last such amendment back */
};

/* A withdrawn attempt keeps its number, and never counts. */
int amend_withdraw(struct store *store, const struct amendment *amendment, struct error *err);

/* Gives the attempt to the student `to`, whatever its file is called, with its time, runs and
 * rulings. Without a roster that may be a new id. To undo it, name the attempt as it is now. */
int amend_move(struct store *store, const struct amendment *amendment, const char *to,
               struct error *err);

/* Says when the attempt was handed in; here 0 is the latest. No scan or roster undoes it. */
int amend_time(struct store *store, const struct amendment *amendment, int64_t moment,
               struct error *err);

/* Puts a mended copy in the attempt's place, as intake_patch makes it. `jail` may be NULL. */
int amend_patch(const struct gradebook *gradebook, const struct amendment *amendment,
                const char *path, const struct jail *jail, struct error *err);

#endif
