#include "selfcheck/selfcheck.h"

#include <string.h>

#include "base/files.h"
#include "base/text.h"
#include "compile/source.h"
#include "intake/unpack.h"

static bool is_source_file(const char *path, const struct assignment *assignment)
{
    const char *extension = strrchr(assignment->source, '.');
    return extension && text_ends(path, extension) && !folder_exists(path);
}

static int unpack(struct solution *solution, const struct course *course,
                  const struct assignment *assignment, const char *archive, struct error *err)
{
    SCOPED_UNPACKED struct unpacked unpacked = {0};
    if (scratch_make(&solution->unpacked, err) ||
        unpack_upload(course, NULL, &assignment->limits, archive, path_name(archive),
                      solution->unpacked.path, &unpacked, err))
        return -1;
    solution->tree = xstrdup(solution->unpacked.path);
    if (unpacked.rejection)
        solution->rejection = xstrdup(unpacked.rejection);
    return 0;
}

int solution_open(struct solution *solution, const struct course *course,
                  const struct assignment *assignment, const char *path, struct error *err)
{
    *solution = (struct solution){0};
    SCOPED_FREE char *starter = path ? NULL : course_find(course, "kernels", assignment->name, err);
    if (!path && !starter)
        return -1;
    SCOPED_FREE char *real = realpath(path ? path : starter, NULL);
    if (!real)
        return error_errno(err, "cannot find the solution '%s'", path);

    if (is_source_file(real, assignment)) {
        /* It may include a header from a folder beside its own. */
        SCOPED_FREE char *parent = path_parent(real);
        solution->tree = path_parent(parent);
        solution->source = xstrdup(real);
        solution->is_lone_file = true;
        return 0;
    }
    if (folder_exists(real))
        solution->tree = xstrdup(real);
    else if (unpack(solution, course, assignment, real, err))
        return -1;
    if (solution->rejection)
        return 0;
    return source_locate(solution->tree, assignment, &solution->source, &solution->rejection, err);
}

void solution_close(struct solution *solution)
{
    scratch_remove(&solution->unpacked);
    free(solution->tree);
    free(solution->source);
    free(solution->rejection);
    *solution = (struct solution){0};
}
