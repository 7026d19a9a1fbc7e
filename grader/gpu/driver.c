#include "gpu/driver.h"

#include <dlfcn.h>
#include <unistd.h>

enum { ATTRIBUTE_MAJOR = 75, ATTRIBUTE_MINOR = 76, NVML_INSUFFICIENT_SIZE = 7 };

/* Utilisation is an average over up to a second, which must first be free of our own work. */
enum { UTILISATION_WINDOW_US = 1200000, BUSY_PERCENT = 2 };

static int missing(void)
{
    return -1;
}

static void *find(void *library, const char *name)
{
    void *function = library ? dlsym(library, name) : NULL;
    return function ? function : (void *)missing;
}

/* All these functions return 0 for success. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): a list of parameters takes none
#define CALL(library, name, parameters) ((int(*) parameters)find(library, name))

static void *open_nvml_card(const char *uuid, void **card)
{
    void *nvml = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    bool failed = CALL(nvml, "nvmlInit_v2", (void))() ||
                  CALL(nvml, "nvmlDeviceGetHandleByUUID", (const char *, void **))(uuid, card);
    return failed ? NULL : nvml;
}

static void describe_card(void *cuda, int card, int driver_version, FILE *out)
{
    unsigned char id[16] = {0};
    char uuid[48] = "GPU", model[128] = "GPU", *end = uuid + 3;
    int major = 0, minor = 0, node = -1;
    CALL(cuda, "cuDeviceGetUuid", (unsigned char *, int))(id, card);
    for (int i = 0; i < 16; i++)
        end +=
            sprintf(end, "%s%02x", i == 0 || (i >= 4 && i <= 10 && i % 2 == 0) ? "-" : "", id[i]);
    CALL(cuda, "cuDeviceGetName", (char *, int, int))(model, sizeof model, card);
    CALL(cuda, "cuDeviceGetAttribute", (int *, int, int))(&major, ATTRIBUTE_MAJOR, card);
    CALL(cuda, "cuDeviceGetAttribute", (int *, int, int))(&minor, ATTRIBUTE_MINOR, card);
    void *handle = NULL, *nvml = open_nvml_card(uuid, &handle);
    CALL(nvml, "nvmlDeviceGetMinorNumber", (void *, int *))(handle, &node);
    fprintf(out, "%s\t%s\t%d\t%d\t%d\n", uuid, model, major * 10 + minor, driver_version / 1000,
            node);
}

int driver_list_cards(FILE *out, struct error *err)
{
    void *cuda = dlopen("libcuda.so.1", RTLD_NOW);
    if (!cuda)
        return error_set(err, "no NVIDIA driver is installed");
    int status = CALL(cuda, "cuInit", (unsigned))(0), count = 0, version = 0;
    if (status) {
        const char *cause = "an unknown error";
        CALL(cuda, "cuGetErrorString", (int, const char **))(status, &cause);
        return error_set(err, "the NVIDIA driver says: %s", cause);
    }
    CALL(cuda, "cuDriverGetVersion", (int *))(&version);
    CALL(cuda, "cuDeviceGetCount", (int *))(&count);
    for (int i = 0, card = 0; i < count; i++)
        if (CALL(cuda, "cuDeviceGet", (int *, int))(&card, i) == 0)
            describe_card(cuda, card, version, out);
    return 0;
}

bool driver_card_is_busy(const char *uuid)
{
    void *card = NULL, *nvml = open_nvml_card(uuid, &card);
    unsigned room = 0, percent[2] = {0};
    /* With no room for the list, "too small" means that there are processes. One that only holds a
     * context, as an idle notebook does, is no reason to wait. */
    if (CALL(nvml, "nvmlDeviceGetComputeRunningProcesses_v2",
             (void *, unsigned *, void *))(card, &room, NULL) != NVML_INSUFFICIENT_SIZE)
        return false;
    usleep(UTILISATION_WINDOW_US);
    CALL(nvml, "nvmlDeviceGetUtilizationRates", (void *, unsigned *))(card, percent);
    return percent[0] >= BUSY_PERCENT;
}
