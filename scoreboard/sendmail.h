/* Hands a message to the machine's mail system. */
#ifndef CUGRADE_SENDMAIL_H
#define CUGRADE_SENDMAIL_H

#include "base/error.h"

/* The program that is named, or with NULL the machine's. Free it. */
char *sendmail_find(const char *named, struct error *err);

enum delivery { DELIVERY_ACCEPTED, DELIVERY_REFUSED, DELIVERY_IN_DOUBT };

/* `path` is the message's file. Unless it is accepted, *err says why. */
enum delivery sendmail_run(const char *program, const char *from, const char *to, const char *path,
                           struct error *err);

#endif
