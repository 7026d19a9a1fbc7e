/* Inside the gradebook: a roster's time goes along with an upload that is moved or renamed. The
 * decision that records this, its handover, has the time and names whom the upload left. */
#ifndef CUGRADE_CARRIED_TIMES_H
#define CUGRADE_CARRIED_TIMES_H

#include "gradebook/roster_times.h"

/* Call it after time_senders_hand_out. */
void carried_times_pass_on(struct people *people, const struct decision_record *handover,
                           struct entrant *receiver);

/* Dates the uploads that have brought a time and puts them last, unless the rosters give the
 * entrant more times than the others can take. Returns how many are left for roster_times_apply. */
size_t carried_times_apply(const struct entrant *entrant, struct dated_upload *uploads,
                           size_t count);

#endif
