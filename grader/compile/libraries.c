#include "compile/libraries.h"

#include <string.h>

#include "base/files.h"
#include "base/scratch.h"
#include "base/text.h"

/* The packages have these names in conda-forge, and with a version added at NVIDIA. */
static const struct library {
    const char *package, *headers, *flags;
} LIBRARIES[] = {
    {"libcublas-dev", "cublas_v2.h cublas.h cublasLt.h cublasXt.h", "-lcublas -lcublasLt"},
    {"libcurand-dev", "curand.h curand_kernel.h", "-lcurand"},
    {"libcufft-dev", "cufft.h cufftXt.h cufftw.h", "-lcufft"},
    {"libcusparse-dev", "cusparse.h cusparse_v2.h", "-lcusparse"},
    {"libcusolver-dev", "cusolverDn.h cusolverSp.h", "-lcusolver"},
    {"cuda-nvrtc-dev", "nvrtc.h", "-lnvrtc"},
    {"cuda-nvtx-dev", "nvtx3/nvToolsExt.h nvtx3/nvtx3.hpp", ""},
    {"cuda-profiler-api", "cuda_profiler_api.h cudaProfiler.h", ""},
};

bool libraries_is_cudas(const char *flag)
{
    SCOPED_LIST struct list starts = {0};
    list_add(&starts, "-lcuda", "-lculibos", "-lcudnn", "-lcupti");
    for (const struct library *it = LIBRARIES; it < LIBRARIES + COUNT(LIBRARIES); it++)
        list_split(&starts, it->flags, " ");
    for (size_t i = 0; i < starts.count; i++)
        if (text_starts(flag, starts.items[i]))
            return true;
    return false;
}

static bool is_said(const char *log, const char *before, const char *names, const char *after)
{
    SCOPED_LIST struct list each = {0};
    list_split(&each, names, " ");
    for (size_t i = 0; i < each.count; i++) {
        SCOPED_FREE char *words = xasprintf("%s%s%s", before, each.items[i], after);
        if (strstr(log, words))
            return true;
    }
    return false;
}

static bool is_missed(const struct library *library, const char *log)
{
    return is_said(log, " ", library->headers, ": No such file") ||
           is_said(log, "cannot find ", library->flags, "");
}

/* A student's files can put anything into a log, so the preprocessor is asked. */
int libraries_find_missing(const struct compiler *compiler, const char *log, struct list *packages,
                           struct error *err)
{
    static const char MARK[] = "lacking ";
    SCOPED_BUFFER struct buffer source = {0}, answer = {0};
    for (const struct library *it = LIBRARIES; it < LIBRARIES + COUNT(LIBRARIES); it++)
        if (!log || is_missed(it, log))
            buffer_printf(&source, "#if !__has_include(<%.*s>)\n%s%s\n#endif\n",
                          (int)strcspn(it->headers, " "), it->headers, MARK, it->package);
    if (!source.length)
        return 0;

    SCOPED_SCRATCH struct scratch scratch = {0};
    if (scratch_make(&scratch, err))
        return -1;
    SCOPED_FREE char *path = path_join(scratch.path, "probe.cpp");
    SCOPED_LIST struct list argv = {0}, lines = {0};
    list_add(&argv, compiler->toolkit->nvcc, "-E", path_name(path));
    struct job job = compiler_job(compiler, scratch.path, &argv);
    if (file_write(path, source.data, source.length, err) || sandbox_run_tool(&job, &answer, err))
        return -1;
    list_split(&lines, buffer_text(&answer), "\n");
    for (size_t i = 0; i < lines.count; i++)
        if (text_starts(lines.items[i], MARK))
            list_add(packages, lines.items[i] + strlen(MARK));
    return 0;
}
