#include "compile/toolkit.h"

#include <string.h>

#include "base/files.h"
#include "base/scratch.h"
#include "base/text.h"
#include "sandbox/sandbox.h"

enum { OLDEST_MAJOR = 11, HOPPER = 90 };

const char *backend_name(enum backend backend)
{
    return backend == BACKEND_GPU ? "gpu" : "emulator";
}

static int ask(const struct toolkit *toolkit, const char *options, struct buffer *answer,
               struct error *err)
{
    SCOPED_LIST struct list argv = {0};
    list_add(&argv, toolkit->nvcc);
    list_split(&argv, options, " ");
    /* Even a dry run makes temporary files, which a kill would leave behind. */
    SCOPED_SCRATCH struct scratch scratch = {0};
    if (scratch_make(&scratch, err))
        return -1;
    struct job job = {.argv = argv.items, .folder = scratch.path, .wall_ms = 60000};
    return sandbox_run_tool(&job, answer, err);
}

static void add_folder(struct list *folders, const char *parent, const char *below)
{
    SCOPED_FREE char *path = path_join(parent, below);
    SCOPED_FREE char *real = realpath(path, NULL);
    if (real && folder_exists(real) && !text_equal(real, "/") && !list_has(folders, real))
        list_add(folders, real);
}

static int read_version(struct toolkit *toolkit, struct error *err)
{
    SCOPED_BUFFER struct buffer answer = {0};
    if (ask(toolkit, "--version", &answer, err))
        return -1;
    const char *number = strstr(buffer_text(&answer), ", V");
    number = number ? number + strlen(", V") : "0";
    toolkit->version = xasprintf("CUDA %.*s", (int)strspn(number, "0123456789."), number);
    toolkit->major = (int)strtol(number, NULL, 10);
    if (toolkit->major < OLDEST_MAJOR)
        return error_set(err, "'%s' is %s, and cugrade needs CUDA %d or newer", toolkit->nvcc,
                         toolkit->version, OLDEST_MAJOR);
    return 0;
}

/* NVIDIA, conda and Debian each lay the toolkit out differently, but nvcc knows its own way. */
static int read_layout(struct toolkit *toolkit, struct error *err)
{
    SCOPED_BUFFER struct buffer answer = {0};
    if (ask(toolkit, "--dryrun -c unused.cu", &answer, err) ||
        host_tools_find(&toolkit->host, buffer_text(&answer), err))
        return -1;
    /* First, since a folder of the toolkit's may hold an older libstdc++. */
    for (size_t i = 0; i < toolkit->host.library_path.count; i++)
        add_folder(&toolkit->library_path, toolkit->host.library_path.items[i], "");
    SCOPED_FREE char *bin = path_parent(toolkit->nvcc);
    add_folder(&toolkit->folders, bin, "..");
    SCOPED_LIST struct list words = {0};
    list_split(&words, buffer_text(&answer), "\"\n");
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (text_starts(word, "#$ TOP="))
            add_folder(&toolkit->folders, word + strlen("#$ TOP="), "");
        else if (text_starts(word, "-L") && !text_ends(word, "/stubs"))
            add_folder(&toolkit->library_path, word + strlen("-L"), "");
    }
    add_folder(&toolkit->library_path, bin, "../extras/CUPTI/lib64");
    toolkit->cupti_include = path_join(bin, "../extras/CUPTI/include");

    /* In containers this is often the only way to the driver's libraries. */
    const char *inherited = getenv("LD_LIBRARY_PATH");
    SCOPED_LIST struct list more = {0};
    list_split(&more, inherited ? inherited : "", ":");
    for (size_t i = 0; i < more.count; i++) {
        SCOPED_FREE char *driver = path_join(more.items[i], "libcuda.so.1");
        SCOPED_FREE char *runtime = path_join(more.items[i], "libstdc++.so.6");
        if (file_exists(driver) || file_exists(runtime))
            add_folder(&toolkit->library_path, more.items[i], "");
    }
    list_extend(&toolkit->folders, &toolkit->library_path);
    list_extend(&toolkit->folders, &toolkit->host.paths);
    return 0;
}

int toolkit_find(struct toolkit *toolkit, struct error *err)
{
    const char *chosen = getenv("CUGRADE_NVCC");
    SCOPED_FREE char *found = chosen && *chosen ? xstrdup(chosen) : path_search("nvcc");
    *toolkit = (struct toolkit){.nvcc = realpath(found ? found : "/usr/local/cuda/bin/nvcc", NULL)};
    if (!toolkit->nvcc)
        return error_set(err, "cannot find nvcc; install the CUDA Toolkit, or put its bin folder "
                              "on PATH (the emulator needs it too)");
    return read_version(toolkit, err) || read_layout(toolkit, err) ? -1 : 0;
}

/* The newest architecture that nvcc knows and that the card can run, or 0. */
static int nearest_architecture(const struct toolkit *toolkit, int capability)
{
    SCOPED_BUFFER struct buffer answer = {0};
    struct error ignored;
    if (ask(toolkit, "--list-gpu-arch", &answer, &ignored))
        return capability; /* CUDA 11.0 cannot say. */
    int best = 0;
    for (const char *at = buffer_text(&answer); (at = strchr(at, '_'));) {
        int known = (int)strtol(++at, NULL, 10);
        best = known <= capability && known > best ? known : best;
    }
    return best;
}

static int add_target(const struct toolkit *toolkit, int capability, struct list *flags,
                      struct error *err)
{
    if (toolkit->backend == BACKEND_EMULATOR) {
        list_add(flags, "-gencode=arch=compute_80,code=compute_80", "-Xfatbin", "-compress=false",
                 "-DCUGRADE_EMULATOR");
        return 0;
    }
    int target = nearest_architecture(toolkit, capability);
    if (!target)
        return error_set(err,
                         "%s cannot compile for this GPU, of compute capability %d.%d; "
                         "install an older toolkit",
                         toolkit->version, capability / 10, capability % 10);
    if (target != capability)
        list_addf(flags, "-gencode=arch=compute_%d,code=compute_%d", target, target);
    else if (target == HOPPER && toolkit->major >= 12)
        list_add(flags, "-gencode=arch=compute_90a,code=sm_90a");
    else
        list_addf(flags, "-gencode=arch=compute_%d,code=sm_%d", target, target);
    return 0;
}

int toolkit_aim(struct toolkit *toolkit, enum backend backend, int capability, struct error *err)
{
    toolkit->backend = backend;
    SCOPED_LIST struct list target = {0};
    if (add_target(toolkit, capability, &target, err))
        return -1;
    free(toolkit->target);
    toolkit->target = list_join(&target, " ");
    list_free(&toolkit->flags);
    list_add(&toolkit->flags, "-std=c++17", "-O2", "-lineinfo", "--extended-lambda");
    list_extend(&toolkit->flags, &target);
    return 0;
}

void toolkit_environment(const struct toolkit *toolkit, struct list *environment)
{
    SCOPED_FREE char *path = list_join(&toolkit->library_path, ":");
    if (*path)
        list_addf(environment, "LD_LIBRARY_PATH=%s", path);
}

char *toolkit_tool(const struct toolkit *toolkit, const char *name)
{
    SCOPED_FREE char *bin = path_parent(toolkit->nvcc);
    SCOPED_FREE char *beside = path_join(bin, name);
    return file_exists(beside) ? xstrdup(beside) : path_search(name);
}

void toolkit_free(struct toolkit *toolkit)
{
    free(toolkit->nvcc);
    free(toolkit->version);
    free(toolkit->target);
    free(toolkit->cupti_include);
    list_free(&toolkit->folders);
    list_free(&toolkit->library_path);
    list_free(&toolkit->flags);
    host_tools_free(&toolkit->host);
    *toolkit = (struct toolkit){0};
}
