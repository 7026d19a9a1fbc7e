/* Inside the server: between libmicrohttpd's connection and a struct request. */
#ifndef CUGRADE_SERVER_EXCHANGE_H
#define CUGRADE_SERVER_EXCHANGE_H

#include <microhttpd.h>

#include "server/handler.h"
#include "server/rates.h"

enum { MOST_HEADER_BYTES = 1 << 14 };

struct exchange {
    struct request request;
    struct MHD_Connection *connection;
    struct MHD_PostProcessor *parser;
    bool has_link_in_header;
    bool is_whole; /* all of the request has come */
    struct handler child;
};

/* Takes the headers: finds the person and the route, and replies if that is the end of it. */
void exchange_begin(struct exchange *exchange, struct rates *rates, const char *method,
                    const char *path);

void exchange_take_body(struct exchange *exchange, const char *bytes, size_t count);
void exchange_end_body(struct exchange *exchange);

enum MHD_Result exchange_send_reply(struct exchange *exchange);

void exchange_free(struct exchange *exchange);

#endif
