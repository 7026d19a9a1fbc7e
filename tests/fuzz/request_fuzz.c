/* Whatever bytes a client sends, through libmicrohttpd and a socket pair: a handler is reached only
 * by somebody who may ask, with fields that are text, and a file's name stays one short name. The
 * handlers that write are not run. */
#include <sqlite3.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/embed.h"
#include "base/files.h"
#include "base/scratch.h"
#include "gradebook/receipts.h"
#include "server/exchange.h"
#include "server/routes.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

EMBED(made_up_rows, "tests/fuzz/request.sql");

static struct scratch scratch;
static struct course course;
static struct site site;
static struct MHD_Daemon *daemon_of_all;
static char *token;

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void check_admitted(struct request *request)
{
    enum access access = request->route->access;
    require(access == FOR_ANYBODY || request->person.kind);
    require(access != FOR_STAFF || request->person.kind == PERSON_STAFF);
    for (size_t i = 0; i < request->field_count; i++) {
        const struct buffer *value = &request->fields[i].value;
        require(text_is_utf8(buffer_text(value), value->length));
    }
    if (request->file_name) {
        SCOPED_FREE char *name = receipts_file_name(request->file_name);
        require(request->route->takes_file && !strpbrk(name, "/\\\r\n") && strlen(name) < 256);
        require(text_is_utf8(name, strlen(name)));
        require(lseek(request->file_fd, 0, SEEK_END) == request->file_bytes);
    }
    if (request->route->method == GET && !request->route->is_slow)
        router_handle(request);
    else
        reply_redirect(request, "%s", url_part(request, request_field(request, "page")));
}

static enum MHD_Result answer(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *bytes,
                              size_t *count, void **state)
{
    (void)context, (void)version;
    struct exchange *exchange = *state;
    if (!exchange) {
        struct rates rates = {0};
        exchange = *state = xcalloc(1, sizeof *exchange);
        exchange->connection = connection;
        request_init(&exchange->request, &site);
        exchange_begin(exchange, &rates, method, path);
        rates_free(&rates);
        if (!exchange->request.reply.status)
            return MHD_YES;
    } else if (*count) {
        exchange_take_body(exchange, bytes, *count);
        *count = 0;
        return MHD_YES;
    } else {
        exchange_end_body(exchange);
    }
    if (!exchange->request.reply.status)
        check_admitted(&exchange->request);
    require(exchange->request.reply.status != HTTP_SERVER_FAULT);
    return exchange_send_reply(exchange);
}

static void note_end(void *context, struct MHD_Connection *connection, void **exchange,
                     enum MHD_RequestTerminationCode why)
{
    (void)context, (void)connection, (void)why;
    if (*exchange)
        exchange_free(*exchange);
}

static void remove_scratch(void)
{
    scratch_remove(&scratch);
}

/* One assignment, with Ann on its roster. */
static void set_up(void)
{
    static const char CONFIG[] = "[staff]\ntess = Tess\n[proxy]\nuser_header = X-User\n"
                                 "key = 01234567890123456789\n";
    struct error err;
    require(!scratch_make(&scratch, &err) && !atexit(remove_scratch));
    course.root = scratch.path;
    SCOPED_FREE char *config = path_join(scratch.path, "server.ini");
    SCOPED_FREE char *path = path_join(scratch.path, "quiz");
    SCOPED_RESULTS struct results results = {0};
    require(!file_write(config, CONFIG, strlen(CONFIG), &err) &&
            !results_open(&results, path, "quiz", RESULTS_CREATE, &err) &&
            !site_open(&site, &course, scratch.path, &err));
    sqlite3 *db;
    require(!sqlite3_open(store_path(results.store), &db) &&
            !sqlite3_exec(db, made_up_rows, NULL, NULL, NULL) && !sqlite3_close(db));
    site_add(&site, "quiz", path);
    require(!site_record(&site, 80, &err) && !site_connect(&site, &err));
    token = links_of_person(&site, &(struct person){PERSON_STUDENT, "ann", "", ""});
    daemon_of_all = MHD_start_daemon(MHD_USE_NO_LISTEN_SOCKET, 0, NULL, NULL, answer, NULL,
                                     MHD_OPTION_NOTIFY_COMPLETED, note_end, NULL, MHD_OPTION_END);
    require(daemon_of_all);
}

static void run_and_drain(int fd)
{
    char reply[1 << 16];
    MHD_run(daemon_of_all);
    while (recv(fd, reply, sizeof reply, MSG_DONTWAIT) > 0)
        MHD_run(daemon_of_all);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!daemon_of_all)
        set_up();
    SCOPED_BUFFER struct buffer sent = {0};
    for (size_t i = 1; i < size; i++)
        if (data[i] == '@')
            buffer_add_text(&sent, path_name(token));
        else
            buffer_add(&sent, &data[i], 1);
    int ends[2];
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    require(!socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
    require(
        MHD_add_connection(daemon_of_all, ends[0], (struct sockaddr *)&address, sizeof address));
    size_t piece = size && data[0] ? data[0] + sent.length / 64 : sent.length;
    for (size_t at = 0; at < sent.length; at += piece) {
        send(ends[1], sent.data + at, piece < sent.length - at ? piece : sent.length - at,
             MSG_NOSIGNAL | MSG_DONTWAIT);
        run_and_drain(ends[1]);
    }
    run_and_drain(ends[1]);
    close(ends[1]);
    do
        MHD_run(daemon_of_all);
    while (
        MHD_get_daemon_info(daemon_of_all, MHD_DAEMON_INFO_CURRENT_CONNECTIONS)->num_connections);
    return 0;
}
