/* Hands an archive in to the course's server, by way of curl. The link's token is in no command
 * line, address or message. */
#ifndef CUGRADE_HAND_IN_H
#define CUGRADE_HAND_IN_H

#include "base/error.h"

int hand_in_check_link(const char *link, struct error *err);

/* Uploads the archive, which is in the current folder. Then prints the receipt, the place in the
 * queue as it changes, and the public verdicts. It fails only if it has no receipt. */
int hand_in(const char *link, const char *assignment, const char *archive, struct error *err);

#endif
