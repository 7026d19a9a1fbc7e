/* The part of the mock driver that the grader's own context uses. Device memory is a memfd. A
 * runner has no writable file in common with the grader, so it fetches that from a socket. */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "gpu/gate.h"
#include "tests/mock-gpu/mock.h"

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters): the signatures are the driver's

enum { OUT_OF_MEMORY = 2, DEVICES_UNAVAILABLE = 46, UNKNOWN = 999, MOST_BLOCKS = 8 };

static struct block {
    void *start;
    size_t bytes;
    int fd;
} blocks[MOST_BLOCKS], *shared;

static int own_card, context_fd, listener_fd;
static pthread_t server;

static struct block *block_at(uint64_t start)
{
    struct block *block = blocks;
    while ((uint64_t)block->start != start)
        block++;
    return block;
}

/* The folder's own path may be too long for a socket's. */
static struct sockaddr_un socket_address(long card, int *folder_fd)
{
    char path[PATH_MAX];
    card_path(path, "memory", card);
    *strrchr(path, '/') = '\0';
    *folder_fd = open(path, O_PATH | O_CLOEXEC);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/memory-%ld", *folder_fd,
             card);
    return address;
}

/* Sends *fd if `sends`, and otherwise receives it. */
static void pass_descriptor(int socket_fd, int *fd, bool sends)
{
    union {
        struct cmsghdr header;
        char room[CMSG_SPACE(sizeof *fd)];
    } control = {.header = {CMSG_LEN(sizeof *fd), SOL_SOCKET, SCM_RIGHTS}};
    struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    memcpy(CMSG_DATA(&control.header), fd, sizeof *fd);
    if (sends)
        sendmsg(socket_fd, &message, MSG_NOSIGNAL);
    else if (recvmsg(socket_fd, &message, 0) == 1)
        memcpy(fd, CMSG_DATA(&control.header), sizeof *fd);
}

static void *serve_memory(void *unused)
{
    for (int fd; (fd = accept4(listener_fd, NULL, NULL, SOCK_CLOEXEC)) >= 0; close(fd))
        pass_descriptor(fd, &shared->fd, true);
    return NULL;
}

/* A second context on a card fails, since the grader may hold one only while it is alone there. */
int cuDevicePrimaryCtxRetain(void **context, int card)
{
    char path[PATH_MAX];
    card_path(path, "serial", own_card = card);
    context_fd = open(path, O_RDONLY | O_CLOEXEC);
    if (card_number("exclusive", card) || flock(context_fd, LOCK_EX | LOCK_NB))
        return DEVICES_UNAVAILABLE;
    int folder_fd;
    struct sockaddr_un address = socket_address(card, &folder_fd);
    unlink(address.sun_path);
    listener_fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool failed = bind(listener_fd, (void *)&address, sizeof address) || listen(listener_fd, 1) ||
                  pthread_create(&server, NULL, serve_memory, NULL);
    close(folder_fd);
    *context = failed ? NULL : blocks;
    return failed ? UNKNOWN : 0;
}

int cuDevicePrimaryCtxRelease_v2(int card)
{
    shutdown(listener_fd, SHUT_RDWR);
    pthread_join(server, NULL);
    close(listener_fd);
    return close(context_fd);
}

int cuMemAlloc_v2(uint64_t *start, size_t bytes)
{
    int fd = card_number("full", own_card) ? -1 : memfd_create("device", MFD_CLOEXEC);
    if (fd < 0 || ftruncate(fd, (off_t)bytes))
        return OUT_OF_MEMORY;
    void *mapped = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    *block_at(0) = (struct block){mapped, bytes, fd};
    *start = (uint64_t)mapped;
    return 0;
}

int cuMemFree_v2(uint64_t start)
{
    struct block *block = block_at(start);
    munmap(block->start, block->bytes);
    block->start = NULL;
    return close(block->fd);
}

int cuIpcGetMemHandle(struct shared_handle *handle, uint64_t start)
{
    shared = block_at(start);
    handle->bytes[0] = (char)own_card;
    return 0;
}

/* For card.c: maps what the handle stands for, or returns NULL. */
void *mock_map_shared(const char *handle, size_t *bytes)
{
    int folder_fd, fd = -1, socket_fd = socket(AF_UNIX, SOCK_STREAM, 0);
    struct sockaddr_un address = socket_address(*handle, &folder_fd);
    if (!card_number("unshared", *handle) && !connect(socket_fd, (void *)&address, sizeof address))
        pass_descriptor(socket_fd, &fd, false);
    struct stat status = {0};
    fstat(fd, &status);
    void *mapped = mmap(NULL, *bytes = status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    close(socket_fd);
    close(folder_fd);
    return mapped == MAP_FAILED ? NULL : mapped;
}

int cuStreamSynchronize(void *stream)
{
    return card_number("lost", own_card) ? UNKNOWN : 0;
}

int cuMemsetD8Async(void *to, unsigned char value, size_t bytes, void *stream)
{
    memset(to, value, bytes);
    return 0;
}

int cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes, void *stream)
{
    memcpy(to, from, bytes);
    return 0;
}

int cuMemcpyDtoHAsync_v2(void *to, const void *from, size_t bytes, void *stream)
{
    return cuMemcpyHtoDAsync_v2(to, from, bytes, stream);
}

int cuMemcpy2DAsync_v2(const struct rows_copy *copy, void *stream)
{
    for (size_t row = 0; row < copy->height; row++)
        memcpy((char *)copy->to.host + row * copy->to.pitch,
               (char *)copy->from.device + row * copy->from.pitch, copy->width);
    return 0;
}

int cuMemHostGetDevicePointer_v2(void **device, void *host, unsigned flags)
{
    *device = host;
    return 0;
}

/* The only kernel with arguments is the gate, and this one keeps nobody out. */
int cuLaunchKernel(void *kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned x,
                   unsigned y, unsigned z, unsigned shared_bytes, void *stream, void ***arguments,
                   void **extra)
{
    if (!arguments)
        return 0;
    struct gate_signals *signals = *arguments[4];
    long stolen_ms = *arguments[2] ? card_number("stolen", own_card) : 0;
    memmove(*arguments[1], *arguments[0], (size_t)*arguments[2]);
    usleep(1000 * stolen_ms);
    *signals = (struct gate_signals){.is_ready = true, .lost_ns = stolen_ms * 1000000};
    return 0;
}

int cuModuleGetFunction(const void **kernel, void *module, const char *name)
{
    *kernel = name;
    return 0;
}

#define DOES_NOTHING(name)                                                                         \
    int name(void)                                                                                 \
    {                                                                                              \
        return 0;                                                                                  \
    }

DOES_NOTHING(cuCtxCreate_v2)
DOES_NOTHING(cuCtxDestroy_v2)
DOES_NOTHING(cuCtxSetCurrent)
DOES_NOTHING(cuMemHostRegister_v2)
DOES_NOTHING(cuMemHostUnregister)
DOES_NOTHING(cuModuleLoadData)
// NOLINTEND(misc-unused-parameters)
