/* build_make: a whole program, built by its own Makefile.
 *
 * The linker of stand_ins.h adds the harness. That makes the program a runner like any other, whose
 * one call is of its main. */
#include "compile/build.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/draft.h"
#include "base/files.h"
#include "base/shell.h"
#include "base/text.h"
#include "compile/gather.h"
#include "compile/recode.h"
#include "compile/source.h"
#include "compile/stand_ins.h"
#include "harness/protocol.h"

enum { MOST_PATH_BYTES = 1024 };

struct making {
    struct build *build;
    const struct compiler *compiler;
    const struct program *program;
    struct scratch copy; /* of the student's work: all that the Makefile may write */
    char *folder;        /* where make runs, relative to that */
    struct list argv, readable, environment;
};

static void making_free(struct making *making)
{
    scratch_remove(&making->copy);
    free(making->folder);
    list_free(&making->argv);
    list_free(&making->readable);
    list_free(&making->environment);
}

bool build_is_leftover(const struct program *program, const char *path)
{
    const char *name = path_name(path);
    return program->name && (text_equal(name, program->name) || text_equal(name, program->input) ||
                             text_equal(name, program->output));
}

static int copy_files(const struct program *program, const char *from, const struct list *files,
                      const char *to, struct error *err)
{
    for (size_t i = 0; i < files->count; i++) {
        SCOPED_FREE char *source = path_join(from, files->items[i]);
        SCOPED_FREE char *target = path_join(to, files->items[i]);
        if (build_is_leftover(program, source) || access(source, R_OK))
            continue;
        if (folder_exists(source) ? folder_make(target, err) : file_copy(source, target, err))
            return -1;
    }
    return 0;
}

static const char *find_makefile(const char *folder)
{
    static const char *const NAMES[] = {"GNUmakefile", "makefile", "Makefile"};
    for (size_t i = 0; i < COUNT(NAMES); i++) {
        SCOPED_FREE char *path = path_join(folder, NAMES[i]);
        if (file_exists(path) && !folder_exists(path))
            return NAMES[i];
    }
    return NULL;
}

static bool add_without_carriage_returns(void *draft, const char *bytes, size_t count)
{
    SCOPED_FREE char *piece = xcalloc(count + 1, 1);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (bytes[i] != '\r')
            piece[kept++] = bytes[i];
    draft_add(draft, piece, kept);
    return true;
}

/* make would take the carriage returns of a file from Windows for parts of its words. */
static int drop_carriage_returns(const char *path, struct error *err)
{
    SCOPED_DRAFT struct draft draft = {0};
    if (draft_open(&draft, path, 0666, err) ||
        file_stream(path, add_without_carriage_returns, &draft, err))
        return -1;
    return draft_commit(&draft, false, err);
}

/* Gathering finds a source or a header whose name is a near miss, which make would not. */
static int add_near_misses(const struct making *making, struct error *err)
{
    const struct build *build = making->build;
    const char *as = build->files.items[0];
    size_t cut = text_equal(making->folder, ".") ? path_name(as) - as : 0;
    for (size_t i = 0; i < build->files.count; i++) {
        const char *file = build->files.items[i];
        if (strncmp(file, as, cut) != 0)
            continue;
        SCOPED_FREE char *from = path_join(build->scratch.path, file);
        SCOPED_FREE char *to = path_join(making->copy.path, file + cut);
        if (!file_exists(to) && file_copy(from, to, err))
            return -1;
    }
    return 0;
}

static int copy_project(struct making *making, const char *tree, const char *source,
                        const char *makefile, struct error *err)
{
    const char *as = making->build->files.items[0];
    SCOPED_FREE char *project = gather_project(tree, source, as);
    making->folder = project ? path_parent(as) : xstrdup(".");
    if (!project)
        project = path_parent(source);
    SCOPED_LIST struct list files = {0};
    SCOPED_FREE char *path = xasprintf("%s/%s/%s", making->copy.path, making->folder, makefile);
    if (source_list(project, &files, err) ||
        copy_files(making->program, project, &files, making->copy.path, err) ||
        recode_folder(making->copy.path, making->compiler->assignment->encoding,
                      &making->build->doubt, err) ||
        add_near_misses(making, err))
        return -1;
    return drop_carriage_returns(path, err);
}

/* [requirements] deducts for a missing Makefile, so it need not also fail every case. */
static int supply_makefile(struct making *making, struct error *err)
{
    const struct build *build = making->build;
    const struct program *program = making->program;
    making->folder = path_parent(build->files.items[0]);
    SCOPED_BUFFER struct buffer sources = {0};
    for (size_t i = 0; i < build->units.count; i++) {
        SCOPED_FREE char *unit = gather_path_between(build->files.items[0], build->units.items[i]);
        buffer_add_text(&sources, " ");
        shell_add_word(&sources, unit);
    }
    SCOPED_FREE char *path = xasprintf("%s/%s/Makefile", making->copy.path, making->folder);
    SCOPED_FREE char *text =
        xasprintf("%s:\n\tnvcc -O2 -o %s%s\n%s:\n\t@rm -f %s\n", program->build, program->name,
                  buffer_text(&sources), program->clean, program->name);
    if (folder_copy(build->scratch.path, making->copy.path, err))
        return -1;
    return file_write(path, text, strlen(text), err);
}

static void set_up_tools(struct making *making)
{
    const struct compiler *compiler = making->compiler;
    SCOPED_FREE char *wrapped = xasprintf("%s exit", BUILD_WRAPPED);
    list_add(&making->readable, compiler->harness);
    stand_ins_add_environment(compiler->toolkit, compiler->harness, wrapped, &making->environment);
}

/* `target` may be NULL, for the Makefile's first. */
static struct job make_job(struct making *making, const char *target)
{
    list_free(&making->argv);
    list_add(&making->argv, "make", "--no-print-directory", "-C", making->folder, target);
    struct job job = compiler_job(making->compiler, making->copy.path, &making->argv);
    job.readable = &making->readable;
    job.environment = &making->environment;
    return job;
}

/* A target that only .PHONY names has "nothing to be done". Older makes open a quote with `. */
static bool is_lacking(const struct outcome *outcome, const char *target)
{
    SCOPED_FREE char *no_rule = xasprintf("*No rule to make target ?%s'.*", target);
    SCOPED_FREE char *no_recipe = xasprintf("make: Nothing to be done for ?%s'.*", target);
    const char *said = buffer_text(&outcome->output);
    return fnmatch(no_rule, said, 0) == 0 || fnmatch(no_recipe, said, 0) == 0;
}

static void blame(struct making *making, const char *target, const struct job *job,
                  const struct outcome *outcome)
{
    SCOPED_FREE char *how = outcome_describe(outcome, job);
    const char *said = buffer_text(&outcome->output), *cause = build_explain_overflow(said);
    if (strstr(said, "Read-only file system"))
        cause = "it tried to write outside the submission's folder";
    making->build->failure = xasprintf("`make%s%s` %s%s%s", target ? " " : "", target ? target : "",
                                       how, cause ? ": " : "", cause ? cause : "");
}

/* `make clean` may fail: `rm` without -f does when there is nothing to remove. */
static int make_target(struct making *making, const char *target, bool may_fail, struct error *err)
{
    struct build *build = making->build;
    struct job job = make_job(making, target);
    SCOPED_OUTCOME struct outcome outcome = {0};
    /* An earlier target may have shut the folder, and the sandbox could then not enter it. */
    chmod(making->copy.path, 0700);
    if (sandbox_run(&job, &outcome, err))
        return -1;
    buffer_add(&build->log, outcome.output.data, outcome.output.length);
    if (target && is_lacking(&outcome, target))
        list_add(&build->lacked_targets, target);
    else if (may_fail ? outcome.ending != ENDING_EXITED : !outcome_succeeded(&outcome))
        blame(making, target, &job, &outcome);
    return 0;
}

static int run_make(struct making *making, struct error *err)
{
    const struct build *build = making->build;
    const struct program *program = making->program;
    if (make_target(making, program->clean, true, err) ||
        (!build->failure && make_target(making, program->build, false, err)))
        return -1;
    return list_has(&build->lacked_targets, program->build) ? make_target(making, NULL, false, err)
                                                            : 0;
}

/* The Makefile may have left links to anywhere. NULL unless the name leads to within the copy. */
static char *resolve_within(const struct making *making, const char *name)
{
    SCOPED_FREE char *copy = realpath(making->copy.path, NULL);
    SCOPED_FREE char *path = xasprintf("%s/%s/%s", making->copy.path, making->folder, name);
    SCOPED_FREE char *real = realpath(path, NULL);
    return copy && real && path_within(real, copy) ? xstrdup(real) : NULL;
}

/* Why the files cannot be copied for each run of the program, or NULL. The sandbox counts only the
 * blocks that are in use, and a copy of a sparse file may use many more. */
static char *refuse_products(const struct making *making, const char *folder,
                             const struct list *files)
{
    int64_t most_mib = making->compiler->assignment->limits.disk_mib, bytes = 0;
    for (size_t i = 0; i < files->count; i++) {
        SCOPED_FREE char *path = path_join(folder, files->items[i]);
        struct stat status;
        if (strlen(files->items[i]) > MOST_PATH_BYTES)
            return xasprintf("make left a file whose path is longer than %d bytes",
                             MOST_PATH_BYTES);
        bytes += lstat(path, &status) ? 0 : status.st_size;
    }
    if (bytes > most_mib << 20)
        return xasprintf("make left more than %" PRId64 " MiB of files beside the Makefile, "
                         "counting sparse ones at their full size",
                         most_mib);
    return NULL;
}

static int keep_products(struct making *making, struct error *err)
{
    struct build *build = making->build;
    const char *name = making->program->name;
    SCOPED_FREE char *folder = resolve_within(making, "."), *made = resolve_within(making, name);
    SCOPED_LIST struct list files = {0};
    SCOPED_BUFFER struct buffer content = {0};
    struct stat status;
    if (!folder || !made || stat(made, &status) || !S_ISREG(status.st_mode) ||
        access(made, R_OK | X_OK)) {
        build->failure = xasprintf("make left no program named %s beside the Makefile", name);
        return 0;
    }
    if (folder_walk(folder, &files, err)) {
        build->failure =
            xstrdup("make left a folder that is closed to its owner, or nested too deep");
        return 0;
    }
    bool has_harness;
    if (file_read_start(made, strlen("\177ELF"), &content, err) ||
        file_search(made, PROTOCOL_PROGRAM_MARK, &has_harness, err))
        return -1;
    if (!text_starts(buffer_text(&content), "\177ELF") || !has_harness) {
        build->failure = xasprintf("%s is not a program that this build linked, with nvcc or the "
                                   "host's compiler and its usual linker",
                                   name);
        return 0;
    }
    build->failure = refuse_products(making, folder, &files);
    if (build->failure)
        return 0;
    build->object = path_join(build->products.path, name);
    if (copy_files(making->program, folder, &files, build->products.path, err) ||
        file_copy(made, build->object, err))
        return -1;
    return build_read_symbols(build, making->compiler, err);
}

int build_make(struct build *build, const struct compiler *compiler, const char *tree,
               const char *source, char **runner, struct error *err)
{
    const struct assignment *assignment = compiler->assignment;
    const struct program *program = &assignment->program;
    *build = (struct build){.command = xasprintf("make %s; make %s (nvcc adds %s)", program->clean,
                                                 program->build, compiler->toolkit->target)};
    SCOPED(making_free) struct making making = {build, compiler, program, .folder = NULL};
    SCOPED_FREE char *beside = path_parent(source);
    const char *makefile = find_makefile(beside);
    set_up_tools(&making);
    if (scratch_make(&build->scratch, err) || scratch_make(&build->products, err) ||
        scratch_make(&making.copy, err) ||
        gather_sources(tree, source, build->scratch.path, assignment, &build->files, &build->units,
                       &build->doubt, err) ||
        (makefile ? copy_project(&making, tree, source, makefile, err)
                  : supply_makefile(&making, err)) ||
        (assignment->build.headers.count &&
         compiler_supply_headers(compiler, making.copy.path, err)) ||
        run_make(&making, err) || (!build->failure && keep_products(&making, err)))
        return -1;
    *runner = build->failure ? NULL : xstrdup(build->object);
    return 0;
}
