#include "compile/compiler.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/fingerprint.h"
#include "base/scratch.h"
#include "base/text.h"

/* It is put in the cache last, so if it is there, all else but the adapters is. */
static const char LAST_PRODUCT[] = "harness.o";

/* Commands that can run side by side. */
struct commands {
    struct list *items;
    size_t count;
};

static int run_commands(struct commands *commands, const char *folder, struct error *err)
{
    SCOPED_FREE struct job *jobs = xcalloc(commands->count, sizeof *jobs);
    for (size_t i = 0; i < commands->count; i++)
        jobs[i] = (struct job){.argv = commands->items[i].items, .folder = folder};
    int status = sandbox_run_tools(jobs, commands->count, err);
    for (size_t i = 0; i < commands->count; i++)
        list_free(&commands->items[i]);
    free(commands->items);
    *commands = (struct commands){0};
    return status;
}

static void add_compile(struct commands *commands, const struct compiler *compiler,
                        const char *source, const char *object)
{
    struct list *argv = ARRAY_ADD(commands->items, commands->count);
    list_add(argv, compiler->toolkit->nvcc, "-O2", "-I", "grader", "-I",
             compiler->toolkit->cupti_include, "-c", source, "-o", object);
    list_add(argv, text_ends(source, ".c") ? "-D_GNU_SOURCE" : "-std=c++17");
}

/* Compiles the sources in `compiles`, and joins their objects into one in `joins`. */
static struct list *add_library(struct commands *compiles, struct commands *joins,
                                const struct compiler *compiler, const struct list *sources,
                                const char *name)
{
    struct list *join = ARRAY_ADD(joins->items, joins->count);
    list_add(join, "ld", "-r", "-S", "-o", name);
    for (size_t i = 0; i < sources->count; i++) {
        list_addf(join, "%zu.part", compiles->count);
        add_compile(compiles, compiler, sources->items[i], join->items[join->count - 1]);
    }
    return join;
}

static void list_shared(const struct compiler *compiler, const char *folder, const char *pattern,
                        struct list *paths)
{
    SCOPED_FREE char *path = xasprintf("%s/grader/%s", compiler->course->share, folder);
    folder_match(path, pattern, paths);
}

static int copy_shared(const struct compiler *compiler, const char *from, const char *folder,
                       const char *to, struct error *err)
{
    SCOPED_FREE char *source = xasprintf("%s/grader/harness/%s", compiler->course->share, from);
    SCOPED_FREE char *target = path_join(folder, to);
    return file_copy(source, target, err);
}

int compiler_supply_header(const struct compiler *compiler, const char *folder, struct error *err)
{
    return copy_shared(compiler, "tester/utils.h", folder, "tester/utils.h", err);
}

static int lay_out_canary(const struct compiler *compiler, const char *folder, struct list *argv,
                          struct error *err)
{
    list_add(argv, compiler->toolkit->nvcc);
    list_extend(argv, &compiler->toolkit->flags);
    list_add(argv, "src/canary.cu");
    if (copy_shared(compiler, "canary.cu", folder, "src/canary.cu", err))
        return -1;
    return compiler_supply_header(compiler, folder, err);
}

static char *emulator_archive(const struct compiler *compiler)
{
    return path_join(compiler->course->library, "libcugrade-emulator.a");
}

static bool is_left_out(const struct compiler *compiler, const char *path)
{
    SCOPED_LIST struct list names = {0};
    list_add(&names, compiler->toolkit->backend == BACKEND_EMULATOR ? "gpu.cpp" : "emulated.cpp");
    list_split(&names, compiler->recipe->left_out, " ");
    return list_has(&names, path_name(path));
}

static int add_harness(struct commands *compiles, struct commands *joins,
                       const struct compiler *compiler, const char *folder, struct error *err)
{
    SCOPED_LIST struct list canary = {0}, all = {0}, sources = {0};
    if (lay_out_canary(compiler, folder, &canary, err))
        return -1;
    list_shared(compiler, "harness", "*.cpp", &all);
    for (size_t i = 0; i < all.count; i++)
        if (!is_left_out(compiler, all.items[i]))
            list_add(&sources, all.items[i]);
    add_library(compiles, joins, compiler, &sources, LAST_PRODUCT);
    if (compiler->toolkit->backend == BACKEND_EMULATOR) {
        SCOPED_LIST struct list abi = {0};
        SCOPED_FREE char *archive = emulator_archive(compiler);
        list_shared(compiler, "emulator/abi", "*.c", &abi);
        list_add(add_library(compiles, joins, compiler, &abi, "emulator.o"), "--whole-archive",
                 archive);
    } else {
        list_add(&canary, "-o", "canary");
        list_extend(ARRAY_ADD(compiles->items, compiles->count), &canary);
    }
    return 0;
}

char *compiler_adapter(const struct exercise *exercise)
{
    return xasprintf("adapter-%s-%016" PRIx64 ".o", exercise->name, exercise->version);
}

static bool lacks(const struct compiler *compiler, const char *product)
{
    SCOPED_FREE char *path = path_join(compiler->harness, product);
    return !file_exists(path);
}

static bool lacks_adapter(const struct compiler *compiler, size_t index)
{
    SCOPED_FREE char *object = compiler_adapter(&compiler->assignment->exercises[index]);
    return compiler->recipe->has_adapters && lacks(compiler, object);
}

static bool lacks_anything(const struct compiler *compiler)
{
    for (size_t i = 0; i < compiler->assignment->exercise_count; i++)
        if (lacks_adapter(compiler, i))
            return true;
    return lacks(compiler, LAST_PRODUCT);
}

static int compile_what_lacks(const struct compiler *compiler, const char *folder,
                              struct error *err)
{
    /* nvcc passes -I through a shell and splits it at commas, so it gets a link's plain name. */
    SCOPED_FREE char *headers = path_join(compiler->course->share, "grader");
    SCOPED_FREE char *link = path_join(folder, "grader");
    if (symlink(headers, link))
        return error_errno(err, "cannot make the link '%s'", link);
    struct commands compiles = {0}, joins = {0};
    if (lacks(compiler, LAST_PRODUCT) && add_harness(&compiles, &joins, compiler, folder, err))
        return -1;
    for (size_t i = 0; i < compiler->assignment->exercise_count; i++) {
        const struct exercise *exercise = &compiler->assignment->exercises[i];
        SCOPED_FREE char *source = path_join(exercise->folder, "adapter.cpp");
        SCOPED_FREE char *object = compiler_adapter(exercise);
        if (lacks_adapter(compiler, i))
            add_compile(&compiles, compiler, source, object);
    }
    struct error later;
    int status = run_commands(&compiles, folder, err);
    return run_commands(&joins, folder, status ? &later : err) || status ? -1 : 0;
}

static int fingerprint_harness(const struct compiler *compiler, uint64_t *print, struct error *err)
{
    *print = fingerprint_text(FINGERPRINT_START, compiler->toolkit->nvcc);
    SCOPED_FREE char *flags = list_join(&compiler->toolkit->flags, " ");
    *print = fingerprint_text(fingerprint_text(*print, compiler->toolkit->version), flags);
    *print = fingerprint_text(*print, compiler->recipe->name);
    SCOPED_LIST struct list files = {0};
    list_shared(compiler, "harness", "*.*", &files);
    list_shared(compiler, "harness/tester", "*.h", &files);
    list_shared(compiler, "kit", "*.h", &files);
    if (compiler->toolkit->backend == BACKEND_EMULATOR) {
        SCOPED_FREE char *archive = emulator_archive(compiler);
        list_add(&files, archive);
        list_shared(compiler, "emulator/abi", "*.[ch]", &files);
    }
    return fingerprint_files(print, &files, err);
}

static int keep_products(const char *folder, const char *cache, struct error *err)
{
    SCOPED_LIST struct list products = {0};
    folder_match(folder, "canary", &products);
    folder_match(folder, "adapter-*.o", &products);
    folder_match(folder, "emulator.o", &products);
    folder_match(folder, LAST_PRODUCT, &products);
    for (size_t i = 0; i < products.count; i++) {
        SCOPED_FREE char *kept = path_join(cache, path_name(products.items[i]));
        if (file_copy_durably(products.items[i], kept, err))
            return -1;
    }
    return 0;
}

static int install_script(const struct compiler *compiler, const char *script, const char *name,
                          struct error *err)
{
    SCOPED_FREE char *path = path_join(compiler->harness, name);
    if (copy_shared(compiler, script, compiler->harness, name, err))
        return -1;
    return chmod(path, 0755) ? error_errno(err, "cannot make '%s' executable", path) : 0;
}

static int fill_cache(const struct compiler *compiler, struct error *err)
{
    SCOPED_FREE char *last = path_join(compiler->harness, LAST_PRODUCT);
    if (!lacks_anything(compiler))
        return 0;
    SCOPED_CLOSE int lock_fd = file_lock_for(last, err);
    if (lock_fd < 0)
        return -1;
    if (!lacks_anything(compiler))
        return 0;
    SCOPED_SCRATCH struct scratch scratch = {0};
    if (scratch_make(&scratch, err) || compile_what_lacks(compiler, scratch.path, err))
        return error_set(err, "cannot build the harness: %s", err->text);
    if (install_script(compiler, "stubs.sh", "stubs.sh", err))
        return -1;
    /* gcc looks for a linker of that name before any other. */
    if (compiler->recipe->has_make_tools && (install_script(compiler, "nvcc.sh", "nvcc", err) ||
                                             install_script(compiler, "ld.sh", "real-ld", err)))
        return -1;
    return keep_products(scratch.path, compiler->harness, err);
}

char *compiler_build_harness(const struct compiler *compiler, struct error *err)
{
    uint64_t print;
    if (fingerprint_harness(compiler, &print, err))
        return NULL;
    SCOPED_FREE char *folder = xasprintf("%s/harness/%016" PRIx64, compiler->course->cache, print);
    struct compiler placed = *compiler;
    placed.harness = folder;
    return fill_cache(&placed, err) ? NULL : xstrdup(folder);
}

struct job compiler_job(const struct compiler *compiler, const char *folder,
                        const struct list *argv)
{
    const struct limits *limits = &compiler->assignment->limits;
    return (struct job){
        .argv = argv->items,
        .jail = compiler->jail,
        .folder = folder,
        .wall_ms = limits->compile_s * 1000,
        .memory_bytes = limits->compile_memory_mib << 20,
        .disk_bytes = limits->disk_mib << 20,
        .output_bytes = limits->output_mib << 20,
        .tasks = limits->tasks,
    };
}

int compiler_check_health(const struct compiler *compiler, struct error *err)
{
    SCOPED_SCRATCH struct scratch scratch = {0};
    SCOPED_LIST struct list argv = {0};
    if (scratch_check_room(err) || scratch_make(&scratch, err) ||
        lay_out_canary(compiler, scratch.path, &argv, err))
        return -1;
    list_add(&argv, "-c");
    struct job job = compiler_job(compiler, scratch.path, &argv);
    if (sandbox_run_tool(&job, NULL, err))
        return error_set(err, "cannot compile even a file that is known to be right: %s",
                         err->text);
    return 0;
}
