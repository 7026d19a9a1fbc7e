#include "compile/stand_ins.h"

#include "compile/build.h"

/* The emulator reads each file's PTX as it is, and names the device's and the host's source lines.
 */
static const char EMULATOR_FLAGS[] = "-lineinfo -g";

void stand_ins_add_environment(const struct toolkit *toolkit, const char *harness,
                               const char *wrapped, struct list *environment)
{
    bool emulated = toolkit->backend == BACKEND_EMULATOR;
    const char *path = getenv("PATH");
    SCOPED_FREE char *libraries = list_join(&toolkit->library_path, ":");
    SCOPED_FREE char *prefixes = build_cuda_prefixes();
    SCOPED_FREE char *flags = xasprintf("%s %s", toolkit->target, emulated ? EMULATOR_FLAGS : "");
    toolkit_environment(toolkit, environment);
    /* The make that started cugrade must not pass its variables on to the student's. */
    list_add(environment, "MAKEFLAGS=", "MAKELEVEL=0");
    list_addf(environment, "PATH=%s:%s", harness, path ? path : "/usr/bin:/bin");
    list_addf(environment, "COMPILER_PATH=%s", harness);
    list_addf(environment, "LIBRARY_PATH=%s", libraries);
    list_addf(environment, "CUGRADE_HARNESS=%s", harness);
    list_addf(environment, "CUGRADE_REAL_NVCC=%s", toolkit->nvcc);
    list_addf(environment, "CUGRADE_NVCC_FLAGS=%s", flags);
    list_addf(environment, "CUGRADE_WRAPPED=%s", wrapped);
    list_addf(environment, "CUGRADE_CUDA_PREFIXES=%s", prefixes);
    /* A Makefile that calls nvcc by its full path misses nvcc.sh. From 11.5 on, nvcc itself reads
     * this, and makes the emulator's code beside whatever the Makefile asks for. */
    if (emulated)
        list_addf(environment, "NVCC_APPEND_FLAGS=%s", flags);
}
