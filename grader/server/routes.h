/* Everything that the server answers, in one table. Each route says who may ask, and the router
 * sees to that before any handler runs or any form is read. */
#ifndef CUGRADE_SERVER_ROUTES_H
#define CUGRADE_SERVER_ROUTES_H

#include "server/request.h"

enum method { GET, POST };

enum access {
    FOR_NO_ONE, /* so that a route which forgets to say is closed */
    FOR_ANYBODY,
    FOR_SIGNED_IN,
    FOR_CLASS,            /* the staff, and the assignment's students once it has opened */
    FOR_CLASS_RELEASED,   /* the staff, and those students after the release */
    FOR_STUDENT,          /* only those students; the handler shows each what is their own */
    FOR_STUDENT_RELEASED, /* the same, after the release */
    FOR_STAFF,
};

struct route { /* NOLINT(clang-analyzer-optin.performance.Padding): in the order of the table */
    enum method method;

    /* {name} fits one part of a path, and {name...} all the rest. Both become fields. With
     * {assignment} the request is about that assignment's results. */
    const char *pattern;
    enum access access;
    int (*handle)(struct request *request);

    /* One thread serves everybody. So a POST, and a GET that is marked as slow, is handled in a
     * process of its own, with new connections to the databases. */
    bool is_slow;
    bool takes_file;
};

extern const struct route ROUTES[];
extern const size_t ROUTE_COUNT;

/* router.c: finds the route, and sets the request's fields from the path, its assignment and its
 * store. Replies with a refusal unless the request's person may go on. */
void router_admit(struct request *request, enum method method, const char *path);

/* Runs the route's handler, and turns a failure into a reply. */
void router_handle(struct request *request);

/* Logs request->err, and replies with it. */
void router_fail(struct request *request);

/* A line for each route: method, pattern and access. */
void router_describe(struct buffer *text);

#endif
