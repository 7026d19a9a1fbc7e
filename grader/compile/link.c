/* build_link: joins a student's object with the harness and a backend. */
#include "compile/build.h"

#include <ctype.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"

const char BUILD_WRAPPED[] =
    "main cudaMalloc cudaFree cudaHostRegister cudaHostUnregister cudaDeviceReset "
    "cudaGetLastError __cudaLaunchKernel cudaLaunchKernel cudaLaunchKernelExC "
    "cudaLaunchCooperativeKernel cudaGraphLaunch";

/* Linked when the object refers to them. Whether they did the work is for the audit to say: a call
 * in dead code must not cost the build. */
static const char LIBRARIES[] = "cublasLt cublas cudnn curand cufft cusolver cusparse nvrtc";

static bool is_driver_call(const char *name)
{
    return text_starts(name, "cu") && isupper((unsigned char)name[2]);
}

static const char *library_of(const char *name, const struct list *libraries)
{
    for (size_t i = 0; i < libraries->count; i++)
        if (text_starts(name, libraries->items[i]))
            return libraries->items[i];
    return is_driver_call(name) ? "cuda" : NULL;
}

static bool is_identifier(const char *name)
{
    while (isalnum((unsigned char)*name) || *name == '_')
        name++;
    return !*name;
}

static void add_libraries(const struct build *build, struct list *argv)
{
    SCOPED_LIST struct list libraries = {0};
    list_split(&libraries, LIBRARIES, " ");
    for (size_t i = 0; i < build->imports.count; i++) {
        const char *library = library_of(build->imports.items[i], &libraries);
        SCOPED_FREE char *flag = xasprintf("-l%s", library ? library : "");
        if (library && !list_has(argv, flag))
            list_add(argv, flag);
    }
}

/* Whatever of CUDA the emulator lacks must still link, and be needs_gpu if it is ever called. The
 * stand-ins are weak, so they give way to what the emulator has. */
static int write_stand_ins(const struct build *build, const char *file, struct error *err)
{
    SCOPED_LIST struct list libraries = {0};
    list_split(&libraries, LIBRARIES, " ");
    SCOPED_BUFFER struct buffer code = {0};
    buffer_add_text(&code, "void emulator_lacks(const char *);\n");
    for (size_t i = 0; i < build->imports.count; i++) {
        const char *name = build->imports.items[i];
        if (is_identifier(name) && (text_starts(name, "cuda") || text_starts(name, "__cuda") ||
                                    library_of(name, &libraries)))
            buffer_printf(&code,
                          "__attribute__((weak)) void %s(void) { emulator_lacks(\"%s\"); }\n", name,
                          name);
    }
    SCOPED_FREE char *path = path_join(build->scratch.path, file);
    return file_write(path, code.data, code.length, err);
}

static int bring(const struct build *build, const struct compiler *compiler, const char *object,
                 struct list *argv, struct error *err)
{
    SCOPED_FREE char *from = path_join(compiler->harness, object);
    SCOPED_FREE char *to = path_join(build->scratch.path, object);
    list_add(argv, object);
    return file_copy(from, to, err);
}

static int add_backend(const struct build *build, const struct compiler *compiler,
                       struct list *argv, struct error *err)
{
    if (compiler->toolkit->backend == BACKEND_GPU) {
        add_libraries(build, argv);
        return 0;
    }
    list_add(argv, "-cudart", "none", "-cudadevrt", "none", "stand-ins.c");
    if (write_stand_ins(build, "stand-ins.c", err))
        return -1;
    return bring(build, compiler, "emulator.o", argv, err);
}

int build_link(struct build *build, const struct compiler *compiler,
               const struct exercise *exercise, char **runner, struct error *err)
{
    *runner = NULL;
    SCOPED_FREE char *program = xasprintf("runner-%s", exercise->name);
    SCOPED_FREE char *adapter = compiler_adapter(exercise);
    SCOPED_LIST struct list argv = {0}, wrapped = {0};
    list_add(&argv, compiler->toolkit->nvcc, "--no-device-link", "-Wno-deprecated-gpu-targets",
             "-o", program, path_name(build->object));
    if (bring(build, compiler, adapter, &argv, err) ||
        bring(build, compiler, "harness.o", &argv, err) || add_backend(build, compiler, &argv, err))
        return -1;
    list_add(&argv, "-lpthread", "-ldl");
    list_split(&wrapped, BUILD_WRAPPED, " ");
    for (size_t i = 0; i < wrapped.count; i++)
        list_addf(&argv, "-Xlinker=--wrap=%s", wrapped.items[i]);

    SCOPED_FREE char *failure = NULL;
    if (build_step(build, compiler, &argv, program, &failure, err))
        return -1;
    if (!failure)
        *runner = path_join(build->scratch.path, program);
    return 0;
}
