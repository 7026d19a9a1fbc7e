#include "gpu/driver.h"

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "gpu/gpu.h"

enum { ATTRIBUTE_COMPUTE_MODE = 20, ATTRIBUTE_MAJOR = 75, ATTRIBUTE_MINOR = 76 };
enum { MODE_EXCLUSIVE_PROCESS = 3, NVML_INSUFFICIENT_SIZE = 7, UUID_BYTES = 16 };

static const int FACT_ATTRIBUTES[GPU_FACT_COUNT] = {
    [GPU_MULTIPROCESSORS] = 16, [GPU_CLOCK_KHZ] = 13,   [GPU_MEMORY_KHZ] = 36,
    [GPU_BUS_BITS] = 37,        [GPU_CACHE_BYTES] = 38, [GPU_DOUBLE_RATIO] = 87,
};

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

static char *write_uuid(const char *kind, const unsigned char *id)
{
    struct buffer uuid = {0};
    buffer_add_text(&uuid, kind);
    for (int i = 0; i < UUID_BYTES; i++)
        buffer_printf(&uuid, "%s%02x", i == 0 || (i >= 4 && i <= 10 && i % 2 == 0) ? "-" : "",
                      id[i]);
    return buffer_take(&uuid);
}

/* `access` is a file of the driver's, which names the node that grants what it stands for. */
static void print_capability_node(const char *access, FILE *out)
{
    static const char KEY[] = "DeviceFileMinor:";
    SCOPED_BUFFER struct buffer text = {0};
    struct error ignored;
    file_read(access, SIZE_MAX, &text, &ignored);
    const char *minor = strstr(buffer_text(&text), KEY);
    if (minor)
        fprintf(out, " nvidia-caps/nvidia-cap%ld", strtol(minor + strlen(KEY), NULL, 10));
}

/* Besides its card's node a MIG instance needs two: for its GPU instance and its compute instance.
 * The other nodes there open the neighbours' instances, or allow them to be destroyed. */
static void print_instance_nodes(const char *uuid, int node, FILE *out)
{
    unsigned gpu_instance = 0, compute_instance = 0;
    void *handle = NULL, *nvml = open_nvml_card(uuid, &handle);
    if (CALL(nvml, "nvmlDeviceGetGpuInstanceId", (void *, unsigned *))(handle, &gpu_instance) ||
        CALL(nvml, "nvmlDeviceGetComputeInstanceId", (void *, unsigned *))(handle,
                                                                           &compute_instance))
        return;
    SCOPED_FREE char *folder =
        xasprintf("/proc/driver/nvidia/capabilities/gpu%d/mig/gi%u", node, gpu_instance);
    SCOPED_FREE char *outer = path_join(folder, "access");
    SCOPED_FREE char *inner = xasprintf("%s/ci%u/access", folder, compute_instance);
    print_capability_node(outer, out);
    print_capability_node(inner, out);
}

static void describe_card(void *cuda, int card, int driver_version, FILE *out)
{
    /* The first function gives the whole card's UUID, and the second a MIG instance's own. */
    unsigned char id[UUID_BYTES] = {0}, own_id[UUID_BYTES] = {0};
    CALL(cuda, "cuDeviceGetUuid", (unsigned char *, int))(id, card);
    bool is_instance =
        CALL(cuda, "cuDeviceGetUuid_v2", (unsigned char *, int))(own_id, card) == 0 &&
        memcmp(id, own_id, UUID_BYTES) != 0;
    SCOPED_FREE char *uuid = write_uuid("GPU", id), *instance = write_uuid("MIG", own_id);

    char model[128] = "GPU";
    int major = 0, minor = 0, mode = 0, node = -1;
    CALL(cuda, "cuDeviceGetName", (char *, int, int))(model, sizeof model, card);
    CALL(cuda, "cuDeviceGetAttribute", (int *, int, int))(&major, ATTRIBUTE_MAJOR, card);
    CALL(cuda, "cuDeviceGetAttribute", (int *, int, int))(&minor, ATTRIBUTE_MINOR, card);
    CALL(cuda, "cuDeviceGetAttribute", (int *, int, int))(&mode, ATTRIBUTE_COMPUTE_MODE, card);
    void *handle = NULL, *nvml = open_nvml_card(uuid, &handle);
    CALL(nvml, "nvmlDeviceGetMinorNumber", (void *, int *))(handle, &node);
    fprintf(out, "%s\t%s\t%d\t%d\t%s\t", is_instance ? instance : uuid, model, major * 10 + minor,
            driver_version / 1000, mode == MODE_EXCLUSIVE_PROCESS ? "exclusive" : "shared");
    if (node < 0)
        fputs("nvidia[0-9]*", out);
    else
        fprintf(out, "nvidia%d", node);
    if (is_instance)
        print_instance_nodes(instance, node, out);
    fputs(" nvidiactl nvidia-uvm dxg", out);
    for (size_t i = 0; i < GPU_FACT_COUNT; i++) {
        int value = 0;
        CALL(cuda, "cuDeviceGetAttribute", (int *, int, int))(&value, FACT_ATTRIBUTES[i], card);
        fprintf(out, "\t%d", value);
    }
    fputc('\n', out);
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

void driver_hold(void)
{
    if (CALL(dlopen("libcuda.so.1", RTLD_NOW), "cuInit", (unsigned))(0) == 0)
        pause();
}

bool driver_card_is_busy(const char *uuid)
{
    void *card = NULL, *nvml = open_nvml_card(uuid, &card);
    unsigned room = 0, mode = 0, percent[2] = {0};
    /* With no room for the list, "too small" means that there are processes. One that only holds a
     * context, as an idle notebook does, is no reason to wait unless it shuts us out. */
    if (CALL(nvml, "nvmlDeviceGetComputeRunningProcesses_v2",
             (void *, unsigned *, void *))(card, &room, NULL) != NVML_INSUFFICIENT_SIZE)
        return false;
    CALL(nvml, "nvmlDeviceGetComputeMode", (void *, unsigned *))(card, &mode);
    if (mode == MODE_EXCLUSIVE_PROCESS)
        return true;
    usleep(UTILISATION_WINDOW_US);
    CALL(nvml, "nvmlDeviceGetUtilizationRates", (void *, unsigned *))(card, percent);
    return percent[0] >= BUSY_PERCENT;
}
