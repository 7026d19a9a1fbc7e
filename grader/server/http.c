#include "server/http.h"

#include <errno.h>
#include <inttypes.h>
#include <netdb.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"
#include "server/exchange.h"
#include "server/routes.h"

enum {
    MOST_CHILDREN = 8,
    MOST_FORMS_A_PERSON = 3, /* at once */
    SPARE_CONNECTIONS = 100, /* on which to say that there are too many */
    IDLE_S = 30,             /* also for all of a request's headers */
    LONGEST_BODY_S = 900,
};

struct client {
    int fd;
    int64_t deadline; /* 0 while it is the server's turn */
    struct exchange *exchange;
    int64_t waits_since; /* its number among those that wait for a child; 0 if it does not */
    struct client *next;
};

struct server {
    struct site *site;
    struct MHD_Daemon *daemon;
    struct client *clients;
    int64_t client_count, waited_count;
    struct client *handled[MOST_CHILDREN];
    struct rates rates;
    bool is_stopping;
};

int http_listen(const struct site *site, int *port, struct error *err)
{
    char service[NI_MAXSERV];
    snprintf(service, sizeof service, "%d", *port);
    struct addrinfo *found, hints = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
    if (getaddrinfo(site->listen, service, &hints, &found))
        return error_set(err, "cannot listen at '%s': it is not an IP address", site->listen);
    int fd = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) ||
        bind(fd, found->ai_addr, found->ai_addrlen) || listen(fd, SOMAXCONN) ||
        getsockname(fd, found->ai_addr, &found->ai_addrlen) ||
        getnameinfo(found->ai_addr, found->ai_addrlen, NULL, 0, service, sizeof service,
                    NI_NUMERICSERV)) {
        error_write(err, 1, "cannot listen at %s, port %d", site->listen, *port);
        descriptor_release(&fd);
    }
    freeaddrinfo(found);
    *port = (int)strtol(service, NULL, 10);
    return fd;
}

static struct client *client_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static void note_connection(void *context, struct MHD_Connection *connection, void **own,
                            enum MHD_ConnectionNotificationCode event)
{
    struct server *server = context;
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        struct client *client = *own = xcalloc(1, sizeof *client);
        client->fd =
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        client->deadline = time(NULL) + IDLE_S;
        client->next = server->clients;
        server->clients = client;
        server->client_count++;
        return;
    }
    for (struct client **at = &server->clients; *at; at = &(*at)->next)
        if (*at == *own) {
            *at = (*at)->next;
            server->client_count--;
            break;
        }
    free(*own);
}

static void note_end(void *context, struct MHD_Connection *connection, void **exchange,
                     enum MHD_RequestTerminationCode why)
{
    (void)context, (void)why;
    struct client *client = client_of(connection);
    client->exchange = NULL;
    client->deadline = time(NULL) + IDLE_S;
    if (*exchange)
        exchange_free(*exchange);
}

/* Each holds memory or disk until it is handled. */
static void check_forms_at_once(const struct server *server, struct request *request)
{
    int count = 0;
    for (const struct client *client = server->clients; client; client = client->next) {
        const struct request *other = client->exchange ? &client->exchange->request : NULL;
        count += other && other->route && other->route->method == POST &&
                 text_equal(other->form_key, request->form_key);
    }
    if (count > MOST_FORMS_A_PERSON)
        reply_refuse(request, HTTP_TOO_MANY,
                     "Nothing was done: you may send %d forms at once. Wait for the others.",
                     MOST_FORMS_A_PERSON);
}

static struct exchange *begin(struct server *server, struct MHD_Connection *connection,
                              const char *method, const char *path)
{
    struct client *client = client_of(connection);
    struct exchange *exchange = client->exchange = xcalloc(1, sizeof *exchange);
    struct request *request = &exchange->request;
    exchange->connection = connection;
    client->deadline = time(NULL) + LONGEST_BODY_S;
    request_init(request, server->site);
    if (server->client_count > server->site->connections || server->is_stopping) {
        request->wants_text = true;
        reply_add_header(request, "Retry-After", "5");
        reply_add_header(request, "Connection", "close");
        reply_refuse(request, HTTP_BUSY, "The server %s. Try again in a few seconds.",
                     server->is_stopping ? "is stopping" : "has all the connections that it takes");
        return exchange;
    }
    exchange_begin(exchange, &server->rates, method, path);
    if (!request->reply.status && request->route->method == POST)
        check_forms_at_once(server, request);
    return exchange;
}

/* libmicrohttpd calls this with the headers, with each piece of the body, and at its end; and once
 * more when a connection is resumed. */
static enum MHD_Result answer(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *bytes,
                              size_t *count, void **state)
{
    (void)version;
    struct server *server = context;
    struct exchange *exchange = *state;
    if (!exchange) {
        exchange = *state = begin(server, connection, method, path);
        return exchange->request.reply.status ? exchange_send_reply(exchange) : MHD_YES;
    }
    struct request *request = &exchange->request;
    if (*count) {
        exchange_take_body(exchange, bytes, *count);
        *count = 0;
        return MHD_YES;
    }
    if (!exchange->is_whole)
        exchange_end_body(exchange);
    if (!request->reply.status && request->route->method == GET && !request->route->is_slow)
        router_handle(request);
    if (request->reply.status)
        return exchange_send_reply(exchange);
    client_of(connection)->waits_since = ++server->waited_count;
    client_of(connection)->deadline = 0;
    MHD_suspend_connection(connection);
    return MHD_YES;
}

static struct client *longest_waiting(const struct server *server)
{
    struct client *first = NULL;
    for (struct client *client = server->clients; client; client = client->next)
        if (client->waits_since && (!first || client->waits_since < first->waits_since))
            first = client;
    return first;
}

static void resume(struct client *client)
{
    client->deadline = time(NULL) + LONGEST_BODY_S;
    MHD_resume_connection(client->exchange->connection);
}

/* Returns whether any request is being handled. */
static bool start_children(struct server *server, struct pollfd *pipes)
{
    bool is_busy = false;
    for (size_t i = 0; i < MOST_CHILDREN; i++) {
        for (struct client *client; !server->handled[i] && (client = longest_waiting(server));) {
            struct exchange *exchange = client->exchange;
            client->waits_since = 0;
            if (handler_start(&exchange->child, &exchange->request) == 0) {
                server->handled[i] = client;
                break;
            }
            router_fail(&exchange->request);
            resume(client);
        }
        struct client *client = server->handled[i];
        pipes[i] = (struct pollfd){client ? client->exchange->child.pipe_fd : -1, POLLIN, 0};
        is_busy |= client != NULL;
    }
    return is_busy;
}

static void read_children(struct server *server, const struct pollfd *pipes)
{
    for (size_t i = 0; i < MOST_CHILDREN; i++) {
        struct client *client = server->handled[i];
        if (pipes[i].revents &&
            handler_read(&client->exchange->child, &client->exchange->request)) {
            server->handled[i] = NULL;
            resume(client);
        }
    }
}

/* libmicrohttpd's own limit is on silence, which a byte now and then would escape. */
static void drop_slow_clients(const struct server *server)
{
    int64_t now = time(NULL);
    for (const struct client *client = server->clients; client; client = client->next)
        if (client->deadline && client->deadline < now)
            shutdown(client->fd, SHUT_RDWR);
}

static void follow_stores(const struct server *server)
{
    for (const struct client *client = server->clients; client; client = client->next) {
        struct request *request = client->exchange ? &client->exchange->request : NULL;
        if (request)
            request->store = request->served ? request->served->results.store : server->site->store;
    }
}

static int run(struct server *server, int signal_fd, int watched_fd, struct error *err)
{
    enum { SIGNALS = MOST_CHILDREN, WATCHED, DAEMON, POLLED };
    int daemon_fd = MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    int status = 0;
    for (;;) {
        struct pollfd polled[POLLED];
        if (!start_children(server, polled) && server->is_stopping)
            return status;
        polled[SIGNALS] = (struct pollfd){server->is_stopping ? -1 : signal_fd, POLLIN, 0};
        polled[WATCHED] = (struct pollfd){server->is_stopping ? -1 : watched_fd, POLLIN, 0};
        polled[DAEMON] = (struct pollfd){daemon_fd, POLLIN, 0};
        MHD_UNSIGNED_LONG_LONG wait_ms = 1000;
        MHD_get_timeout(server->daemon, &wait_ms);
        poll(polled, POLLED, wait_ms < 1000 ? (int)wait_ms : 1000);
        if (polled[WATCHED].revents && !polled[SIGNALS].revents)
            status = error_set(err, "the process that runs the queue has ended");
        server->is_stopping |= polled[SIGNALS].revents || polled[WATCHED].revents;
        read_children(server, polled);
        MHD_run(server->daemon);
        drop_slow_clients(server);
        struct error why;
        if (site_mend(server->site, &why)) {
            fprintf(stderr, "cugrade: %s\n", why.text);
            _exit(2); /* libmicrohttpd cannot stop while connections are suspended */
        }
        follow_stores(server);
    }
}

/* A connection may also have a file open, to send or to receive. */
static int raise_descriptor_limit(rlim_t connections, struct error *err)
{
    struct rlimit limit;
    rlim_t wanted = 2 * connections + 100;
    getrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_cur < wanted &&
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){wanted, limit.rlim_max}))
        return error_set(err,
                         "the server needs %ju open files, and may have %ju; raise `ulimit -n`, or "
                         "lower `connections` in server.ini",
                         (uintmax_t)wanted, (uintmax_t)limit.rlim_max);
    return 0;
}

static int catch_signals(void)
{
    sigset_t stopping, blocked;
    sigemptyset(&stopping);
    sigaddset(&stopping, SIGINT);
    sigaddset(&stopping, SIGTERM);
    blocked = stopping;
    sigaddset(&blocked, SIGPIPE);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    return signalfd(-1, &stopping, SFD_CLOEXEC);
}

int http_serve(struct site *site, int socket_fd, int watched_fd, struct error *err)
{
    struct server server = {.site = site};
    unsigned connections = site->connections + SPARE_CONNECTIONS;
    /* Behind a proxy all connections come from one address. */
    bool is_direct =
        !text_starts(site->listen, "127.") && !text_equal(site->listen, "::1") && !*site->key;
    SCOPED_CLOSE int signal_fd = catch_signals();
    if (raise_descriptor_limit(connections, err))
        return -1;
    // clang-format off
    server.daemon = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, answer, &server,
        MHD_OPTION_LISTEN_SOCKET, socket_fd,
        MHD_OPTION_CONNECTION_LIMIT, connections,
        MHD_OPTION_PER_IP_CONNECTION_LIMIT, is_direct ? connections / 4 : 0,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_S,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)4 * MOST_HEADER_BYTES,
        MHD_OPTION_NOTIFY_CONNECTION, note_connection, &server,
        MHD_OPTION_NOTIFY_COMPLETED, note_end, &server,
        MHD_OPTION_END);
    // clang-format on
    if (!server.daemon)
        return error_errno(err, "cannot start libmicrohttpd");
    int status = run(&server, signal_fd, watched_fd, err);
    MHD_run(server.daemon);
    MHD_stop_daemon(server.daemon);
    rates_free(&server.rates);
    return status;
}
