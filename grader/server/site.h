/* What one server shows: a course's assignments with their results, the settings of the course's
 * server.ini, and server.db, which has the personal links. */
#ifndef CUGRADE_SERVER_SITE_H
#define CUGRADE_SERVER_SITE_H

#include "config/config.h"
#include "course/course.h"
#include "store/results.h"

struct served {
    char *name, *path;
    struct results results; /* open between site_connect and site_disconnect */
};

struct staff_member {
    const char *id, *name;
};

struct site {
    const struct course *course;
    struct config config;

    /* [server] and [proxy]. What is not set is "". */
    const char *title, *url, *listen, *user_header, *key;
    int64_t connections, requests_per_minute;

    struct staff_member *staff; /* [staff], or else whoever runs the server */
    size_t staff_count;

    char *root;    /* the path in `url` without its last slash, which starts all addresses */
    char *folder;  /* of server.db */
    char *secrets; /* server.db, which no sandbox may show */
    struct store *store;
    struct served *served;
    size_t served_count;
};

#define SCOPED_SITE SCOPED(site_close)

/* Reads server.ini, if the course has one. Close the site also after a failure. */
int site_open(struct site *site, const struct course *course, const char *folder,
              struct error *err);
void site_close(struct site *site);

/* Adds an assignment, whose results are at `path`. */
void site_add(struct site *site, const char *name, const char *path);
void site_remove(struct site *site, size_t index);

/* Adds those of term.ini, or else all in the course's cases/. */
int site_add_course(struct site *site, struct error *err);

/* Makes server.db if it is new, and notes in it what is served and at which port. */
int site_record(struct site *site, int port, struct error *err);

/* Adds the assignments that were last recorded. */
int site_recall(struct site *site, struct error *err);

/* Open and close all databases. A connection must not be used across a fork. */
int site_connect(struct site *site, struct error *err);
void site_disconnect(struct site *site);

/* Fails if a failure sticks to any of them. */
int site_check(const struct site *site, struct error *err);

/* Connects again after such a failure, which may have been a passing one. */
int site_mend(struct site *site, struct error *err);

/* NULL if there is none. */
struct served *site_find(const struct site *site, const char *name);

/* Where people reach the server, without a last slash. Free it. */
char *site_address(const struct site *site);

#endif
