/* Stands in for both libcuda.so.1 and libnvidia-ml.so.1. The files beside it say what cards there
 * are and how they fare: machine.bash describes them. */
#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum { NO_DEVICE = 100, ATTRIBUTE_MAJOR = 75, NVML_INSUFFICIENT_SIZE = 7, MOST_CARDS = 10 };

/* The number in the file NAME-CARD, or 0 if there is none. */
static long card_number(const char *name, long card)
{
    Dl_info self;
    char path[PATH_MAX], text[32] = "";
    dladdr((void *)card_number, &self);
    snprintf(path, sizeof path, "%.*s/%s-%ld", (int)(strrchr(self.dli_fname, '/') - self.dli_fname),
             self.dli_fname, name, card);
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

static bool is_visible(long card)
{
    const char *names = getenv("CUDA_VISIBLE_DEVICES");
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
    (void)status;
    *text = "no CUDA-capable device is detected";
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

int cuDeviceGetName(char *name, int room, int card)
{
    snprintf(name, room, "Mock GPU %ld", card_number("model", card));
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int card)
{
    (void)card;
    *value = attribute == ATTRIBUTE_MAJOR ? 8 : 0;
    return 0;
}

int nvmlInit_v2(void)
{
    return 0;
}

int nvmlDeviceGetHandleByUUID(const char *uuid, void **card)
{
    *card = (void *)card_named(uuid, strlen(uuid));
    return 0;
}

int nvmlDeviceGetMinorNumber(void *card, int *minor)
{
    *minor = (int)(long)card;
    return 0;
}

int nvmlDeviceGetComputeRunningProcesses_v2(void *card, unsigned *room, void *processes)
{
    (void)room, (void)processes;
    return card_number("busy", (long)card) ? NVML_INSUFFICIENT_SIZE : 0;
}

int nvmlDeviceGetUtilizationRates(void *card, unsigned *percent)
{
    percent[0] = card_number("busy", (long)card);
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
