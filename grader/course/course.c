#include "course/course.h"

#include <string.h>

#include "base/files.h"

static int resolve(char **absolute, const char *path, struct error *err)
{
    *absolute = realpath(path, NULL);
    return *absolute ? 0 : error_errno(err, "cannot find '%s'", path);
}

static char *user_cache(void)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (cache && *cache)
        return path_join(cache, "cugrade");
    return path_join(home ? home : ".", ".cache/cugrade");
}

int course_open(struct course *course, const char *root, const char *cache, struct error *err)
{
    *course = (struct course){0};
    if (resolve(&course->root, root, err) || resolve(&course->program, "/proc/self/exe", err))
        return -1;
    course->library = path_parent(course->program);
    SCOPED_FREE char *share = path_join(course->library, "share");
    SCOPED_FREE char *wanted = cache ? xstrdup(cache) : user_cache();
    if (resolve(&course->share, share, err) || folder_make(wanted, err))
        return -1;
    return resolve(&course->cache, wanted, err);
}

void course_close(struct course *course)
{
    free(course->root);
    free(course->program);
    free(course->library);
    free(course->share);
    free(course->cache);
    *course = (struct course){0};
}

void course_list(const struct course *course, const char *kind, struct list *names)
{
    const char *roots[] = {course->root, course->share};
    for (size_t i = 0; i < COUNT(roots); i++) {
        SCOPED_FREE char *folder = path_join(roots[i], kind);
        SCOPED_LIST struct list paths = {0};
        folder_match(folder, "*", &paths);
        for (size_t j = 0; j < paths.count; j++)
            if (folder_exists(paths.items[j]) && !list_has(names, path_name(paths.items[j])))
                list_add(names, path_name(paths.items[j]));
    }
}

char *course_find(const struct course *course, const char *kind, const char *name,
                  struct error *err)
{
    SCOPED_LIST struct list known = {0};
    course_list(course, kind, &known);
    if (list_has(&known, name)) {
        SCOPED_FREE char *own = xasprintf("%s/%s/%s", course->root, kind, name);
        return xasprintf("%s/%s/%s", folder_exists(own) ? course->root : course->share, kind, name);
    }
    SCOPED_FREE char *names = list_join(&known, ", ");
    (void)error_set(err, "there is no folder %s/%s; %s/ has: %s", kind, name, kind, names);
    return NULL;
}
