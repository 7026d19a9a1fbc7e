#include "compile/gather.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/files.h"
#include "base/text.h"
#include "compile/recode.h"
#include "compile/source.h"

struct gathering {
    const char *tree, *encoding;
    struct list origins; /* of each of `files` */
    struct list *files;
};

/* The path of `name` as seen from the file `from`, without . and ..; NULL if it climbs out. */
static char *resolve(const char *from, const char *name)
{
    SCOPED_FREE char *parent = path_parent(from);
    bool leaves;
    SCOPED_FREE char *path = path_resolve(parent, name, &leaves);
    return leaves ? NULL : xasprintf("%s%s", *from == '/' ? "/" : "", path);
}

/* Whether it cannot be laid out beside the others, as a plain file called tester cannot. */
static bool clashes(const struct list *files, const char *file)
{
    for (size_t i = 0; i <= files->count; i++) {
        const char *other = i < files->count ? files->items[i] : "tester/utils.h";
        if (path_within(file, other) || path_within(other, file))
            return true;
    }
    return false;
}

/* A header is laid out under the name that includes it, whatever the letter case of its own. */
static void want(struct gathering *gathering, size_t includer, const char *name)
{
    SCOPED_FREE char *named = resolve(gathering->origins.items[includer], name);
    SCOPED_FREE char *file = resolve(gathering->files->items[includer], name);
    if (!named || !file || !path_within(named, gathering->tree) || clashes(gathering->files, file))
        return;
    SCOPED_FREE char *origin =
        source_find_alike(gathering->tree, named + strlen(gathering->tree), gathering->encoding);
    if (!origin || folder_exists(origin))
        return;
    list_add(&gathering->origins, origin);
    list_add(gathering->files, file);
}

/* Gathering too much does no harm, so comments and #if need not be understood. */
static void want_includes(struct gathering *gathering, size_t includer, const char *text)
{
    while ((text = strstr(text, "include"))) {
        text += strlen("include");
        text += strspn(text, " \t");
        if (*text != '"')
            continue;
        SCOPED_FREE char *name = xasprintf("%.*s", (int)strcspn(text + 1, "\"\n"), text + 1);
        want(gathering, includer, name);
    }
}

/* Reads a line at a time, since the file may be huge. */
static int scan_file(struct gathering *gathering, size_t index, const char *path, struct error *err)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return error_errno(err, "cannot open '%s'", path);
    for (char line[1 << 16]; fgets(line, sizeof line, file);)
        want_includes(gathering, index, line);
    int status = ferror(file) ? error_errno(err, "cannot read '%s'", path) : 0;
    fclose(file);
    return status;
}

/* These may be included through a macro. */
static void want_headers_beside(struct gathering *gathering)
{
    SCOPED_FREE char *parent = path_parent(gathering->origins.items[0]);
    SCOPED_LIST struct list headers = {0};
    folder_match(parent, "*.h", &headers);
    folder_match(parent, "*.cuh", &headers);
    folder_match(parent, "*.hpp", &headers);
    for (size_t i = 0; i < headers.count; i++)
        want(gathering, 0, path_name(headers.items[i]));
}

/* The earlier name of the same file, if only the case of its letters differs; or NULL. A second
 * copy would defeat #pragma once. */
static const char *twin_of(const struct gathering *gathering, size_t index)
{
    char *const *files = gathering->files->items;
    for (size_t i = 0; i < index; i++)
        if (text_equal(gathering->origins.items[i], gathering->origins.items[index]) &&
            strcasecmp(files[i], files[index]) == 0 &&
            strncmp(files[i], files[index], path_name(files[i]) - files[i]) == 0)
            return files[i];
    return NULL;
}

int gather_sources(const char *tree, const char *source, const char *folder,
                   const struct assignment *assignment, struct list *files, char **doubt,
                   struct error *err)
{
    struct gathering gathering = {.tree = tree, .encoding = assignment->encoding, .files = files};
    list_add(&gathering.origins, source);
    list_add(files, assignment->source);
    want_headers_beside(&gathering);
    int status = 0;
    for (size_t i = 0; !status && i < files->count; i++) {
        SCOPED_FREE char *target = path_join(folder, files->items[i]);
        const char *twin = twin_of(&gathering, i);
        if (twin) {
            SCOPED_FREE char *text = xasprintf("#include \"%s\"\n", path_name(twin));
            status = file_write(target, text, strlen(text), err) != 0;
            continue;
        }
        status = file_copy(gathering.origins.items[i], target, err) ||
                 recode_file(folder, files->items[i], assignment->encoding, doubt, err) ||
                 scan_file(&gathering, i, target, err);
    }
    list_free(&gathering.origins);
    return -status;
}

char *gather_project(const char *tree, const char *source, const char *as)
{
    SCOPED_FREE char *standard = xasprintf("/%s", as);
    if (!text_ends(source, standard))
        return NULL;
    SCOPED_FREE char *project = xasprintf("%.*s", (int)(strlen(source) - strlen(standard)), source);
    return *project && path_within(project, tree) ? xstrdup(project) : NULL;
}
