#include "selfcheck/standalone.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/scratch.h"
#include "base/text.h"
#include "compile/compiler.h"
#include "compile/stand_ins.h"
#include "profile/counts.h"
#include "profile/profile.h"
#include "sandbox/foreground.h"

/* Words of harness/alone.c, by which a program that has it is known. */
static const char MARK[] = "cugrade: the checks found";

static const struct harness_recipe RECIPE = {
    .name = "alone", .sources = "alone.c", .left_out = "", .has_make_tools = true};

int standalone_open(struct standalone *tools, const struct course *course, struct error *err)
{
    *tools = (struct standalone){0};
    scratch_sweep();
    if (toolkit_find(&tools->toolkit, err) ||
        toolkit_aim(&tools->toolkit, BACKEND_EMULATOR, 0, err))
        return -1;
    const struct assignment none = {0};
    const struct compiler compiler = {course, &none, &tools->toolkit, .recipe = &RECIPE};
    SCOPED_FREE char *harness = compiler_build_harness(&compiler, err);
    if (!harness)
        return -1;
    stand_ins_add_environment(&tools->toolkit, harness, "", &tools->environment);
    return 0;
}

void standalone_close(struct standalone *tools)
{
    toolkit_free(&tools->toolkit);
    list_free(&tools->environment);
}

int standalone_build(const struct standalone *tools, const struct list *argv, struct error *err)
{
    struct outcome outcome;
    struct job job = {.argv = argv->items, .environment = &tools->environment};
    return foreground_run(&job, &outcome, err) ? -1 : foreground_status(&outcome);
}

/* Sets *is_program for a file that needs no building, and refuses one that cannot be built. */
static int inspect(const char *path, bool *is_program, struct error *err)
{
    if (folder_exists(path))
        return error_set(err, "'%s' is a folder; name the .cu files, or run `cugrade make` in it",
                         path);
    SCOPED_BUFFER struct buffer start = {0};
    if (file_read_start(path, strlen("\177ELF"), &start, err))
        return error_set(err, "%s; the program's own arguments go after --", err->text);
    const char *text = buffer_text(&start);
    if (text_starts(text, "\xff\xfe") || text_starts(text, "\xfe\xff"))
        return error_set(err, "'%s' is UTF-16, which nvcc cannot read; save it as UTF-8", path);
    *is_program = text_equal(text, "\177ELF") && !text_ends(path, ".o") && !access(path, X_OK);
    return 0;
}

static int adopt(const char *path, struct list *argv, struct error *err)
{
    bool is_ours;
    if (file_search(path, MARK, &is_ours, err))
        return -1;
    if (!is_ours)
        return error_set(err,
                         "'%s' was not built for the emulator; name its .cu files, or build it "
                         "anew with `cugrade make`",
                         path);
    list_addf(argv, "%s%s", strchr(path, '/') ? "" : "./", path);
    return 0;
}

/* Adds the program's path to argv. Returns the compiler's exit status. */
static int obtain(const struct standalone *tools, const struct standalone_run *run,
                  const char *folder, struct list *argv, struct error *err)
{
    bool is_program = false;
    for (size_t i = 0; i < run->files->count; i++)
        if (inspect(run->files->items[i], &is_program, err))
            return -1;
    if (is_program && run->files->count == 1)
        return adopt(run->files->items[0], argv, err);

    SCOPED_LIST struct list nvcc = {0};
    list_addf(argv, "%s/program", folder);
    list_add(&nvcc, "nvcc", "-std=c++17", "-O2", "-o", argv->items[0]);
    list_extend(&nvcc, run->files);
    list_extend(&nvcc, run->flags);
    return standalone_build(tools, &nvcc, err);
}

static int report(const struct standalone *tools, const char *folder, bool verbose,
                  struct error *err)
{
    SCOPED_BUFFER struct buffer text = {0};
    if (!counts_exist(folder))
        buffer_add_text(&text, "There is no profile: the program did not come to its end.\n");
    else if (profile_report(folder, &tools->toolkit, (struct profile_options){.verbose = verbose},
                            &text, err))
        return -1;
    printf("\n%s", buffer_text(&text));
    return 0;
}

int standalone_run(const struct standalone *tools, const struct standalone_run *run,
                   struct error *err)
{
    SCOPED_SCRATCH struct scratch scratch = {0};
    SCOPED_LIST struct list argv = {0}, environment = {0};
    int status = scratch_make(&scratch, err) ? -1 : obtain(tools, run, scratch.path, &argv, err);
    if (status)
        return status;
    list_extend(&argv, run->arguments);
    toolkit_environment(&tools->toolkit, &environment);
    if (run->profile)
        counts_ask(scratch.path, &environment);
    struct job job = {.argv = argv.items, .environment = &environment};
    struct outcome outcome;
    if (foreground_run(&job, &outcome, err))
        return -1;
    if (outcome.ending == ENDING_SIGNALLED) {
        SCOPED_FREE char *how = outcome_describe(&outcome, &job);
        fprintf(stderr, "cugrade: the program %s\n", how);
    }
    if (run->profile && report(tools, scratch.path, run->verbose, err))
        return -1;
    return foreground_status(&outcome);
}
