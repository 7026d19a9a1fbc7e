/* The list of a class: a CSV file with id and name, or a platform's own gradebook. */
#ifndef CUGRADE_ROSTER_H
#define CUGRADE_ROSTER_H

#include <stdint.h>
#include <stdio.h>

#include "base/arena.h"
#include "course/assignment.h"

/* No string is NULL. */
struct roster_entry {
    const char *id, *name, *login, *email, *url;
    const char *platform, *platform_id; /* "canvas" or "moodle", and its number; or both "" */
    const char *team;
    const char *branch; /* of the repository at `url` */
    const char *alias;  /* a user name at GitHub or the like */
    bool has_time;
    int64_t time;
    int line;
};

struct roster {
    struct arena arena;
    bool has_urls, has_teams;
    struct roster_entry *entries;
    size_t count;
};

#define SCOPED_ROSTER SCOPED(roster_free)

/* What the user says about the file. Each may be NULL. */
struct roster_options {
    const char *columns; /* as in base/table.h */
    const char *dates;   /* "dmy" or "mdy" */
    FILE *log;           /* is told which columns were used */
};

/* The assignment gives the encoding, and the zone of times without an offset. Free it also after a
 * failure. */
int roster_read(struct roster *roster, const char *path, const struct roster_options *options,
                const struct assignment *assignment, struct error *err);
void roster_free(struct roster *roster);

#endif
