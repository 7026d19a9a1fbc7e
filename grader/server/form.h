/* Gathers a request's fields and its file from the pieces in which they arrive. What breaks a limit
 * gets its refusal as the request's reply, after which further pieces are dropped. */
#ifndef CUGRADE_SERVER_FORM_H
#define CUGRADE_SERVER_FORM_H

#include "server/request.h"

enum { FORM_MOST_BYTES = 1 << 20, FORM_MOST_FIELDS = 1000 };

/* Starts a field. */
void form_add(struct request *request, const char *name, const char *bytes, size_t count);

/* Refuses a body of that declared length if it is too long. `length` may be NULL. */
void form_expect(struct request *request, const char *length);

/* A piece of a posted field or, if there is a `file_name`, of the file. */
void form_take(struct request *request, const char *name, const char *file_name, uint64_t offset,
               const char *bytes, size_t count);

/* Refuses fields that are not text. Unless the person has come with their link in a header, which
 * no other site can make a browser send, it also refuses a POST without their form key. */
void form_finish(struct request *request, bool has_link_in_header);

#endif
