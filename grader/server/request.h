/* One request and its reply, as a route's handler sees them. By the time that a handler runs, the
 * person may ask what they ask, the form is whole, and it is known not to be forged.
 *
 * A handler ends in one reply_ function. Those return 0 once there is a reply, a refusal included.
 * A handler returns -1, with request->err filled, only for the server's own fault. That goes to the
 * log, and only staff are shown its text. */
#ifndef CUGRADE_SERVER_REQUEST_H
#define CUGRADE_SERVER_REQUEST_H

#include "gradebook/gradebook.h"
#include "server/people.h"

enum {
    HTTP_OK = 200,
    HTTP_SEE_OTHER = 303,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_NOT_ALLOWED = 405,
    HTTP_CONFLICT = 409,
    HTTP_LENGTH_REQUIRED = 411,
    HTTP_TOO_LARGE = 413,
    HTTP_TOO_MANY = 429,
    HTTP_HEADERS_TOO_LARGE = 431,
    HTTP_SERVER_FAULT = 500,
    HTTP_BUSY = 503,
};

/* What a reply holds. That decides what a browser lets it do. */
enum content {
    CONTENT_PAGE,   /* ours; scripts and frames only from this server */
    CONTENT_REPORT, /* a page that scoreboard/ makes, which may have scripts of its own */
    CONTENT_STYLE,
    CONTENT_SCRIPT,
    CONTENT_TEXT,
    CONTENT_PDF,      /* a student's; our pages may frame it */
    CONTENT_DOWNLOAD, /* anything else, such as a student's file: never shown */
};

struct reply {
    int status; /* 0 while there is no reply */
    enum content content;
    struct buffer body;
    struct buffer path;    /* of a file to send in place of the body */
    struct buffer headers; /* further ones, a line "Name: value" each */
};

struct form_field {
    const char *name;
    struct buffer value; /* UTF-8, with "\n" for the end of a line */
};

struct request {
    struct site *site;
    const struct route *route;
    struct arena arena; /* for whatever should last as long as the request */
    bool wants_text;    /* it comes from `make submit` or a script, and not from a browser */
    bool is_cross_site; /* the browser says that another site has led here */
    int64_t time;       /* when its last byte arrived */

    struct person person;
    const char *login;    /* that the proxy vouches for, or NULL */
    const char *form_key; /* each form needs <input type="hidden" name="form_key"> with this */

    struct served *served; /* NULL unless the route has {assignment} */
    struct store *store;   /* of those results, or else the site's */
    const char *base;      /* the address of the assignment's page, or of the home page, with "/" */

    /* The route's parameters, and then those of the query or the form. */
    struct form_field *fields;
    size_t field_count;

    /* The form's one file, if the route takes one. */
    const char *file_name;
    int file_fd; /* -1 if there is none */
    int64_t file_bytes;

    struct assignment assignment; /* for request_gradebook */
    struct reply reply;
    struct error err;
};

void request_init(struct request *request, struct site *site);
void request_free(struct request *request);

/* The first of that name, or "". */
const char *request_field(const struct request *request, const char *name);

/* The assignment's gradebook, with its cases and policy as they are on the disk now. That takes
 * some time, so it is for routes that post or are marked as slow. */
int request_gradebook(struct request *request, struct gradebook *gradebook);

/* Fills a template of scoreboard/pages/ from the query's first row, or says 404 if there is none.
 * Around that row lies that of the query `request_row`: see server-top.html for its use. */
#define reply_page(request, file, query, ...)                                                      \
    reply_page_with(request, file, query, BINDINGS(__VA_ARGS__))
int reply_page_with(struct request *request, const char *file, const char *query,
                    const struct binding *values);

/* Takes over the bytes. */
int reply_bytes(struct request *request, enum content content, struct buffer *bytes);

/* Sends the file `name` of the folder. Says 404 if it is absent, or if any part of the name starts
 * with a dot. */
int reply_file(struct request *request, enum content content, const char *folder, const char *name);

/* Sends the browser to that address under request->base. Use url_part for what is not ours. */
int reply_redirect(struct request *request, const char *format, ...) PRINTF_LIKE(2);

/* A page, or plain text, with that status and message. */
int reply_refuse(struct request *request, int status, const char *format, ...) PRINTF_LIKE(3);
int reply_not_found(struct request *request);

/* The value must hold no line break. */
void reply_add_header(struct request *request, const char *name, const char *value);

/* The text as one part of an address. */
const char *url_part(struct request *request, const char *text);

#endif
