#include "compile/build.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/cache.h"
#include "base/files.h"
#include "base/text.h"
#include "compile/gather.h"

static const char OBJECT[] = "student.o", DEVICE_OBJECT[] = "student-device.o";

/* Each has a time limit of its own. */
enum { MOST_UNITS = 64 };

static bool is_regular(const char *folder, const char *name)
{
    SCOPED_FREE char *path = path_join(folder, name);
    struct stat status;
    return lstat(path, &status) == 0 && S_ISREG(status.st_mode);
}

int build_step(struct build *build, const struct compiler *compiler, const char *folder,
               const struct list *argv, const char *product, char **failure, struct error *err)
{
    struct job job = compiler_job(compiler, folder, argv);
    SCOPED_OUTCOME struct outcome outcome = {0};
    if (sandbox_run(&job, &outcome, err))
        return -1;
    buffer_add(&build->log, outcome.output.data, outcome.output.length);
    if (!outcome_succeeded(&outcome) || !is_regular(folder, product))
        *failure = outcome_describe(&outcome, &job);
    return 0;
}

/* nm prints a symbol's name, type, address and size. */
static void add_symbol(struct build *build, char *line)
{
    char *type = strchr(line, ' ');
    if (!type)
        return;
    *type++ = '\0';
    list_add(&build->symbols, line);
    if (*type == 'U')
        list_add(&build->imports, line);
    if (*type && strchr("BbDdVu", *type) && strchr(type, ' '))
        build->static_bytes += strtoull(strrchr(type, ' '), NULL, 16);
}

/* nm runs in the sandbox, so that the grader itself never parses a student's object. */
int build_read_symbols(struct build *build, const struct compiler *compiler, struct error *err)
{
    SCOPED_LIST struct list argv = {0}, lines = {0};
    list_add(&argv, "nm", "--portability", path_name(build->object));
    struct job job = compiler_job(compiler, build->products.path, &argv);
    job.kept_bytes = job.output_bytes = 256 << 20;
    SCOPED_OUTCOME struct outcome outcome = {0};
    if (sandbox_run(&job, &outcome, err))
        return -1;
    if (!outcome_succeeded(&outcome)) {
        SCOPED_FREE char *how = outcome_describe(&outcome, &job);
        build->failure = xasprintf("the symbols of %s cannot be read: nm %s", argv.items[2], how);
        return 0;
    }
    list_split(&lines, buffer_text(&outcome.output), "\n");
    for (size_t i = 0; i < lines.count; i++)
        add_symbol(build, lines.items[i]);
    return 0;
}

/* A command that writes one object, which is then moved among the products. */
struct step {
    struct list argv;
    const char *folder;
    char *object;
    const char *subject; /* of the sentence that says how it failed */
};

struct steps {
    struct step *items;
    size_t count;
};

static void steps_free(struct steps *steps)
{
    for (size_t i = 0; i < steps->count; i++) {
        list_free(&steps->items[i].argv);
        free(steps->items[i].object);
    }
    free(steps->items);
}

static struct list *add_step(struct steps *steps, const char *folder, const char *object,
                             const char *subject)
{
    struct step *step = ARRAY_ADD(steps->items, steps->count);
    *step = (struct step){.folder = folder, .object = xstrdup(object), .subject = subject};
    return &step->argv;
}

/* A source's ending may be in any letter case, but nvcc knows only the lower one. */
static void add_language(const char *unit, struct list *argv)
{
    const char *ending = strrchr(unit, '.');
    if (ending && strpbrk(ending, "CPUX"))
        list_add(argv, "-x",
                 !strcasecmp(ending, ".cu")  ? "cu"
                 : !strcasecmp(ending, ".c") ? "c"
                                             : "c++");
}

/* For the audit of where the work is done. */
static bool counts_host_steps(const struct compiler *compiler)
{
    return compiler->toolkit->backend == BACKEND_EMULATOR && compiler->assignment->gpu_rules &&
           compiler->assignment->checks;
}

/* All ends in one object, so that links, audits and the cache need not know how many sources there
 * were. The emulator links device code by itself, when it loads it. */
static void plan_steps(const struct build *build, const struct compiler *compiler,
                       struct steps *steps)
{
    bool links_device =
        compiler->assignment->build.is_relocatable && compiler->toolkit->backend == BACKEND_GPU;
    bool joins = links_device || build->units.count > 1;
    SCOPED_LIST struct list parts = {0};
    for (size_t i = 0; i < build->units.count; i++) {
        const char *unit = build->units.items[i];
        list_addf(&parts, "student-%zu.o", i + 1);
        const char *object = joins ? parts.items[i] : OBJECT;
        struct list *argv = add_step(steps, build->scratch.path, object, "the compiler");
        list_add(argv, compiler->toolkit->nvcc);
        compiler_add_flags(compiler, argv);
        /* For the host's lines in the emulator's reports. It changes no code. */
        if (compiler->toolkit->backend == BACKEND_EMULATOR)
            list_add(argv, "-g");
        if (counts_host_steps(compiler))
            list_add(argv, "-Xcompiler=-fsanitize-coverage=trace-pc");
        add_language(unit, argv);
        list_add(argv, "-c");
        list_addf(argv, "%s%s", *unit == '-' ? "./" : "", unit);
        list_add(argv, "-o", object);
    }
    if (links_device) {
        struct list *argv =
            add_step(steps, build->products.path, DEVICE_OBJECT, "the linker of device code");
        list_add(argv, compiler->toolkit->nvcc);
        compiler_add_flags(compiler, argv);
        list_add(argv, "--device-link", "-o", DEVICE_OBJECT);
        list_extend(argv, &parts);
        list_add(&parts, DEVICE_OBJECT);
    }
    if (joins) {
        struct list *argv = add_step(steps, build->products.path, OBJECT,
                                     "its sources do not link together: the linker");
        list_add(argv, "ld", "-r", "-o", OBJECT);
        list_extend(argv, &parts);
    }
}

static char *describe_steps(const struct steps *steps)
{
    SCOPED_LIST struct list lines = {0};
    for (size_t i = 0; i < steps->count; i++) {
        SCOPED_FREE char *line = list_join(&steps->items[i].argv, " ");
        list_add(&lines, line);
    }
    return list_join(&lines, "\n");
}

/* The staff solutions that come with cugrade were written for its utils.h, whatever the assignment
 * has put in its place. They get both. */
static int add_standard_header(const struct build *build, const struct compiler *compiler,
                               const char *tree, struct error *err)
{
    const char *share = compiler->course->share;
    SCOPED_FREE char *shipped = path_join(share, "reference");
    if (!path_within(tree, shipped) || !list_has(&compiler->assignment->build.headers, "utils.h"))
        return 0;
    SCOPED_FREE char *path = path_join(build->scratch.path, TESTER "/utils.h");
    SCOPED_FREE char *standard = path_join(share, "grader/harness/" TESTER "/utils.h");
    SCOPED_BUFFER struct buffer text = {0};
    if (file_read(path, SIZE_MAX, &text, err))
        return -1;
    buffer_add_text(&text, "\n#ifndef CUDA_CHECK\n");
    if (file_read(standard, SIZE_MAX, &text, err))
        return -1;
    buffer_add_text(&text, "#endif\n");
    return file_write(path, text.data, text.length, err);
}

static int compile(struct build *build, const struct compiler *compiler, const struct steps *steps,
                   struct error *err)
{
    for (size_t i = 0; i < steps->count && !build->failure; i++) {
        const struct step *step = &steps->items[i];
        SCOPED_FREE char *how = NULL, *made = path_join(step->folder, step->object);
        SCOPED_FREE char *product = path_join(build->products.path, step->object);
        if (build_step(build, compiler, step->folder, &step->argv, step->object, &how, err))
            return -1;
        if (how)
            build->failure = xasprintf("%s %s", step->subject, how);
        else if (rename(made, product))
            return error_errno(err, "cannot move '%s'", made);
    }
    return 0;
}

static int compile_or_recall(struct build *build, const struct compiler *compiler,
                             const struct steps *steps, const char *kept, struct error *err)
{
    SCOPED_FREE char *kept_log = xasprintf("%s.log", kept);
    if (cache_holds(kept) && cache_read(kept_log, SIZE_MAX, &build->log))
        return file_copy(kept, build->object, err);
    if (compile(build, compiler, steps, err))
        return -1;
    if (build->failure)
        return 0;
    if (cache_write(kept_log, build->log.data, build->log.length, err))
        return -1;
    return cache_keep(build->object, kept, err);
}

int build_compile(struct build *build, const struct compiler *compiler, const char *tree,
                  const char *source, const char *kept, struct error *err)
{
    *build = (struct build){0};
    if (scratch_make(&build->scratch, err) || scratch_make(&build->products, err) ||
        gather_sources(tree, source, build->scratch.path, compiler->assignment, &build->files,
                       &build->units, &build->doubt, err) ||
        compiler_supply_headers(compiler, build->scratch.path, err) ||
        add_standard_header(build, compiler, tree, err))
        return -1;
    build->object = path_join(build->products.path, OBJECT);

    SCOPED(steps_free) struct steps steps = {0};
    plan_steps(build, compiler, &steps);
    build->command = describe_steps(&steps);
    if (build->units.count > MOST_UNITS)
        build->failure = xasprintf("it has %zu files to compile, and %d are the most",
                                   build->units.count, MOST_UNITS);
    else if (kept ? compile_or_recall(build, compiler, &steps, kept, err)
                  : compile(build, compiler, &steps, err))
        return -1;
    return build->failure ? 0 : build_read_symbols(build, compiler, err);
}

void build_free(struct build *build)
{
    scratch_remove(&build->scratch);
    scratch_remove(&build->products);
    list_free(&build->files);
    list_free(&build->units);
    list_free(&build->symbols);
    list_free(&build->imports);
    list_free(&build->lacked_targets);
    buffer_free(&build->log);
    free(build->command);
    free(build->failure);
    free(build->link_failure);
    free(build->doubt);
    free(build->object);
    *build = (struct build){0};
}
