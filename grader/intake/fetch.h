/* Copies students' repositories into the drop folder, where a scan finds them. */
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

struct repository {
    const char *url;    /* as a browser shows it, or as git takes it */
    const char *branch; /* "" for the one that the url names, or else the default */
    const char *name;   /* of its folder in the drop folder */
    bool has_page;      /* Canvas's download already tells of the link */
};

/* Replaces that folder with the repository's files, and sets *commit, to free. After a failure,
 * whatever an earlier fetch brought is still there; if that is nothing, the link is left as
 * NAME.url. */
int fetch_repository(const struct fetch *fetch, const struct repository *repository, char **commit,
                     struct error *err);

/* ID-NAME. Free it. */
char *fetch_folder_name(const struct roster_entry *student);

/* The commit that was fetched into the drop folder's entry `name`, or NULL. Free it. */
char *fetch_commit_of(const char *folder, const char *name);

#endif
