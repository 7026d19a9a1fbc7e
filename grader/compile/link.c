/* build_link: joins a student's object with the harness and a backend. */
#include "compile/build.h"

#include <fnmatch.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"
#include "compile/libraries.h"

const char BUILD_WRAPPED[] =
    "main cudaMalloc cudaFree cudaHostRegister cudaHostUnregister cudaDeviceReset "
    "cudaGetLastError __cudaLaunchKernel cudaLaunchKernel cudaLaunchKernelExC "
    "cudaLaunchCooperativeKernel cudaGraphLaunch cudaStreamCreate cudaStreamCreateWithFlags "
    "cudaStreamCreateWithPriority __cudaLaunchKernel_ptsz cudaLaunchKernel_ptsz "
    "cudaLaunchKernelExC_ptsz cudaLaunchCooperativeKernel_ptsz cudaGraphLaunch_ptsz";

static const char STUBS[] = "stubs.c";

/* How the names of CUDA's functions start, and the library that nvcc does not link by itself. A
 * library is linked whenever the object refers to it, because a call in dead code must not cost the
 * build; the audit says whether it did the work. The first match holds. Each prefix is read both as
 * a glob and as a regular expression. */
static const struct {
    const char *prefix, *library;
} CUDA_NAMES[] = {
    {"cuda", NULL},           {"__cuda", NULL},     {"cu[A-Z]", "cuda"},
    {"cublasLt", "cublasLt"}, {"cublas", "cublas"}, {"cudnn", "cudnn"},
    {"curand", "curand"},     {"cufft", "cufft"},   {"cusolver", "cusolver"},
    {"cusparse", "cusparse"}, {"nvrtc", "nvrtc"},   {"cupti", NULL},
    {"nccl", NULL},           {"npp", NULL},        {"nvjpeg", NULL},
    {"nvml", NULL},           {"nvtx", NULL},
};

char *build_cuda_prefixes(void)
{
    SCOPED_LIST struct list prefixes = {0};
    for (size_t i = 0; i < COUNT(CUDA_NAMES); i++)
        list_add(&prefixes, CUDA_NAMES[i].prefix);
    return list_join(&prefixes, "|");
}

static const char *library_of(const char *name)
{
    for (size_t i = 0; i < COUNT(CUDA_NAMES); i++) {
        SCOPED_FREE char *pattern = xasprintf("%s*", CUDA_NAMES[i].prefix);
        if (fnmatch(pattern, name, 0) == 0)
            return CUDA_NAMES[i].library;
    }
    return NULL;
}

static void add_libraries(const struct build *build, struct list *argv)
{
    for (size_t i = 0; i < build->imports.count; i++) {
        const char *library = library_of(build->imports.items[i]);
        SCOPED_FREE char *flag = xasprintf("-l%s", library ? library : "");
        if (library && !list_has(argv, flag))
            list_add(argv, flag);
    }
}

/* Copies a file of the harness to where the sandbox can see it, and names it in argv. */
static int bring(const struct build *build, const struct compiler *compiler, const char *file,
                 struct list *argv, struct error *err)
{
    SCOPED_FREE char *from = path_join(compiler->harness, file);
    SCOPED_FREE char *to = path_join(build->products.path, file);
    list_add(argv, file);
    return file_copy(from, to, err);
}

/* The script reads the student's object, so it runs in the sandbox like any step of the build. */
static int write_stubs(struct build *build, const struct compiler *compiler, char **failure,
                       struct error *err)
{
    SCOPED_FREE char *prefixes = build_cuda_prefixes();
    SCOPED_LIST struct list argv = {0};
    list_add(&argv, "sh");
    if (bring(build, compiler, "stubs.sh", &argv, err))
        return -1;
    list_add(&argv, STUBS, prefixes, path_name(build->object));
    return build_step(build, compiler, build->products.path, &argv, STUBS, failure, err);
}

static int add_backend(struct build *build, const struct compiler *compiler, struct list *argv,
                       char **failure, struct error *err)
{
    if (compiler->toolkit->backend == BACKEND_GPU) {
        add_libraries(build, argv);
        return 0;
    }
    list_add(argv, "-cudart", "none", "-cudadevrt", "none", STUBS);
    if (write_stubs(build, compiler, failure, err))
        return -1;
    return bring(build, compiler, "emulator.o", argv, err);
}

const char *build_explain_overflow(const char *output)
{
    /* As GNU ld says it, in two ways, and as gold and lld do. */
    static const char *const SIGNS[] = {"relocation truncated to fit", "failed to convert GOTPCREL",
                                        "relocation overflow", " out of range: "};
    for (size_t i = 0; i < COUNT(SIGNS); i++)
        if (strstr(output, SIGNS[i]))
            return "its global and static arrays are too large, over 2 GiB together; allocate "
                   "them at run time";
    return NULL;
}

static void explain_failure(struct build *build, const char *output)
{
    const char *cause = build_explain_overflow(output);
    free(build->link_failure);
    build->link_failure = xasprintf(
        "it does not link: %s",
        cause ? cause
              : "is a function or its explicit instantiation missing, or its signature changed?");
}

/* As in a Makefile that builds in one step, the link sees the assignment's flags too. */
static void add_own_flags(const struct compiler *compiler, struct list *argv)
{
    const struct list *flags = &compiler->assignment->build.flags;
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (compiler->toolkit->backend == BACKEND_GPU || !libraries_is_cudas(flag))
            list_add(argv, flag);
    }
}

int build_link(struct build *build, const struct compiler *compiler,
               const struct exercise *exercise, char **runner, struct error *err)
{
    *runner = NULL;
    SCOPED_FREE char *program = xasprintf("runner-%s", exercise->name);
    SCOPED_FREE char *adapter = compiler_adapter(exercise);
    SCOPED_FREE char *failure = NULL;
    SCOPED_LIST struct list argv = {0}, wrapped = {0};
    list_add(&argv, compiler->toolkit->nvcc, "--no-device-link", "-Wno-deprecated-gpu-targets",
             "-o", program, path_name(build->object));
    add_own_flags(compiler, &argv);
    if (bring(build, compiler, adapter, &argv, err) ||
        bring(build, compiler, "harness.o", &argv, err) ||
        add_backend(build, compiler, &argv, &failure, err))
        return -1;
    list_add(&argv, "-lpthread", "-ldl");
    list_split(&wrapped, BUILD_WRAPPED, " ");
    for (size_t i = 0; i < wrapped.count; i++)
        list_addf(&argv, "-Xlinker=--wrap=%s", wrapped.items[i]);

    size_t logged = build->log.length;
    if (!failure &&
        build_step(build, compiler, build->products.path, &argv, program, &failure, err))
        return -1;
    if (failure)
        explain_failure(build, buffer_text(&build->log) + logged);
    else
        *runner = path_join(build->products.path, program);
    return 0;
}
