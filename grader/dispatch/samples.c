#include "dispatch/samples.h"

#include "base/files.h"
#include "sandbox/sandbox.h"

static int pack(const char *examples, const char *name, const char *packed, struct error *err)
{
    SCOPED_LIST struct list argv = {0};
    list_add(&argv, "tar", "--create", "--gzip", "--format=gnu", "--sort=name", "--mtime=@0",
             "--owner=0", "--group=0", "--numeric-owner", "--no-unquote", "--force-local",
             "--exclude=expected.ini");
    list_addf(&argv, "--file=%s/%s.tar.gz", packed, name);
    list_add(&argv, "--directory", examples, "--", name);
    return sandbox_run_tool(&(struct job){.argv = argv.items}, NULL, err);
}

char *samples_pack(const struct course *course, const char *assignment, const char *results_path,
                   struct error *err)
{
    SCOPED_FREE char *examples = course_find(course, "submissions/examples", assignment, err);
    SCOPED_FREE char *packed = path_join(results_path, "packed");
    SCOPED_LIST struct list paths = {0};
    folder_remove(packed);
    if (!examples || folder_make(packed, err))
        return NULL;
    folder_match(examples, "*", &paths);
    for (size_t i = 0; i < paths.count; i++)
        if (folder_exists(paths.items[i]) && pack(examples, path_name(paths.items[i]), packed, err))
            return NULL;
    return xstrdup(packed);
}
