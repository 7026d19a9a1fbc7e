/* The routes that are about no assignment: signing in and out, and the list of assignments. */
#ifndef CUGRADE_SERVER_HOME_H
#define CUGRADE_SERVER_HOME_H

#include "server/request.h"

int home_page(struct request *request);
int home_sign_in(struct request *request);
int home_sign_out(struct request *request);

/* For those who sign in through the proxy, and need a link for `make submit`. */
int home_own_link(struct request *request);

/* Of the cookie that holds a link's token. */
const char *home_cookie_name(const struct site *site);

#endif
