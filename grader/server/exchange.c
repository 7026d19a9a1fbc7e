#include "server/exchange.h"

#include <fcntl.h>
#include <inttypes.h>
#include <netdb.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"
#include "server/form.h"
#include "server/home.h"
#include "server/routes.h"

enum { PARSER_BYTES = 1 << 13 };

#define PAGE_POLICY                                                                                \
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "                 \
    "base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
#define INERT_POLICY "default-src 'none'; frame-ancestors 'none'; sandbox"

static const struct {
    const char *type, *policy;
} CONTENTS[] = {
    [CONTENT_PAGE] = {"text/html; charset=utf-8", PAGE_POLICY},
    [CONTENT_REPORT] = {"text/html; charset=utf-8",
                        PAGE_POLICY "; script-src 'self' 'unsafe-inline'"},
    [CONTENT_STYLE] = {"text/css; charset=utf-8", INERT_POLICY},
    [CONTENT_SCRIPT] = {"text/javascript; charset=utf-8", INERT_POLICY},
    [CONTENT_TEXT] = {"text/plain; charset=utf-8", INERT_POLICY},
    [CONTENT_PDF] = {"application/pdf", "default-src 'none'; frame-ancestors 'self'; sandbox"},
    [CONTENT_DOWNLOAD] = {"application/octet-stream", INERT_POLICY},
};

static const char *value_of(const struct exchange *exchange, enum MHD_ValueKind kind,
                            const char *name)
{
    const char *value = MHD_lookup_connection_value(exchange->connection, kind, name);
    return value ? value : "";
}

static const char *header(const struct exchange *exchange, const char *name)
{
    return value_of(exchange, MHD_HEADER_KIND, name);
}

static bool is_from_proxy(const struct exchange *exchange)
{
    return secret_matches(header(exchange, "X-Cugrade-Key"), exchange->request.site->key);
}

static void identify(struct exchange *exchange)
{
    static const char BEARER[] = "Bearer ";
    struct request *request = &exchange->request;
    const struct site *site = request->site;
    const char *authorization = header(exchange, "Authorization");
    const char *login = is_from_proxy(exchange) ? header(exchange, site->user_header) : "";
    request->login = *login ? login : NULL;
    exchange->has_link_in_header = text_starts(authorization, BEARER);
    if (exchange->has_link_in_header)
        request->person = person_of_token(site, authorization + strlen(BEARER), &request->arena);
    else if (*login)
        request->person = person_of_login(site, login, &request->arena);
    if (!exchange->has_link_in_header && !request->person.kind)
        request->person = person_of_token(
            site, value_of(exchange, MHD_COOKIE_KIND, home_cookie_name(site)), &request->arena);
    request->form_key = person_form_key(&request->person, site, &request->arena);
}

/* People are counted one by one, so that nobody can use up another's share. */
static const char *client_of(struct exchange *exchange)
{
    struct request *request = &exchange->request;
    if (request->person.kind)
        return arena_printf(&request->arena, "%d %s", request->person.kind, request->person.id);
    if (is_from_proxy(exchange))
        return arena_printf(&request->arena, "%.64s", header(exchange, "X-Real-IP"));
    const union MHD_ConnectionInfo *info =
        MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS);
    char *host = arena_alloc(&request->arena, NI_MAXHOST);
    getnameinfo(info->client_addr, sizeof(struct sockaddr_in6), host, NI_MAXHOST, NULL, 0,
                NI_NUMERICHOST);
    return host;
}

/* A stranger who is about to sign in is not held up by others at their address. */
static void check_rate(struct exchange *exchange, struct rates *rates)
{
    struct request *request = &exchange->request;
    int64_t most = request->site->requests_per_minute, now = time(NULL);
    if (!request->person.kind && !request->reply.status &&
        person_of_token(request->site, request_field(request, "token"), &request->arena).kind)
        return;
    if (rates_count(rates, client_of(exchange), now) <= most)
        return;
    buffer_free(&request->reply.headers);
    reply_add_header(request, "Retry-After",
                     arena_printf(&request->arena, "%" PRId64, 60 - now % 60));
    reply_refuse(request, HTTP_TOO_MANY,
                 "You may make %" PRId64 " requests a minute. Wait a little, and try again.", most);
}

static enum MHD_Result add_argument(void *request, enum MHD_ValueKind kind, const char *name,
                                    size_t name_bytes, const char *value, size_t value_bytes)
{
    (void)kind, (void)name_bytes;
    form_add(request, name, value, value_bytes);
    return ((struct request *)request)->reply.status ? MHD_NO : MHD_YES;
}

static enum MHD_Result add_piece(void *request, enum MHD_ValueKind kind, const char *name,
                                 const char *file_name, const char *type, const char *encoding,
                                 const char *bytes, uint64_t offset, size_t count)
{
    (void)kind, (void)type, (void)encoding;
    form_take(request, name, file_name, offset, bytes, count);
    return MHD_YES;
}

static void expect_body(struct exchange *exchange, enum method method)
{
    struct request *request = &exchange->request;
    const char *length = header(exchange, "Content-Length");
    bool is_chunked = *header(exchange, "Transfer-Encoding");
    if (method == GET && (is_chunked || strtoull(length, NULL, 10))) {
        reply_refuse(request, HTTP_BAD_REQUEST, "A GET has no body.");
    } else if (method == GET) {
        MHD_get_connection_values_n(exchange->connection, MHD_GET_ARGUMENT_KIND, add_argument,
                                    request);
    } else {
        form_expect(request, is_chunked || !*length ? NULL : length);
        exchange->parser =
            MHD_create_post_processor(exchange->connection, PARSER_BYTES, add_piece, request);
    }
}

void exchange_begin(struct exchange *exchange, struct rates *rates, const char *method,
                    const char *path)
{
    struct request *request = &exchange->request;
    bool is_post = text_equal(method, "POST");
    request->wants_text = text_starts(header(exchange, "Accept"), "text/plain");
    request->is_cross_site = text_ends(header(exchange, "Sec-Fetch-Site"), "-site");
    if (MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE)
            ->header_size > MOST_HEADER_BYTES) {
        reply_refuse(request, HTTP_HEADERS_TOO_LARGE,
                     "A request's address and headers may have %d KiB.", MOST_HEADER_BYTES >> 10);
        return;
    }
    identify(exchange);
    if (is_post || text_equal(method, "GET") || text_equal(method, "HEAD")) {
        router_admit(request, is_post ? POST : GET, path);
    } else {
        reply_add_header(request, "Allow", "GET, HEAD, POST");
        reply_refuse(request, HTTP_NOT_ALLOWED, "This server knows only GET, HEAD and POST.");
    }
    check_rate(exchange, rates);
    if (!request->reply.status)
        expect_body(exchange, is_post ? POST : GET);
}

static void refuse_body(struct request *request)
{
    if (!request->reply.status)
        reply_refuse(request, HTTP_BAD_REQUEST, "Nothing was done: that is not a whole form.");
}

void exchange_take_body(struct exchange *exchange, const char *bytes, size_t count)
{
    if (!exchange->request.reply.status &&
        (!exchange->parser || MHD_post_process(exchange->parser, bytes, count) == MHD_NO))
        refuse_body(&exchange->request);
}

void exchange_end_body(struct exchange *exchange)
{
    exchange->is_whole = true;
    exchange->request.time = time(NULL);
    /* This also hands over the last field. */
    if (exchange->parser && MHD_destroy_post_processor(exchange->parser) == MHD_NO)
        refuse_body(&exchange->request);
    exchange->parser = NULL;
    form_finish(&exchange->request, exchange->has_link_in_header);
}

static struct MHD_Response *make_response(struct request *request)
{
    struct reply *reply = &request->reply;
    if (reply->path.length) {
        struct stat status;
        int fd = open(reply->path.data, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
        if (fd >= 0 && !fstat(fd, &status))
            return MHD_create_response_from_fd(status.st_size, fd);
        error_write(&request->err, 1, "cannot read '%s'", reply->path.data);
        descriptor_release(&fd);
        router_fail(request);
    }
    size_t length = reply->body.length;
    return MHD_create_response_from_buffer(length, buffer_take(&reply->body),
                                           MHD_RESPMEM_MUST_FREE);
}

enum MHD_Result exchange_send_reply(struct exchange *exchange)
{
    struct request *request = &exchange->request;
    struct reply *reply = &request->reply;
    struct MHD_Response *response = make_response(request);
    if (!response)
        return MHD_NO;
    reply_add_header(request, "Content-Type", CONTENTS[reply->content].type);
    reply_add_header(request, "Content-Security-Policy", CONTENTS[reply->content].policy);
    reply_add_header(request, "X-Content-Type-Options", "nosniff");
    reply_add_header(request, "Referrer-Policy", "no-referrer");
    reply_add_header(request, "Cache-Control", "no-store");
    if (reply->content == CONTENT_DOWNLOAD && !strstr(reply->headers.data, "Content-Disposition:"))
        reply_add_header(request, "Content-Disposition", "attachment");
    for (char *rest = reply->headers.data, *line; *(line = strsep(&rest, "\n"));) {
        const char *name = strsep(&line, ":");
        MHD_add_response_header(response, name, line + 1);
    }
    enum MHD_Result result = MHD_queue_response(exchange->connection, reply->status, response);
    MHD_destroy_response(response);
    return result;
}

void exchange_free(struct exchange *exchange)
{
    /* Drops whatever the parser still hands over. */
    exchange->request.reply.status = HTTP_BAD_REQUEST;
    if (exchange->parser)
        MHD_destroy_post_processor(exchange->parser);
    request_free(&exchange->request);
    free(exchange);
}
