#include "handout/handout.h"

#include <stdio.h>
#include <strings.h>

#include "base/files.h"
#include "base/scratch.h"
#include "compile/source.h"
#include "course/rubric.h"
#include "course/template.h"
#include "sandbox/sandbox.h"

/* From cugrade's share folder into the handout. */
static const struct {
    const char *from, *to;
} FIXED_FILES[] = {
    {"docs/student-guide.md", "README.md"},
    {"docs/profile.md", "profile.md"},
    {"LICENSE", "cugrade/LICENSE"},
    {"Makefile", "cugrade/Makefile"},
    {"mk/commands.mk", "cugrade/mk/commands.mk"},
    {"mk/emulator.mk", "cugrade/mk/emulator.mk"},
    {"mk/slurm.mk", "cugrade/mk/slurm.mk"},
    {"templates/handout/program.mk", "cugrade/mk/program.mk"},
};

/* These are compiled when cugrade runs, so the linker knows nothing of them. */
static const char *const RUNTIME_FOLDERS[] = {"grader/emulator", "grader/harness", "grader/kit"};

/* Selfcheck reads none of these, and they may name students. */
static const char *const STAFF_SECTIONS[] = {"scoring", "deadline", "extensions", "marks"};

static int copy_files(const char *from, const struct list *files, const char *to, struct error *err)
{
    for (size_t i = 0; i < files->count; i++) {
        SCOPED_FREE char *source = path_join(from, files->items[i]);
        SCOPED_FREE char *target = path_join(to, files->items[i]);
        if (!folder_exists(source) && file_copy(source, target, err))
            return -1;
    }
    return 0;
}

static int copy_tree(const char *from, const char *to, struct error *err)
{
    SCOPED_LIST struct list files = {0};
    return source_list(from, &files, err) || copy_files(from, &files, to, err) ? -1 : 0;
}

static int add_sources(const struct course *course, const char *tools, struct error *err)
{
    SCOPED_FREE char *list_path = path_join(course->library, "handout.files");
    SCOPED_BUFFER struct buffer text = {0};
    if (file_read(list_path, SIZE_MAX, &text, err))
        return -1;
    SCOPED_LIST struct list files = {0};
    list_split(&files, buffer_text(&text), "\n");
    for (size_t i = 0; i < COUNT(RUNTIME_FOLDERS); i++) {
        SCOPED_FREE char *from = path_join(course->share, RUNTIME_FOLDERS[i]);
        SCOPED_FREE char *to = path_join(tools, RUNTIME_FOLDERS[i]);
        if (copy_tree(from, to, err))
            return -1;
    }
    return copy_files(course->share, &files, tools, err);
}

static int add_fixed_files(const struct course *course, const char *name, const char *stage,
                           struct error *err)
{
    for (size_t i = 0; i < COUNT(FIXED_FILES); i++) {
        SCOPED_FREE char *from = path_join(course->share, FIXED_FILES[i].from);
        SCOPED_FREE char *to = path_join(stage, FIXED_FILES[i].to);
        if (file_copy(from, to, err))
            return -1;
    }
    SCOPED_FREE char *template = path_join(course->share, "templates/handout/Makefile");
    SCOPED_FREE char *makefile = path_join(stage, "Makefile");
    return template_copy(template, makefile, name, err);
}

static bool is_for_staff(const struct section *section)
{
    for (size_t i = 0; i < COUNT(STAFF_SECTIONS); i++)
        if (strcasecmp(section->name, STAFF_SECTIONS[i]) == 0)
            return true;
    return rubric_is_section(section);
}

/* In the one form that config/lean/load.c reads. Comments stay behind: staff write them for each
 * other. */
static int add_settings(const struct config *config, const char *folder, struct error *err)
{
    SCOPED_BUFFER struct buffer text = {0};
    buffer_add_text(&text, "# Grading uses its own copy of this file.\n");
    for (size_t i = 0; i < config->count; i++) {
        const struct section *section = &config->sections[i];
        if (is_for_staff(section))
            continue;
        buffer_printf(&text, "\n[%s]\n", section->name);
        for (size_t j = 0; j < section->count; j++)
            buffer_printf(&text, "%s = %s\n", section->settings[j].key, section->settings[j].value);
    }
    SCOPED_FREE char *path = path_join(folder, path_name(config->path));
    return file_write(path, text.data, text.length, err);
}

/* A problem that extends another goes in whole. Data files are named, since one may have been meant
 * for hidden/. */
static int add_problem(const struct exercise *exercise, const char *tools, struct error *err)
{
    const struct problem_folder *folder = &exercise->folder;
    SCOPED_FREE char *to = xasprintf("%s/reference/%s", tools, exercise->name);
    for (size_t i = 0; i < folder->names.count; i++) {
        const char *name = folder->names.items[i];
        SCOPED_FREE char *target = path_join(to, name);
        if (!problem_file_is_public(name))
            continue;
        if (file_copy(folder->paths.items[i], target, err))
            return -1;
        if (problem_file_is_data(name))
            printf("Students get the data file %s\n", folder->paths.items[i]);
    }
    return folder->settings.count ? add_settings(&folder->settings, to, err) : 0;
}

/* Selfcheck reads this copy, even if it has no header, and never the one in the starter. */
static int add_tester(const struct build_settings *build, const char *cases, struct error *err)
{
    static const char NOTE[] = "Grading uses its own copy of this folder.\n";
    SCOPED_FREE char *tester = path_join(cases, TESTER), *note = path_join(tester, ".note");
    if (file_write(note, NOTE, sizeof NOTE - 1, err))
        return -1;
    return copy_files(build->tester, &build->headers, tester, err);
}

static int stage_handout(const struct course *course, const struct assignment *assignment,
                         const char *stage, struct error *err)
{
    SCOPED_FREE char *tools = path_join(stage, "cugrade");
    SCOPED_FREE char *cases = xasprintf("%s/cases/%s", tools, assignment->name);
    SCOPED_FREE char *kernels = xasprintf("%s/kernels/%s", stage, assignment->name);
    SCOPED_FREE char *starter = course_find(course, "kernels", assignment->name, err);
    if (!starter || copy_tree(starter, kernels, err) || add_sources(course, tools, err) ||
        add_fixed_files(course, assignment->name, stage, err) ||
        add_tester(&assignment->build, cases, err) ||
        add_settings(&assignment->config, cases, err) ||
        add_settings(&assignment->public_cases, cases, err))
        return -1;
    for (size_t i = 0; i < assignment->exercise_count; i++)
        if (add_problem(&assignment->exercises[i], tools, err))
            return -1;
    return 0;
}

int handout_pack(const struct course *course, const struct assignment *assignment,
                 const char *archive, struct error *err)
{
    SCOPED_SCRATCH struct scratch scratch = {0};
    if (scratch_make(&scratch, err))
        return -1;
    SCOPED_FREE char *stage = path_join(scratch.path, assignment->name);
    SCOPED_FREE char *made = path_join(scratch.path, ".tar.gz");
    SCOPED_LIST struct list argv = {0};
    list_add(&argv, "tar", "--create", "--gzip", "--file=.tar.gz", "--sort=name", "--owner=0",
             "--group=0", "--numeric-owner", "--mode=u+rw,go=u-w", "--no-unquote", "--",
             assignment->name);
    if (stage_handout(course, assignment, stage, err) ||
        sandbox_run_tool(&(struct job){.argv = argv.items, .folder = scratch.path}, NULL, err))
        return -1;
    return file_copy(made, archive, err);
}
