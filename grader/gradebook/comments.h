/* Staff's comments on lines of source. One belongs to the upload that it was written on, and goes
 * wherever that does. The actor's reason is its text. */
#ifndef CUGRADE_COMMENTS_H
#define CUGRADE_COMMENTS_H

#include "gradebook/decision.h"

struct source_line {
    const char *path; /* may be "" where only one file was compiled */
    int64_t number;
};

/* Comments on a line of the student's work that counts. */
int comments_add(struct store *store, const struct actor *actor, const char *student_id,
                 struct source_line line, struct error *err);

/* Takes back the newest comment on that line. */
int comments_undo(struct store *store, const struct actor *actor, const char *student_id,
                  struct source_line line, struct error *err);

/* Rewords the comment of that decision, on any of the student's uploads. With "" it takes it back.
 */
int comments_change(struct store *store, const struct actor *actor, const char *student_id,
                    int64_t comment_id, struct error *err);

#endif
