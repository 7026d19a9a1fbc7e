#include "course/plugin.h"

#include <dlfcn.h>
#include <inttypes.h>

#include "base/cache.h"
#include "base/files.h"
#include "base/fingerprint.h"
#include "base/scratch.h"
#include "base/text.h"
#include "sandbox/sandbox.h"

static int compile(const struct list *files, const char *include, const char *library,
                   struct error *err)
{
    SCOPED_SCRATCH struct scratch scratch = {0};
    if (scratch_make(&scratch, err))
        return -1;
    /* A module that brings a newer gcc has no cc. */
    SCOPED_FREE char *gcc = path_search("gcc");
    /* Without contraction, every machine computes the same inputs and answers. */
    SCOPED_LIST struct list argv = {0};
    list_add(&argv, gcc ? "gcc" : "cc", "-std=gnu17", "-D_GNU_SOURCE", "-O3", "-ffp-contract=off",
             "-fPIC", "-shared", "-I", include, "-o", "problem.so");
    for (size_t i = 0; i < files->count; i++)
        if (text_ends(files->items[i], ".c"))
            list_add(&argv, files->items[i]);
    list_add(&argv, "-lm", "-lpthread");
    SCOPED_FREE char *made = path_join(scratch.path, "problem.so");
    if (sandbox_run_tool(&(struct job){.argv = argv.items, .folder = scratch.path}, NULL, err))
        return -1;
    return cache_keep(made, library, err);
}

int plugin_load(struct exercise *exercise, const struct course *course, struct error *err)
{
    SCOPED_FREE char *include = path_join(course->share, "grader");
    SCOPED_FREE char *kit = path_join(include, "kit");
    SCOPED_LIST struct list files = {0};
    folder_match(exercise->folder, "*.[ch]", &files);
    folder_match(exercise->folder, "*.cpp", &files);
    folder_match(kit, "*.[ch]", &files);
    exercise->version = FINGERPRINT_START;
    if (fingerprint_files(&exercise->version, &files, err))
        return -1;

    SCOPED_FREE char *library = xasprintf("%s/problems/%s-%016" PRIx64 ".so", course->cache,
                                          exercise->name, exercise->version);
    if (!cache_holds(library) && compile(&files, include, library, err))
        return error_set(err, "cannot build the problem '%s': %s", exercise->name, err->text);
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    exercise->problem = handle ? dlsym(handle, "problem") : NULL;
    if (!exercise->problem)
        return error_set(err, "cannot load the problem '%s': %s", exercise->name, dlerror());
    return 0;
}
