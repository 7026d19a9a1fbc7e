#include "compile/gather.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/files.h"
#include "base/text.h"
#include "compile/recode.h"
#include "compile/source.h"

struct gathering {
    const char *tree, *encoding;
    const struct build_settings *build;
    struct list *files;
    struct list origins;  /* of each of those */
    struct list supplied; /* what the build writes into tester/ */
    struct list included; /* what an #include names */
};

static void gathering_free(struct gathering *gathering)
{
    list_free(&gathering->origins);
    list_free(&gathering->supplied);
    list_free(&gathering->included);
}

char *gather_path_between(const char *from, const char *to)
{
    for (size_t length; from[length = strcspn(from, "/")] && !strncmp(from, to, length + 1);) {
        from += length + 1;
        to += length + 1;
    }
    struct buffer path = {0};
    for (; (from = strchr(from, '/')); from++)
        buffer_add_text(&path, "../");
    buffer_add_text(&path, to);
    return buffer_take(&path);
}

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
    for (size_t i = 0; i < files->count; i++)
        if (path_within(file, files->items[i]) || path_within(files->items[i], file))
            return true;
    return false;
}

/* A header is laid out under the name that includes it, whatever the letter case of its own. */
static void want(struct gathering *gathering, size_t includer, const char *name)
{
    SCOPED_FREE char *named = resolve(gathering->origins.items[includer], name);
    SCOPED_FREE char *file = resolve(gathering->files->items[includer], name);
    if (!named || !file || !path_within(named, gathering->tree) ||
        clashes(gathering->files, file) || clashes(&gathering->supplied, file))
        return;
    SCOPED_FREE char *origin =
        source_find_alike(gathering->tree, named + strlen(gathering->tree), gathering->encoding);
    if (!origin || folder_exists(origin))
        return;
    list_add(&gathering->origins, origin);
    list_add(gathering->files, file);
}

static void want_from_include_folders(struct gathering *gathering, const char *name)
{
    const struct list *folders = &gathering->build->includes;
    for (size_t i = 0; i < folders->count; i++) {
        bool leaves;
        SCOPED_FREE char *file = path_resolve(folders->items[i], name, &leaves);
        SCOPED_FREE char *path = gather_path_between(gathering->files->items[0], file);
        if (!leaves && *folders->items[i] != '/')
            want(gathering, 0, path);
    }
}

/* Gathering too much does no harm, so comments and #if need not be understood. */
static void want_includes(struct gathering *gathering, size_t includer, const char *text)
{
    bool is_directive = text[strspn(text, " \t")] == '#';
    for (; (text = strstr(text, "include")); is_directive = false) {
        text += strlen("include");
        text += strspn(text, " \t");
        if (*text != '"' && *text != '<')
            continue;
        int length = (int)strcspn(text + 1, *text == '"' ? "\"\n" : ">\n");
        SCOPED_FREE char *name = xasprintf("%.*s", length, text + 1);
        SCOPED_FREE char *file = resolve(gathering->files->items[includer], name);
        if (*text == '"')
            want(gathering, includer, name);
        if (*text == '"' && is_directive && file)
            list_add(&gathering->included, file);
        want_from_include_folders(gathering, name);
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

/* `below` leads from the first source to a folder, and is empty or ends with a slash. */
static void want_matches(struct gathering *gathering, const char *below, const char *pattern)
{
    size_t length = strcspn(pattern, "/");
    SCOPED_FREE char *part = xasprintf("%.*s", (int)length, pattern);
    SCOPED_FREE char *folder = resolve(gathering->origins.items[0], below);
    SCOPED_LIST struct list names = {0};
    struct error ignored;
    if (!folder || !path_within(folder, gathering->tree))
        return;
    if (text_equal(part, ".."))
        list_add(&names, part);
    else
        folder_list(folder, &names, &ignored);
    for (size_t i = 0; i < names.count; i++) {
        if (fnmatch(part, names.items[i], FNM_PERIOD | FNM_CASEFOLD) ||
            source_is_clutter(names.items[i]))
            continue;
        SCOPED_FREE char *name = xasprintf("%s%s%.1s", below, names.items[i], pattern + length);
        SCOPED_FREE char *origin = path_join(folder, names.items[i]);
        SCOPED_FREE char *file = resolve(gathering->files->items[0], name);
        if (pattern[length])
            want_matches(gathering, name, pattern + length + 1);
        else if (file && !path_within(file, TESTER) && !list_has(&gathering->origins, origin))
            want(gathering, 0, name);
    }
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

char *gather_place(const char *tree, const char *source, const struct assignment *assignment)
{
    const struct build_settings *build = &assignment->build;
    const char *standard = assignment->source;
    SCOPED_FREE char *project = gather_project(tree, source, standard);
    if (project)
        return xstrdup(standard);
    for (const char *tail = source + strlen(tree); (tail = strchr(tail, '/'));)
        if (build_settings_want(build, ++tail))
            return xstrdup(tail);
    SCOPED_FREE char *beside = resolve(standard, path_name(source));
    return xstrdup(beside && build_settings_want(build, beside) ? beside : standard);
}

/* A source that another includes would be defined twice if it were compiled too. */
static void choose_units(const struct gathering *gathering, size_t sources, struct list *units)
{
    for (size_t i = 0; i < sources; i++)
        if (!list_has(&gathering->included, gathering->files->items[i]))
            list_add(units, gathering->files->items[i]);
    if (!units->count)
        list_add(units, gathering->files->items[0]);
}

int gather_sources(const char *tree, const char *source, const char *folder,
                   const struct assignment *assignment, struct list *files, struct list *units,
                   char **doubt, struct error *err)
{
    const struct build_settings *build = &assignment->build;
    SCOPED(gathering_free)
    struct gathering gathering = {tree, assignment->encoding, build, .files = files};
    list_add(&gathering.supplied, TESTER "/utils.h");
    for (size_t i = 0; i < build->headers.count; i++)
        list_addf(&gathering.supplied, TESTER "/%s", build->headers.items[i]);
    SCOPED_FREE char *place = gather_place(tree, source, assignment);
    list_add(&gathering.origins, source);
    list_add(files, place);
    for (size_t i = 0; i < build->sources.count; i++) {
        SCOPED_FREE char *pattern = gather_path_between(place, build->sources.items[i]);
        want_matches(&gathering, "", pattern);
    }
    size_t sources = files->count;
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
    choose_units(&gathering, sources, units);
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
