/* Brings what the server knows of an assignment up to date with the course's files. Pages and
 * uploads then need the database alone. */
#ifndef CUGRADE_SERVER_PREPARE_H
#define CUGRADE_SERVER_PREPARE_H

#include "gradebook/arrivals.h"
#include "server/site.h"

/* At the start. Makes each assignment's results if they are new, and takes the arrival's roster if
 * it has one. Grades that are released are left as they are.
 *
 * A restart may be unattended, so then a mistake in the course's files is only a warning: the
 * assignment keeps the rules that it had, or is left out if it is new. */
int prepare_site(struct site *site, const struct arrival *arrival, struct error *err);

/* Reads the section [uploads] and the policy again, and scores the uploads that have come. */
int prepare_again(const struct gradebook *gradebook, struct error *err);

#endif
