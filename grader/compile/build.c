#include "compile/build.h"

#include <string.h>
#include <sys/stat.h>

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

int build_attempt(const struct compiler *compiler, const struct job *job, struct outcome *outcome,
                  struct error *err)
{
    for (int attempt = 0; attempt < 2; attempt++) {
        outcome_free(outcome);
        if (sandbox_run(job, outcome, err))
            return -1;
        if (outcome_succeeded(outcome))
            break;
        if (attempt == 0 && compiler_check_health(compiler, err))
            return -1;
        if (outcome->ending == ENDING_TIME_LIMIT || outcome->ending == ENDING_MEMORY_LIMIT)
            break;
    }
    return 0;
}

int build_step(struct build *build, const struct compiler *compiler, const struct list *argv,
               const char *product, char **failure, struct error *err)
{
    struct job job = compiler_job(compiler, build->scratch.path, argv);
    SCOPED_OUTCOME struct outcome outcome = {0};
    if (build_attempt(compiler, &job, &outcome, err))
        return -1;
    buffer_add(&build->log, outcome.output.data, outcome.output.length);
    if (!outcome_succeeded(&outcome) || !is_regular(build->scratch.path, product))
        *failure = outcome_describe(&outcome, &job);
    return 0;
}

/* nm runs in the sandbox, so that the grader itself never parses a student's object. */
int build_read_symbols(struct build *build, const struct compiler *compiler, struct error *err)
{
    SCOPED_LIST struct list argv = {0}, lines = {0};
    list_add(&argv, "nm", "--portability", build->object + strlen(build->scratch.path) + 1);
    struct job job = compiler_job(compiler, build->scratch.path, &argv);
    job.kept_bytes = job.output_bytes = 256 << 20;
    SCOPED_BUFFER struct buffer output = {0};
    if (sandbox_run_tool(&job, &output, err))
        return -1;
    list_split(&lines, buffer_text(&output), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        char *type = strchr(lines.items[i], ' ');
        if (!type)
            continue;
        *type++ = '\0';
        list_add(&build->symbols, lines.items[i]);
        if (*type == 'U')
            list_add(&build->imports, lines.items[i]);
    }
    return 0;
}

static int compile(struct build *build, const struct compiler *compiler, const struct list *argv,
                   struct error *err)
{
    SCOPED_FREE char *how = NULL;
    if (compiler_supply_header(compiler, build->scratch.path, err) ||
        build_step(build, compiler, argv, OBJECT, &how, err))
        return -1;
    if (how)
        build->failure = xasprintf("the compiler %s", how);
    return 0;
}

static int compile_or_recall(struct build *build, const struct compiler *compiler,
                             const struct list *argv, const char *kept, struct error *err)
{
    SCOPED_FREE char *kept_log = xasprintf("%s.log", kept);
    struct error ignored;
    if (file_copy(kept, build->object, &ignored) == 0 &&
        file_read(kept_log, SIZE_MAX, &build->log, &ignored) == 0 &&
        build_read_symbols(build, compiler, &ignored) == 0)
        return 0;
    buffer_free(&build->log);
    if (compile(build, compiler, argv, err))
        return -1;
    if (build->failure)
        return 0;
    if (file_write(kept_log, build->log.data, build->log.length, err) ||
        file_copy_durably(build->object, kept, err))
        return -1;
    return build_read_symbols(build, compiler, err);
}

int build_compile(struct build *build, const struct compiler *compiler, const char *tree,
                  const char *source, const char *kept, struct error *err)
{
    *build = (struct build){0};
    const char *as = compiler->assignment->source;
    if (scratch_make(&build->scratch, err) ||
        gather_sources(tree, source, build->scratch.path, compiler->assignment, &build->files,
                       &build->doubt, err))
        return -1;
    build->object = path_join(build->scratch.path, OBJECT);

    SCOPED_LIST struct list argv = {0};
    list_add(&argv, compiler->toolkit->nvcc);
    list_extend(&argv, &compiler->toolkit->flags);
    list_add(&argv, "-c", as, "-o", OBJECT);
    build->command = list_join(&argv, " ");
    if (kept)
        return compile_or_recall(build, compiler, &argv, kept, err);
    if (compile(build, compiler, &argv, err))
        return -1;
    return build->failure ? 0 : build_read_symbols(build, compiler, err);
}

void build_free(struct build *build)
{
    scratch_remove(&build->scratch);
    list_free(&build->files);
    list_free(&build->symbols);
    list_free(&build->imports);
    list_free(&build->lacked_targets);
    buffer_free(&build->log);
    free(build->command);
    free(build->failure);
    free(build->doubt);
    free(build->object);
    *build = (struct build){0};
}
