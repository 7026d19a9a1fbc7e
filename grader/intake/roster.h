/* The list of a class: a CSV file with id and name, or a platform's own gradebook. */
#ifndef CUGRADE_ROSTER_H
#define CUGRADE_ROSTER_H

#include <stdint.h>

#include "base/arena.h"
#include "base/sheet.h"

/* No string is NULL. */
struct roster_entry {
    const char *id, *name, *login, *url;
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

/* Times without an offset are on the clocks of `zone`. Free it also after a failure. */
int roster_read(struct roster *roster, const char *path, const char *zone, struct error *err);
void roster_free(struct roster *roster);

#endif
