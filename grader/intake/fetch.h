/* Copies students' repositories into the drop folder, where a scan finds them as ID-NAME/. */
#ifndef CUGRADE_FETCH_H
#define CUGRADE_FETCH_H

#include "course/assignment.h"
#include "intake/roster.h"

struct fetch {
    const char *folder; /* the drop folder */
    const struct limits *limits;
    double wall_ms;   /* for each repository */
    bool allow_local; /* whether a url may name a repository on this machine */
};

/* Replaces the student's folder with the files of the default branch, and sets *commit, to free.
 * After a failure, whatever an earlier fetch brought is still there. */
int fetch_student(const struct fetch *fetch, const struct roster_entry *student, char **commit,
                  struct error *err);

/* The commit that was fetched into the drop folder's entry `name`, or NULL. Free it. */
char *fetch_commit_of(const char *folder, const char *name);

#endif
