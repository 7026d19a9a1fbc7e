/* Inside the gradebook: whose work each of the rosters' times speaks of. A row's time is about its
 * student's uploads, or else their team's as the teams were then. It stays with that work when the
 * student leaves the team or the class. */
#ifndef CUGRADE_TIME_SENDERS_H
#define CUGRADE_TIME_SENDERS_H

#include "gradebook/roster_times.h"

/* Gives each entrant the times that stand for its work. */
void time_senders_hand_out(struct people *people);

#endif
