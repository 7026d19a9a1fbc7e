#include "base/paths.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"

char *path_join(const char *folder, const char *name)
{
    return xasprintf("%s%s%s", folder, !*folder || text_ends(folder, "/") ? "" : "/", name);
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_parent(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return xstrdup(".");
    return xasprintf("%.*s", slash == path ? 1 : (int)(slash - path), path);
}

bool path_within(const char *path, const char *folder)
{
    size_t length = strlen(folder) - text_ends(folder, "/");
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

bool path_is_named(const char *path, const char *pattern)
{
    return fnmatch(pattern, path_name(path), FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

char *path_search(const char *program)
{
    return path_search_in(program, getenv("PATH"));
}

char *path_search_in(const char *program, const char *search)
{
    if (strchr(program, '/'))
        return xstrdup(program);
    SCOPED_LIST struct list folders = {0};
    list_split(&folders, search ? search : "", ":");
    for (size_t i = 0; i < folders.count; i++) {
        char *path = path_join(folders.items[i], program);
        if (*path == '/' && access(path, X_OK) == 0 && !folder_exists(path))
            return path;
        free(path);
    }
    return NULL;
}

char *path_resolve(const char *folder, const char *name, bool *leaves)
{
    SCOPED_LIST struct list parts = {0}, kept = {0};
    list_split(&parts, folder, "/");
    list_split(&parts, name, "/");
    *leaves = *name == '/';
    for (size_t i = 0; i < parts.count; i++) {
        if (!text_equal(parts.items[i], "..")) {
            if (!text_equal(parts.items[i], "."))
                list_add(&kept, parts.items[i]);
        } else if (kept.count) {
            free(kept.items[--kept.count]);
        } else {
            *leaves = true;
        }
    }
    return list_join(&kept, "/");
}
