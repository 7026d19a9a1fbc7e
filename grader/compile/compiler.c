#include "compile/compiler.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cache.h"
#include "base/files.h"
#include "base/fingerprint.h"
#include "base/scratch.h"
#include "base/text.h"
#include "compile/recode.h"

static const char HARNESS[] = "harness.o", EMULATOR[] = "emulator.o";

/* The scripts of harness/, and their names in the cache. gcc looks for a linker called real-ld
 * before any other. */
static const struct {
    const char *source, *name;
    bool is_make_tool;
} SCRIPTS[] = {
    {"stubs.sh", "stubs.sh", false}, {"nvcc.sh", "nvcc", true}, {"ld.sh", "real-ld", true}};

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

/* nvcc would warn every student of an option that is given twice. */
static bool is_overridden(const char *flag, const struct list *own)
{
    static const char *const RIVALS[][2] = {{"-std=*", "?(-)-std*"},
                                            {"-O?", "@(-O*|--optimize*)"},
                                            {"-lineinfo", "@(-G|--device-debug)"}};
    for (size_t i = 0; i < COUNT(RIVALS); i++)
        for (size_t j = 0; j < own->count && !fnmatch(RIVALS[i][0], flag, 0); j++)
            if (!fnmatch(RIVALS[i][1], own->items[j], FNM_EXTMATCH) &&
                !(j && text_starts(own->items[j - 1], "-X") && !strchr(own->items[j - 1], '=')))
                return true;
    return false;
}

void compiler_add_flags(const struct compiler *compiler, struct list *argv)
{
    const struct list *standard = &compiler->toolkit->flags;
    const struct list *own = &compiler->assignment->build.flags;
    for (size_t i = 0; i < standard->count; i++)
        if (!is_overridden(standard->items[i], own))
            list_add(argv, standard->items[i]);
    list_extend(argv, own);
}

int compiler_supply_headers(const struct compiler *compiler, const char *folder, struct error *err)
{
    const struct assignment *assignment = compiler->assignment;
    const struct build_settings *build = &assignment->build;
    int status = build_settings_supply_headers(build, compiler->course, folder, err);
    /* A header that is misread fails build_check_settings, which blames no student. */
    SCOPED_FREE char *doubt = NULL, *tester = path_join(folder, TESTER);
    return status || !build->headers.count
               ? status
               : recode_folder(tester, assignment->encoding, &doubt, err);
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

static void add_harness(struct commands *compiles, struct commands *joins,
                        const struct compiler *compiler)
{
    SCOPED_LIST struct list all = {0}, sources = {0};
    const char *pattern = compiler->recipe->sources;
    list_shared(compiler, "harness", pattern ? pattern : "*.cpp", &all);
    for (size_t i = 0; i < all.count; i++)
        if (!is_left_out(compiler, all.items[i]))
            list_add(&sources, all.items[i]);
    add_library(compiles, joins, compiler, &sources, HARNESS);
}

static void add_emulator(struct commands *compiles, struct commands *joins,
                         const struct compiler *compiler)
{
    SCOPED_LIST struct list abi = {0};
    SCOPED_FREE char *archive = emulator_archive(compiler);
    list_shared(compiler, "emulator/abi", "*.c", &abi);
    list_add(add_library(compiles, joins, compiler, &abi, EMULATOR), "--whole-archive", archive);
}

/* A student's global may have any name that CUDA leaves free, such as `source` or `times`. */
static int hide_emulators_names(const char *folder, struct error *err)
{
    struct commands commands = {0};
    list_add(ARRAY_ADD(commands.items, commands.count), "objcopy", "--wildcard", "-G", "cuda*",
             "-G", "__cuda*", "-G", "cublas*", "-G", "emulator_*", "-G", "__sanitizer_cov_trace_pc",
             EMULATOR);
    return run_commands(&commands, folder, err);
}

char *compiler_adapter(const struct exercise *exercise)
{
    return xasprintf("adapter-%s-%016" PRIx64 ".o", exercise->name, exercise->version);
}

static void add_if_lacking(const struct compiler *compiler, const char *name, struct list *lacking)
{
    SCOPED_FREE char *path = path_join(compiler->harness, name);
    if (!cache_holds(path))
        list_add(lacking, name);
}

/* Lists the files that the harness's folder should hold, and that are absent or torn. */
static void find_lacking(const struct compiler *compiler, struct list *lacking)
{
    list_free(lacking);
    add_if_lacking(compiler, HARNESS, lacking);
    if (compiler->toolkit->backend == BACKEND_EMULATOR)
        add_if_lacking(compiler, EMULATOR, lacking);
    for (size_t i = 0; i < COUNT(SCRIPTS); i++)
        if (!SCRIPTS[i].is_make_tool || compiler->recipe->has_make_tools)
            add_if_lacking(compiler, SCRIPTS[i].name, lacking);
    for (size_t i = 0; i < compiler->assignment->exercise_count; i++) {
        SCOPED_FREE char *adapter = compiler_adapter(&compiler->assignment->exercises[i]);
        if (compiler->recipe->has_adapters)
            add_if_lacking(compiler, adapter, lacking);
    }
}

static int compile_lacking(const struct compiler *compiler, const struct list *lacking,
                           const char *folder, struct error *err)
{
    /* nvcc passes -I through a shell and splits it at commas, so it gets a link's plain name. */
    SCOPED_FREE char *headers = path_join(compiler->course->share, "grader");
    SCOPED_FREE char *link = path_join(folder, "grader");
    if (symlink(headers, link))
        return error_errno(err, "cannot make the link '%s'", link);
    struct commands compiles = {0}, joins = {0};
    if (list_has(lacking, HARNESS))
        add_harness(&compiles, &joins, compiler);
    if (list_has(lacking, EMULATOR))
        add_emulator(&compiles, &joins, compiler);
    for (size_t i = 0; i < compiler->assignment->exercise_count; i++) {
        const struct exercise *exercise = &compiler->assignment->exercises[i];
        SCOPED_FREE char *object = compiler_adapter(exercise);
        if (list_has(lacking, object))
            add_compile(&compiles, compiler, exercise->adapter, object);
    }
    struct error later;
    int status = run_commands(&compiles, folder, err);
    if (run_commands(&joins, folder, status ? &later : err) || status)
        return -1;
    return list_has(lacking, EMULATOR) ? hide_emulators_names(folder, err) : 0;
}

static int fingerprint_harness(const struct compiler *compiler, uint64_t *print, struct error *err)
{
    *print = fingerprint_text(FINGERPRINT_START, compiler->toolkit->nvcc);
    SCOPED_FREE char *flags = list_join(&compiler->toolkit->flags, " ");
    *print = fingerprint_text(fingerprint_text(*print, compiler->toolkit->version), flags);
    *print = fingerprint_text(*print, compiler->toolkit->host.identity);
    *print = fingerprint_text(*print, compiler->recipe->name);
    SCOPED_LIST struct list files = {0};
    list_shared(compiler, "harness", "*.*", &files);
    list_shared(compiler, "harness/canary", "*", &files);
    list_shared(compiler, "harness/tester", "*.h", &files);
    list_shared(compiler, "kit", "*.h", &files);
    if (compiler->toolkit->backend == BACKEND_EMULATOR) {
        SCOPED_FREE char *archive = emulator_archive(compiler);
        list_add(&files, archive);
        list_shared(compiler, "emulator/abi", "*.[ch]", &files);
    }
    return fingerprint_files(print, &files, err);
}

static int copy_scripts(const struct compiler *compiler, const char *folder, struct error *err)
{
    for (size_t i = 0; i < COUNT(SCRIPTS); i++) {
        SCOPED_FREE char *path = path_join(folder, SCRIPTS[i].name);
        if (copy_shared(compiler, SCRIPTS[i].source, folder, SCRIPTS[i].name, err))
            return -1;
        if (chmod(path, 0755))
            return error_errno(err, "cannot make '%s' executable", path);
    }
    return 0;
}

int compiler_mend_harness(const struct compiler *compiler, struct error *err)
{
    SCOPED_LIST struct list lacking = {0};
    find_lacking(compiler, &lacking);
    if (!lacking.count)
        return 0;
    SCOPED_FREE char *harness = path_join(compiler->harness, HARNESS);
    SCOPED_CLOSE int lock_fd = file_lock_for(harness, err);
    if (lock_fd < 0)
        return -1;
    find_lacking(compiler, &lacking);
    SCOPED_SCRATCH struct scratch scratch = {0};
    if (scratch_make(&scratch, err) || copy_scripts(compiler, scratch.path, err) ||
        compile_lacking(compiler, &lacking, scratch.path, err))
        return error_set(err, "cannot build the harness: %s", err->text);
    for (size_t i = 0; i < lacking.count; i++) {
        SCOPED_FREE char *made = path_join(scratch.path, lacking.items[i]);
        SCOPED_FREE char *kept = path_join(compiler->harness, lacking.items[i]);
        if (cache_keep(made, kept, err))
            return -1;
    }
    return 0;
}

char *compiler_build_harness(const struct compiler *compiler, struct error *err)
{
    uint64_t print;
    if (fingerprint_harness(compiler, &print, err))
        return NULL;
    SCOPED_FREE char *folder = xasprintf("%s/harness/%016" PRIx64, compiler->course->cache, print);
    struct compiler placed = *compiler;
    placed.harness = folder;
    return compiler_mend_harness(&placed, err) ? NULL : xstrdup(folder);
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
