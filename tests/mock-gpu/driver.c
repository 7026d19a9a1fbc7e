/* Stands in for both libcuda.so.1 and libnvidia-ml.so.1. The files beside it say what cards there
 * are and how they fare: machine.bash describes them. */
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mount.h>
#include <unistd.h>

#include "tests/mock-gpu/mock.h"

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum { DEVICES_UNAVAILABLE = 46, NO_DEVICE = 100 };
enum { ATTRIBUTE_COMPUTE_MODE = 20, ATTRIBUTE_MAJOR = 75, MODE_EXCLUSIVE_PROCESS = 3 };
enum { ATTRIBUTE_MEMORY_KHZ = 36, ATTRIBUTE_BUS_BITS = 37 };
enum { NVML_NOT_SUPPORTED = 3, NVML_NOT_FOUND = 6, NVML_INSUFFICIENT_SIZE = 7 };

/* NVML's handle is a card's number, and that plus INSTANCE for its MIG instance. */
enum { MOST_CARDS = 10, INSTANCE = 100 };

void card_path(char path[PATH_MAX], const char *name, long card)
{
    Dl_info self;
    dladdr((void *)card_path, &self);
    snprintf(path, PATH_MAX, "%.*s/%s-%ld", (int)(strrchr(self.dli_fname, '/') - self.dli_fname),
             self.dli_fname, name, card);
}

long card_number(const char *name, long card)
{
    char path[PATH_MAX], text[32] = "";
    card_path(path, name, card);
    FILE *file = fopen(path, "r");
    if (!file)
        return 0;
    long number = fgets(text, sizeof text, file) ? strtol(text, NULL, 10) : 0;
    fclose(file);
    return number;
}

/* A UUID ends with its card's digit, so this reads one as well as a plain number. */
static long card_named(const char *name, size_t length)
{
    return length ? name[length - 1] - '0' : -1;
}

/* Returns a descriptor that shuts other processes out, or -1 if one has the card. */
static int take_exclusively(long card)
{
    char path[PATH_MAX];
    card_path(path, "exclusive", card);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (flock(fd, LOCK_EX | LOCK_NB) == 0)
        return fd;
    close(fd);
    return -1;
}

/* The nodes are those that mock_mig in machine.bash lists. */
static bool may_use_instance(long instance)
{
    char outer[64], inner[64];
    snprintf(outer, sizeof outer, "/dev/nvidia-caps/nvidia-cap%ld1", instance);
    snprintf(inner, sizeof inner, "/dev/nvidia-caps/nvidia-cap%ld2", instance);
    return access(outer, R_OK) == 0 && access(inner, R_OK) == 0;
}

/* A divided card's own UUID would select its first instance, which is a neighbour's. */
static bool is_visible(long card)
{
    const char *names = getenv("CUDA_VISIBLE_DEVICES");
    long instance = card_number("mig", card);
    if (instance && (!may_use_instance(instance) || (names && strncmp(names, "MIG-", 4) != 0)))
        return false;
    for (; names && *names; names += strspn(names, ",")) {
        size_t length = strcspn(names, ",");
        if (card_named(names, length) == card)
            return true;
        names += length;
    }
    return !names;
}

int cuDeviceGet(int *card, int index)
{
    for (*card = 0; *card < MOST_CARDS; ++*card)
        if (card_number("serial", *card) && is_visible(*card) && index-- == 0)
            return 0;
    return NO_DEVICE;
}

int cuDeviceGetCount(int *count)
{
    int card;
    for (*count = 0; cuDeviceGet(&card, *count) == 0;)
        ++*count;
    return 0;
}

int cuInit(unsigned flags)
{
    (void)flags;
    return cuDeviceGet(&(int){0}, 0);
}

int cuGetErrorString(int status, const char **text)
{
    *text = status == NO_DEVICE ? "no CUDA-capable device is detected" : "a mock error";
    return 0;
}

int cuDriverGetVersion(int *version)
{
    *version = 99000;
    return 0;
}

int cuDeviceGetUuid(unsigned char *uuid, int card)
{
    long serial = card_number("serial", card);
    memcpy(uuid, &serial, sizeof serial);
    uuid[15] = card;
    return 0;
}

int cuDeviceGetUuid_v2(unsigned char *uuid, int card)
{
    cuDeviceGetUuid(uuid, card);
    uuid[14] = card_number("mig", card);
    return 0;
}

int cuDeviceGetName(char *name, int room, int card)
{
    snprintf(name, room, "Mock GPU %ld%s", card_number("model", card),
             card_number("mig", card) ? " MIG 1g.5gb" : "");
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int card)
{
    static const int values[] = {
        [ATTRIBUTE_MEMORY_KHZ] = 1000000, [ATTRIBUTE_BUS_BITS] = 256, [ATTRIBUTE_MAJOR] = 8};
    *value = attribute <= ATTRIBUTE_MAJOR ? values[attribute] : 0;
    if (attribute == ATTRIBUTE_COMPUTE_MODE && card_number("exclusive", card))
        *value = MODE_EXCLUSIVE_PROCESS;
    return 0;
}

/* A real driver's kernel module makes the files under /proc/driver. These are for this process. */
int nvmlInit_v2(void)
{
    char path[PATH_MAX];
    card_path(path, "proc", 0);
    if (access(path, F_OK) || access("/proc/driver/nvidia/mock", F_OK) == 0)
        return 0;
    return unshare(CLONE_NEWUSER | CLONE_NEWNS) || mount(path, "/proc/driver", "", MS_BIND, NULL);
}

int nvmlDeviceGetHandleByUUID(const char *uuid, void **card)
{
    long number = card_named(uuid, strlen(uuid));
    bool is_instance = strncmp(uuid, "MIG-", 4) == 0;
    *card = (void *)(number + is_instance * INSTANCE);
    return is_instance && !card_number("mig", number) ? NVML_NOT_FOUND : 0;
}

int nvmlDeviceGetGpuInstanceId(void *card, unsigned *id)
{
    *id = card_number("mig", (long)card - INSTANCE);
    return *id ? 0 : NVML_NOT_SUPPORTED;
}

int nvmlDeviceGetComputeInstanceId(void *card, unsigned *id)
{
    *id = 0;
    return (long)card >= INSTANCE ? 0 : NVML_NOT_SUPPORTED;
}

int nvmlDeviceGetComputeMode(void *card, unsigned *mode)
{
    *mode = card_number("exclusive", (long)card) ? MODE_EXCLUSIVE_PROCESS : 0;
    return 0;
}

int nvmlDeviceGetMinorNumber(void *card, int *minor)
{
    *minor = (int)(long)card;
    return *minor < INSTANCE ? 0 : NVML_NOT_SUPPORTED;
}

int nvmlDeviceGetComputeRunningProcesses_v2(void *card, unsigned *room, void *processes)
{
    (void)room, (void)processes;
    if (card_number("exclusive", (long)card) && close(take_exclusively((long)card)))
        return NVML_INSUFFICIENT_SIZE;
    return card_number("busy", (long)card) ? NVML_INSUFFICIENT_SIZE : 0;
}

int nvmlDeviceGetUtilizationRates(void *card, unsigned *percent)
{
    if ((long)card >= INSTANCE)
        return NVML_NOT_SUPPORTED;
    percent[0] = card_number("busy", (long)card);
    return 0;
}

/* For card.c: as a process's first call of CUDA. It keeps the context until it ends. */
int mock_open_context(void)
{
    static bool is_open;
    int card;
    if (is_open)
        return 0;
    if (cuDeviceGet(&card, 0))
        return NO_DEVICE;
    if (card_number("exclusive", card) && take_exclusively(card) < 0)
        return DEVICES_UNAVAILABLE;
    is_open = true;
    return 0;
}

/* For card.c: takes as long as this process's card does, and returns whether that is still there.
 */
bool mock_card_answers(void)
{
    int card;
    if (cuDeviceGet(&card, 0) || card_number("lost", card))
        return false;
    usleep(1000 * card_number("slow", card));
    return true;
}
