/* doctor_check_cuda: the toolkit, the GPU and NVIDIA's tools. */
#include "doctor/doctor.h"

#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "compile/libraries.h"

enum { PATIENCE_S = 120 };

/* A machine wants an assignment, but here only for its limits. */
static const struct assignment NO_ASSIGNMENT = {.limits.startup_s = PATIENCE_S};

/* Some pairs of nvcc and gcc fail only on these headers, which nearly every student includes. */
static const char HOST_PROGRAM[] = "#include <algorithm>\n"
                                   "#include <functional>\n"
                                   "#include <iostream>\n"
                                   "int main() { std::cout << __VERSION__; }\n";

/* Runs nvcc in the scratch folder. `jail` may be NULL. */
static int compile(const struct checks *checks, const struct jail *jail,
                   const struct list *arguments, struct error *err)
{
    SCOPED_LIST struct list argv = {0};
    list_add(&argv, checks->machine.toolkit.nvcc);
    list_extend(&argv, arguments);
    struct job job = {.argv = argv.items,
                      .jail = jail,
                      .folder = checks->scratch.path,
                      .wall_ms = PATIENCE_S * 1000};
    return sandbox_run_tool(&job, NULL, err);
}

/* Compiles and links with a student's flags. */
static int build(const struct checks *checks, const struct jail *jail, const char *source,
                 const char *program, struct error *err)
{
    SCOPED_LIST struct list arguments = {0};
    list_extend(&arguments, &checks->machine.toolkit.flags);
    list_add(&arguments, source, "-o", program);
    return compile(checks, jail, &arguments, err);
}

/* Starts it as a runner is started. */
static int run(const struct checks *checks, const struct jail *jail, const char *program,
               struct buffer *output, struct error *err)
{
    SCOPED_LIST struct list argv = {0};
    list_addf(&argv, "./%s", program);
    struct job job = slot_job(&checks->slot, &checks->machine, checks->scratch.path, &argv, NULL);
    job.jail = jail;
    return sandbox_run_tool(&job, output, err);
}

int doctor_try_host_compiler(struct checks *checks, const struct jail *jail, struct buffer *version,
                             struct error *err)
{
    SCOPED_FREE char *path = path_join(checks->scratch.path, "host.cu");
    if (file_write(path, HOST_PROGRAM, strlen(HOST_PROGRAM), err) ||
        build(checks, jail, "host.cu", "host", err))
        return -1;
    return run(checks, jail, "host", version, err);
}

static int build_canary(struct checks *checks, struct error *err)
{
    SCOPED_FREE char *from = path_join(checks->course->share, "grader/harness/canary.cu");
    SCOPED_FREE char *to = path_join(checks->scratch.path, "src/canary.cu");
    const struct build_settings none = {0};
    if (file_copy(from, to, err) ||
        build_settings_supply_headers(&none, checks->course, checks->scratch.path, err))
        return -1;
    return build(checks, NULL, "src/canary.cu", "canary", err);
}

int doctor_run_canary(struct checks *checks, const struct jail *jail, struct error *err)
{
    SCOPED_TURN struct turn turn = {0};
    if (turn_take(&turn, checks->slot.gpu, false, err))
        return -1;
    return run(checks, jail, "canary", NULL, err);
}

static void check_compilers(struct checks *checks)
{
    const struct toolkit *toolkit = &checks->machine.toolkit;
    SCOPED_FREE char *finding = xasprintf("%s, %s", toolkit->nvcc, toolkit->version);
    doctor_report(checks, "nvcc", HEALTH_OK, finding, NULL);
    struct error err;
    checks->compiles = doctor_try_host_compiler(checks, NULL, &checks->host_version, &err) == 0;
    if (checks->compiles) {
        doctor_report(checks, "host compiler", HEALTH_OK, toolkit->host.identity, NULL);
        return;
    }
    SCOPED_FREE char *trouble = xasprintf("%s\n%s", toolkit->host.identity, err.text);
    doctor_report(checks, "host compiler", HEALTH_BROKEN, trouble,
                  text_starts(toolkit->version, "CUDA 11.5.")
                      ? "CUDA 11.5, which Ubuntu 22.04 has, cannot compile the headers of gcc 11.\n"
                        "Install CUDA 12, from NVIDIA or from conda-forge."
                      : "Load or install a g++ that this version of CUDA supports, and put it\n"
                        "first on PATH under the names gcc and g++.");
}

/* `why_not` is why the machine has no GPU, if it has none. */
static void check_gpu(struct checks *checks, const char *why_not)
{
    struct gpu_slot *slot = &checks->slot;
    struct error err;
    if (!slot->gpu) {
        doctor_report(checks, "GPU", HEALTH_LACKING, why_not,
                      "If there is a card, nvidia-smi must list it and show a CUDA version no\n"
                      "older than nvcc's. On a cluster, ask for a GPU; give a container --gpus.");
    } else if (checks->compiles &&
               (build_canary(checks, &err) || doctor_run_canary(checks, NULL, &err))) {
        doctor_report(checks, "GPU", HEALTH_BROKEN, err.text,
                      slot->gpu->exclusive
                          ? "It takes one process at a time: see in nvidia-smi whether another\n"
                            "has it. BACKEND=emulator works meanwhile."
                          : "See in nvidia-smi whether another program has filled the card.\n"
                            "BACKEND=emulator works meanwhile.");
        slot->gpu = NULL;
    } else {
        SCOPED_FREE char *finding =
            xasprintf("%zu x %s, compute capability %d.%d%s", checks->machine.gpus.count,
                      slot->gpu->model, slot->gpu->capability / 10, slot->gpu->capability % 10,
                      slot->gpu->exclusive ? ", in exclusive-process mode" : "");
        doctor_report(checks, "GPU", HEALTH_OK, finding, NULL);
    }
}

static void check_cupti(struct checks *checks)
{
    static const char PROGRAM[] = "#include <cupti.h>\nint main(void) { return 0; }\n";
    const struct toolkit *toolkit = &checks->machine.toolkit;
    SCOPED_FREE char *path = path_join(checks->scratch.path, "traced.c");
    SCOPED_LIST struct list arguments = {0};
    list_add(&arguments, "-I", toolkit->cupti_include, "traced.c", "--no-device-link", "-lcupti");
    for (size_t i = 0; i < toolkit->library_path.count; i++)
        list_add(&arguments, "-L", toolkit->library_path.items[i]);
    struct error err;
    if (file_write(path, PROGRAM, strlen(PROGRAM), &err) || compile(checks, NULL, &arguments, &err))
        doctor_report(checks, "CUPTI", HEALTH_LACKING,
                      "without it a call's time is not split into kernels, copies and host",
                      "Install the toolkit's package cuda-cupti-dev, or Debian's libcupti-dev.");
    else
        doctor_report(checks, "CUPTI", HEALTH_OK, "its header and library are there", NULL);
}

static void check_libraries(struct checks *checks)
{
    struct compiler compiler = machine_compiler(&checks->machine);
    SCOPED_LIST struct list missing = {0};
    struct error err;
    if (libraries_find_missing(&compiler, NULL, &missing, &err)) {
        doctor_report(checks, "CUDA libraries", HEALTH_BROKEN, err.text, NULL);
    } else if (missing.count) {
        SCOPED_FREE char *names = list_join(&missing, " ");
        SCOPED_FREE char *remedy = xasprintf("Install the toolkit's packages\n%s", names);
        doctor_report(checks, "CUDA libraries", HEALTH_LACKING,
                      "some are missing, and work that includes their headers cannot be built",
                      remedy);
    } else {
        doctor_report(checks, "CUDA libraries", HEALTH_OK, "their headers are there", NULL);
    }
}

static bool counters_are_restricted(void)
{
    SCOPED_BUFFER struct buffer settings = {0};
    struct error no_driver;
    file_read("/proc/driver/nvidia/params", SIZE_MAX, &settings, &no_driver);
    return geteuid() != 0 && strstr(buffer_text(&settings), "RmProfilingAdminOnly: 1");
}

static void check_tool(struct checks *checks, const char *name, const char *loss,
                       const char *remedy)
{
    SCOPED_FREE char *path = toolkit_tool(&checks->machine.toolkit, name);
    if (path)
        doctor_report(checks, name, HEALTH_OK, path, NULL);
    else
        doctor_report(checks, name, HEALTH_LACKING, loss, remedy);
}

static void check_tools(struct checks *checks)
{
    check_tool(checks, "compute-sanitizer", "without it SANITIZE=1 is skipped",
               "Install the toolkit's package cuda-sanitizer.");
    check_tool(checks, "ncu", "without it `make profile` needs BACKEND=emulator",
               "Install Nsight Compute, and put ncu on PATH.");
    if (counters_are_restricted())
        doctor_report(checks, "GPU counters", HEALTH_LACKING,
                      "the driver keeps them for root, so `make profile` cannot read them",
                      "Have root load the module nvidia with "
                      "NVreg_RestrictProfilingToAdminUsers=0.");
}

void doctor_check_cuda(struct checks *checks)
{
    struct machine *machine = &checks->machine;
    struct error why_no_gpu, err;
    if (machine_open(machine, checks->course, &NO_ASSIGNMENT, "gpu", NULL, &why_no_gpu)) {
        machine_close(machine);
        if (machine_open(machine, checks->course, &NO_ASSIGNMENT, "emulator", NULL, &err)) {
            doctor_report(checks, "nvcc", HEALTH_BROKEN, err.text,
                          "CUGRADE_NVCC names one that is not on PATH. On a cluster, try\n"
                          "`module load gcc cuda`. Debian calls it nvidia-cuda-toolkit.");
            return;
        }
    }
    slot_open(&checks->slot, machine, 0);
    check_compilers(checks);
    check_gpu(checks, why_no_gpu.text);
    if (checks->compiles) {
        check_libraries(checks);
        check_cupti(checks);
    }
    check_tools(checks);
}
