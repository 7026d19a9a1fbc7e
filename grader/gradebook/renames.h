/* Inside the gradebook: what an upload's renames have made of an id in its name. */
#ifndef CUGRADE_RENAMES_H
#define CUGRADE_RENAMES_H

#include "gradebook/records.h"

/* Whether it has been renamed since the mention. */
bool renames_since(const struct upload_record *upload, const struct mention *mention);

/* The sender that its name had at the mention. */
const char *renames_sender_then(const struct upload_record *upload, const struct mention *mention);

/* Follows the mention's id through each rename since: it stays, or one other id takes its place.
 * Returns where it ends up among the `count` ids of today's name, or -1 if it drops out. */
int renames_follow(const struct upload_record *upload, const struct mention *mention, size_t count);

/* Whether any of its earlier names had the id. */
bool renames_had_id(const struct upload_record *upload, const char *id);

#endif
