#include "server/handler.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/fork.h"
#include "server/routes.h"

enum { PART_COUNT = 3 };

/* The three buffers of the reply follow it. */
struct envelope {
    int status;
    enum content content;
    size_t lengths[PART_COUNT];
};

#define PARTS_OF(reply)                                                                            \
    {                                                                                              \
        &(reply)->body, &(reply)->path, &(reply)->headers                                          \
    }

/* A client must see its connection end when the server ends it, and a restart needs the port. */
static void close_all_but(int *keep, size_t count)
{
    int next = 3;
    for (size_t i = 0; i < count; i++)
        keep[i] = keep[i] < 0 ? -1 : fcntl(keep[i], F_DUPFD_CLOEXEC, 3 + (int)count);
    for (size_t i = 0; i < count; i++)
        keep[i] = keep[i] < 0 ? -1 : dup3(keep[i], next++, O_CLOEXEC);
    closefrom(next);
}

pid_t fork_bare(int *keep, size_t count)
{
    pid_t pid = fork_bound();
    if (pid)
        return pid;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    close_all_but(keep, count);
    return 0;
}

/* The parent's connections are forgotten, and not closed: they are the parent's. */
static void reconnect(struct request *request)
{
    struct site *site = request->site;
    site->store = NULL;
    for (size_t i = 0; i < site->served_count; i++)
        site->served[i].results = (struct results){0};
    if (site_connect(site, &request->err))
        router_fail(request);
    request->store = request->served ? request->served->results.store : site->store;
}

static int handle(struct request *request, int pipe_fd)
{
    reconnect(request);
    if (!request->reply.status)
        router_handle(request);
    struct reply *reply = &request->reply;
    const struct buffer *parts[] = PARTS_OF(reply);
    struct envelope envelope = {
        reply->status, reply->content, {parts[0]->length, parts[1]->length, parts[2]->length}};
    FILE *pipe = fdopen(pipe_fd, "w");
    if (!pipe)
        return 1;
    fwrite(&envelope, sizeof envelope, 1, pipe);
    for (size_t i = 0; i < PART_COUNT; i++)
        fwrite(buffer_text(parts[i]), 1, parts[i]->length, pipe);
    return fflush(NULL) != 0;
}

int handler_start(struct handler *child, struct request *request)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        return error_errno(&request->err, "cannot start a process");
    int keep[] = {ends[1], request->file_fd};
    pid_t pid = fork_bare(keep, COUNT(keep));
    if (pid == 0) {
        request->file_fd = keep[1];
        _exit(handle(request, keep[0]));
    }
    int status = pid < 0 ? error_errno(&request->err, "cannot start a process") : 0;
    close(ends[1]);
    if (status)
        close(ends[0]);
    else
        *child = (struct handler){pid, .pipe_fd = ends[0]};
    return status;
}

static void unpack_reply(const struct buffer *received, struct reply *reply)
{
    struct envelope envelope;
    struct buffer *parts[] = PARTS_OF(reply);
    memcpy(&envelope, received->data, sizeof envelope);
    reply->status = envelope.status;
    reply->content = envelope.content;
    const char *at = received->data + sizeof envelope;
    for (size_t i = 0; i < PART_COUNT; at += envelope.lengths[i++]) {
        buffer_free(parts[i]);
        buffer_add(parts[i], at, envelope.lengths[i]);
    }
}

bool handler_read(struct handler *child, struct request *request)
{
    char chunk[1 << 16];
    ssize_t got = read(child->pipe_fd, chunk, sizeof chunk);
    if (got > 0)
        buffer_add(&child->received, chunk, got);
    if (got > 0 || (got < 0 && errno == EINTR))
        return false;
    int status = fork_wait(&child->pid);
    if (status == 0 && child->received.length >= sizeof(struct envelope))
        unpack_reply(&child->received, &request->reply);
    if (!request->reply.status) {
        error_write(&request->err, 0, "its process ended with no reply (status %d)", status);
        router_fail(request);
    }
    close(child->pipe_fd);
    buffer_free(&child->received);
    return true;
}
