#include "compile/source.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/encoding.h"
#include "base/files.h"
#include "base/text.h"

enum { MAX_COMPARED_BYTES = 16 << 20, MOST_NAMED = 6 };

static const char *const CLUTTER[] = {
    "__MACOSX", "._*",         ".DS_Store", "Thumbs.db", "desktop.ini", "*:Zone.Identifier",
    ".git",     ".svn",        ".hg",       ".vscode",   ".vs",         ".ipynb_checkpoints",
    ".idea",    "__pycache__", ".cache",    ".history",  ".venv",       ".Trash-*",
    "*.o",      "*.obj",       "*~",        ".*.sw?",    ".#*",         "CMakeFiles",
};

bool source_is_clutter(const char *relative_path)
{
    SCOPED_LIST struct list parts = {0};
    list_split(&parts, relative_path, "/");
    for (size_t i = 0; i < parts.count; i++)
        for (size_t j = 0; j < COUNT(CLUTTER); j++)
            if (fnmatch(CLUTTER[j], parts.items[i], 0) == 0)
                return true;
    return false;
}

static int list_below(const char *tree, const char *below, struct list *paths, struct error *err)
{
    SCOPED_LIST struct list names = {0};
    SCOPED_FREE char *folder = path_join(tree, below);
    int status = folder_list(folder, &names, err);
    for (size_t i = 0; i < names.count && !status; i++) {
        SCOPED_FREE char *path = path_join(folder, names.items[i]);
        struct stat kind;
        if (source_is_clutter(names.items[i]))
            continue;
        if (lstat(path, &kind))
            return error_errno(err, "cannot look at '%s'", path);
        SCOPED_FREE char *relative = path_join(below, names.items[i]);
        if (S_ISREG(kind.st_mode) || S_ISDIR(kind.st_mode) || S_ISLNK(kind.st_mode))
            list_add(paths, relative);
        if (S_ISDIR(kind.st_mode))
            status = list_below(tree, relative, paths, err);
    }
    return status;
}

int source_list(const char *tree, struct list *paths, struct error *err)
{
    return list_below(tree, "", paths, err);
}

static char *entry_alike(const char *folder, const char *name, const char *encoding)
{
    SCOPED_FREE char *exact = path_join(folder, name);
    SCOPED_LIST struct list names = {0};
    struct error ignored;
    if (file_exists(exact))
        return xstrdup(exact);
    folder_list(folder, &names, &ignored);
    for (size_t i = 0; i < names.count; i++) {
        SCOPED_BUFFER struct buffer text = {0};
        const char *own = names.items[i];
        if (encoding_decode(own, strlen(own), encoding, &text) &&
            strcasecmp(buffer_text(&text), name) == 0)
            return path_join(folder, own);
    }
    return NULL;
}

char *source_find_alike(const char *folder, const char *relative, const char *encoding)
{
    SCOPED_LIST struct list parts = {0};
    list_split(&parts, relative, "/");
    char *path = xstrdup(folder);
    for (size_t i = 0; path && i < parts.count; i++) {
        SCOPED_FREE char *above = path;
        path = entry_alike(above, parts.items[i], encoding);
    }
    return path;
}

int source_list_files(const char *tree, struct list *files, struct error *err)
{
    SCOPED_LIST struct list paths = {0};
    int status = source_list(tree, &paths, err);
    for (size_t i = 0; i < paths.count; i++) {
        SCOPED_FREE char *path = path_join(tree, paths.items[i]);
        if (file_exists(path) && !folder_exists(path))
            list_add(files, paths.items[i]);
    }
    return status;
}

static bool is_near_miss(const char *name, const char *wanted)
{
    static const char *const ENDINGS[] = {".c", ".cpp", ".cc", ".cxx", ".cuda", ".cu.txt"};
    size_t stem = strcspn(wanted, ".");
    for (size_t i = 0; strncasecmp(name, wanted, stem) == 0 && i < COUNT(ENDINGS); i++)
        if (strcasecmp(name + stem, ENDINGS[i]) == 0)
            return true;
    return false;
}

/* Whether `first` lies in a folder above the other's, or before it in the same one. */
static bool leads(const char *first, const char *other)
{
    size_t folder = path_name(first) - first;
    return !strncmp(first, other, folder) &&
           (strchr(other + folder, '/') || strcmp(first, other) < 0);
}

/* The files that end in the pattern, but only one of a folder and all below it: the others are its
 * companions, and no rivals. */
static void choose_firsts(const struct list *files, const char *pattern, struct list *candidates)
{
    SCOPED_FREE char *anywhere = xasprintf("?(*/)%s", pattern);
    SCOPED_LIST struct list fitting = {0};
    for (size_t i = 0; i < files->count; i++) {
        SCOPED_FREE char *folder = path_parent(files->items[i]);
        if (!fnmatch(anywhere, files->items[i], FNM_EXTMATCH | FNM_CASEFOLD) &&
            !text_equal(path_name(folder), TESTER))
            list_add(&fitting, files->items[i]);
    }
    for (size_t i = 0; i < fitting.count; i++) {
        const char *file = fitting.items[i];
        size_t j = 0;
        while (j < fitting.count && !leads(fitting.items[j], file))
            j++;
        if (j == fitting.count)
            list_add(candidates, file);
    }
}

static void choose_candidates(const struct list *files, const struct assignment *assignment,
                              struct list *candidates)
{
    const struct list *patterns = &assignment->build.sources;
    const char *name = path_name(assignment->source), *extension = strrchr(name, '.');
    for (size_t i = 0; i < files->count; i++)
        if (strcasecmp(path_name(files->items[i]), name) == 0)
            list_add(candidates, files->items[i]);
    for (size_t i = 0; i < patterns->count && !candidates->count; i++)
        choose_firsts(files, patterns->items[i], candidates);
    for (size_t i = 0; i < patterns->count && !candidates->count; i++)
        choose_firsts(files, path_name(patterns->items[i]), candidates);
    if (candidates->count || !extension)
        return;
    for (size_t i = 0; i < files->count; i++) {
        const char *own = strrchr(files->items[i], '.');
        SCOPED_FREE char *folder = path_parent(files->items[i]);
        /* tester/ is the harness's, whatever a student's copy of it holds. */
        if (own && strcasecmp(own, extension) == 0 && !text_equal(path_name(folder), TESTER))
            list_add(candidates, files->items[i]);
    }
    if (candidates->count)
        return;
    for (size_t i = 0; i < files->count; i++)
        if (is_near_miss(path_name(files->items[i]), name))
            list_add(candidates, files->items[i]);
}

/* Such as ": hw3.c, report.pdf", if they are few. Free it. */
static char *name_few(const struct list *files)
{
    SCOPED_FREE char *names = list_join(files, ", ");
    SCOPED_FREE char *text = text_from_bytes(names, strlen(names));
    return files->count && files->count <= MOST_NAMED ? xasprintf(": %s", text) : xstrdup("");
}

/* Whether the candidate is WRAPPER/wanted, where WRAPPER holds every other candidate too. */
static bool in_standard_place(const char *candidate, const char *wanted, const struct list *all)
{
    if (!text_ends(candidate, wanted))
        return false;
    size_t wrapper = strlen(candidate) - strlen(wanted);
    if (wrapper && candidate[wrapper - 1] != '/')
        return false;
    for (size_t i = 0; i < all->count; i++)
        if (strncmp(all->items[i], candidate, wrapper) != 0)
            return false;
    return true;
}

static int compare_files(const char *tree, const char *const names[2], bool *alike,
                         struct error *err)
{
    SCOPED_FREE char *first = path_join(tree, names[0]), *second = path_join(tree, names[1]);
    SCOPED_BUFFER struct buffer a = {0}, b = {0};
    struct stat status[2];
    if (stat(first, &status[0]) || stat(second, &status[1]))
        return error_errno(err, "cannot compare '%s' with '%s'", first, second);
    *alike = status[0].st_size == status[1].st_size && status[0].st_size <= MAX_COMPARED_BYTES;
    if (!*alike)
        return 0;
    if (file_read(first, MAX_COMPARED_BYTES, &a, err) ||
        file_read(second, MAX_COMPARED_BYTES, &b, err))
        return -1;
    *alike = a.length == b.length && memcmp(buffer_text(&a), buffer_text(&b), a.length) == 0;
    return 0;
}

/* Of identical candidates, the one in a folder like the standard one is likeliest to have its
 * headers by it. */
static bool is_better_copy(const char *candidate, const char *best, const char *wanted)
{
    if (text_ends(candidate, wanted) != text_ends(best, wanted))
        return text_ends(candidate, wanted);
    return strlen(candidate) < strlen(best);
}

static int choose_among_copies(const char *tree, const char *wanted, const struct list *candidates,
                               char **found, char **rejection, struct error *err)
{
    const char *best = candidates->items[0];
    for (size_t i = 1; i < candidates->count; i++) {
        const char *other = candidates->items[i];
        bool alike;
        if (compare_files(tree, (const char *[]){best, other}, &alike, err))
            return -1;
        if (!alike) {
            SCOPED_FREE char *words = xasprintf(
                "both '%s' and '%s' could be %s, and they differ; keep one", best, other, wanted);
            *rejection = text_from_bytes(words, strlen(words));
            return 0;
        }
        best = is_better_copy(other, best, wanted) ? other : best;
    }
    *found = path_join(tree, best);
    return 0;
}

int source_locate(const char *tree, const struct assignment *assignment, char **found,
                  char **rejection, struct error *err)
{
    const char *wanted = assignment->source;
    *found = *rejection = NULL;
    SCOPED_FREE char *standard = path_join(tree, wanted);
    if (file_exists(standard) && !folder_exists(standard)) {
        *found = xstrdup(standard);
        return 0;
    }
    SCOPED_LIST struct list files = {0}, candidates = {0};
    if (source_list_files(tree, &files, err))
        return -1;
    choose_candidates(&files, assignment, &candidates);
    if (!candidates.count) {
        SCOPED_FREE char *names = name_few(&files);
        *rejection = xasprintf("there is no %s among its %zu file%s%s", wanted, files.count,
                               text_plural(files.count), names);
        return 0;
    }
    for (size_t i = 0; i < candidates.count; i++)
        if (in_standard_place(candidates.items[i], wanted, &candidates)) {
            *found = path_join(tree, candidates.items[i]);
            return 0;
        }
    return choose_among_copies(tree, wanted, &candidates, found, rejection, err);
}
