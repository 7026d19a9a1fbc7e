/* The server's loop. It has one thread, since handlers fork and borrow the time zone. */
#ifndef CUGRADE_SERVER_HTTP_H
#define CUGRADE_SERVER_HTTP_H

#include "server/site.h"

/* Returns a socket that listens at the site's address, or -1. With *port 0 the system picks one,
 * and *port is set to it. */
int http_listen(const struct site *site, int *port, struct error *err);

/* Answers requests until a signal asks it to stop, and first finishes those that are being handled.
 * Fails if `watched_fd` becomes readable. It takes over the socket. */
int http_serve(struct site *site, int socket_fd, int watched_fd, struct error *err);

#endif
