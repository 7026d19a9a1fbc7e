#include "selfcheck/pack.h"

#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"
#include "compile/gather.h"
#include "compile/source.h"

/* Notes and reports come along from a folder that has the standard layout. */
static int stage_project(const struct assignment *assignment, const char *project,
                         const char *stage, struct error *err)
{
    SCOPED_LIST struct list files = {0};
    if (folder_walk(project, &files, err))
        return -1;
    for (size_t i = 0; i < files.count; i++) {
        SCOPED_FREE char *from = path_join(project, files.items[i]);
        SCOPED_FREE char *to = path_join(stage, files.items[i]);
        if (!source_is_clutter(files.items[i]) && !text_ends(from, ".tar.gz") &&
            !build_is_leftover(&assignment->program, from) && file_copy(from, to, err))
            return -1;
    }
    return 0;
}

static int stage_solution(const struct solution *solution, const struct assignment *assignment,
                          const char *stage, struct error *err)
{
    /* With no source to go by, the student still gets an archive of what there is. */
    if (!solution->source)
        return folder_make(stage, err) ? -1 : stage_project(assignment, solution->tree, stage, err);
    SCOPED_FREE char *place = gather_place(solution->tree, solution->source, assignment);
    SCOPED_FREE char *project = gather_project(solution->tree, solution->source, place);
    if (project && !solution->is_lone_file && stage_project(assignment, project, stage, err))
        return -1;
    SCOPED_LIST struct list files = {0}, units = {0};
    SCOPED_FREE char *doubt = NULL;
    return gather_sources(solution->tree, solution->source, stage, assignment, &files, &units,
                          &doubt, err);
}

int pack_solution(const struct solution *solution, const struct assignment *assignment,
                  const char *stem, struct error *err)
{
    SCOPED_SCRATCH struct scratch scratch = {0};
    if (scratch_make(&scratch, err))
        return -1;
    SCOPED_FREE char *stage = path_join(scratch.path, stem);
    SCOPED_FREE char *made = path_join(scratch.path, "made.tar.gz");
    SCOPED_FREE char *archive = xasprintf("%s.tar.gz", stem);
    SCOPED_LIST struct list argv = {0}, files = {0};
    /* The same files must give the same bytes, or the server would take a second `make submit` for
     * new work, which may be late. */
    list_add(&argv, "tar", "--create", "--use-compress-program=gzip -n", "--file", "made.tar.gz",
             "--format=gnu", "--sort=name", "--mtime=2000-01-01 00:00Z", "--owner=0", "--group=0",
             "--numeric-owner", "--no-unquote", "--", stem);
    if (stage_solution(solution, assignment, stage, err) || folder_walk(stage, &files, err) ||
        sandbox_run_tool(&(struct job){.argv = argv.items, .folder = scratch.path}, NULL, err) ||
        file_copy(made, archive, err))
        return -1;
    printf("Wrote %s, with:\n", archive);
    for (size_t i = 0; i < files.count; i++)
        printf("    %s/%s\n", stem, files.items[i]);
    return 0;
}
