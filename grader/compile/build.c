#include "compile/build.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/cache.h"
#include "base/files.h"
#include "base/text.h"
#include "compile/gather.h"

static const char OBJECT[] = "student.o";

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

static int compile(struct build *build, const struct compiler *compiler, const struct list *argv,
                   struct error *err)
{
    const char *folder = build->scratch.path;
    SCOPED_FREE char *how = NULL, *made = path_join(folder, OBJECT);
    if (compiler_supply_header(compiler, folder, err) ||
        build_step(build, compiler, folder, argv, OBJECT, &how, err))
        return -1;
    if (how)
        build->failure = xasprintf("the compiler %s", how);
    else if (rename(made, build->object))
        return error_errno(err, "cannot move '%s'", made);
    return 0;
}

static int compile_or_recall(struct build *build, const struct compiler *compiler,
                             const struct list *argv, const char *kept, struct error *err)
{
    SCOPED_FREE char *kept_log = xasprintf("%s.log", kept);
    if (cache_holds(kept) && cache_read(kept_log, SIZE_MAX, &build->log))
        return file_copy(kept, build->object, err);
    if (compile(build, compiler, argv, err))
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
    const char *as = compiler->assignment->source;
    if (scratch_make(&build->scratch, err) || scratch_make(&build->products, err) ||
        gather_sources(tree, source, build->scratch.path, compiler->assignment, &build->files,
                       &build->doubt, err))
        return -1;
    build->object = path_join(build->products.path, OBJECT);

    SCOPED_LIST struct list argv = {0};
    list_add(&argv, compiler->toolkit->nvcc);
    list_extend(&argv, &compiler->toolkit->flags);
    list_add(&argv, "-c", as, "-o", OBJECT);
    build->command = list_join(&argv, " ");
    if (kept ? compile_or_recall(build, compiler, &argv, kept, err)
             : compile(build, compiler, &argv, err))
        return -1;
    return build->failure ? 0 : build_read_symbols(build, compiler, err);
}

void build_free(struct build *build)
{
    scratch_remove(&build->scratch);
    scratch_remove(&build->products);
    list_free(&build->files);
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
