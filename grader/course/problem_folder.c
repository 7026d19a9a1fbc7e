#include "course/problem_folder.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/text.h"

/* Every command reads them all, to see whether they have changed. */
enum { MAX_FILES_MIB = 256 };

/* At the top of a folder. */
static const char *const OTHER_PARTS[] = {"staff", "wrong", "problem.ini", "public.ini",
                                          "hidden.ini"};

/* At any depth: what editors leave behind, notes and solutions. */
static const char *const LITTER[] = {".*",   "*~",     "#*#",   "*.md",
                                     "*.cu", "*.cu.*", "*.cuh", "__pycache__"};

static bool fits_any(const char *name, const char *const *patterns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fnmatch(patterns[i], name, 0) == 0)
            return true;
    return false;
}

bool problem_file_is_source(const char *name)
{
    return !strchr(name, '/') &&
           (text_ends(name, ".c") || text_ends(name, ".h") || text_ends(name, ".cpp"));
}

bool problem_file_is_data(const char *name)
{
    return text_starts(name, "data/") || text_starts(name, "hidden/");
}

/* A folder gathers backups, scripts and drafts of solutions, so only what is listed here goes out.
 */
bool problem_file_is_public(const char *name)
{
    return text_starts(name, "data/") || text_equal(name, "adapter.cpp") ||
           (problem_file_is_source(name) && !text_ends(name, ".cpp"));
}

struct walk {
    struct problem_folder *folder;
    const char *layer;
    bool with_hidden;
    off_t bytes;
};

static int add_file(struct walk *walk, const char *name, off_t bytes, struct error *err)
{
    struct list *names = &walk->folder->names;
    const char *own = walk->folder->layers.items[0];
    /* The compiler would still find the other beside the files that include it. */
    if (list_has(names, name) && text_ends(name, ".h"))
        return error_set(err, "'%s' cannot replace the header '%s/%s'; replace .c files instead",
                         own, walk->layer, name);
    if (list_has(names, name))
        return 0;
    list_add(names, name);
    walk->bytes += bytes;
    if (walk->bytes > (off_t)MAX_FILES_MIB << 20)
        return error_set(err, "with '%s', the files of '%s' pass the limit of %d MiB", name, own,
                         MAX_FILES_MIB);
    return 0;
}

/* Links are followed, so that large data can lie elsewhere. Our own walk goes nowhere near what
 * only staff may read. `below` is "" or ends with a slash. */
static int add_files(struct walk *walk, const char *below, struct error *err)
{
    SCOPED_FREE char *here = path_join(walk->layer, below);
    SCOPED_LIST struct list entries = {0};
    if (folder_list(here, &entries, err))
        return -1;
    for (size_t i = 0; i < entries.count; i++) {
        SCOPED_FREE char *name = xasprintf("%s%s", below, entries.items[i]);
        SCOPED_FREE char *inner = xasprintf("%s/", name);
        SCOPED_FREE char *path = path_join(walk->layer, name);
        struct stat about;
        if (fits_any(entries.items[i], LITTER, COUNT(LITTER)) ||
            fits_any(name, OTHER_PARTS, COUNT(OTHER_PARTS)) ||
            (text_equal(name, "hidden") && !walk->with_hidden))
            continue;
        if (stat(path, &about))
            return error_errno(err, "cannot read '%s'", path);
        if (S_ISDIR(about.st_mode)
                ? add_files(walk, inner, err)
                : S_ISREG(about.st_mode) && add_file(walk, name, about.st_size, err))
            return -1;
    }
    return 0;
}

/* Adds what the merged settings lack. An inherited one gets the line of `extends`. `reads_all` can
 * cost a student points, so it holds only where an author has said it. */
static int merge(struct config *merged, const struct config *layer, int line, struct error *err)
{
    for (size_t i = 0; i < layer->count; i++) {
        const struct section *from = &layer->sections[i];
        if (!config_section(merged, from->name) &&
            config_add_section(merged, from->name, line ? line : from->line, err))
            return -1;
        struct section *to =
            &merged->sections[config_section(merged, from->name) - merged->sections];
        const struct section *general = config_section(layer, "problem");
        const struct setting *extends = section_setting(general, "extends"),
                             *reads_all = line ? section_setting(general, "reads_all") : NULL;
        for (const struct setting *s = from->settings; s < from->settings + from->count; s++)
            if (s != extends && s != reads_all && !section_setting(to, s->key))
                section_add(to, s->key, s->value, line ? line : s->line);
    }
    return 0;
}

/* A course's own problem may extend the built-in one that it hides. A built-in one never extends
 * the course's, which may share no more than the name with the one that was meant. */
static char *find_base(const struct problem_folder *folder, const struct course *course,
                       const char *name, struct error *err)
{
    struct course built_in = {.root = course->share, .share = course->share};
    const char *layer = folder->layers.items[folder->layers.count - 1];
    bool is_built_in = text_equal(name, path_name(layer)) || path_within(layer, course->share);
    SCOPED_FREE char *base = course_find(is_built_in ? &built_in : course, "reference", name, err);
    if (base && list_has(&folder->layers, base))
        (void)error_set(err, "'%s' would extend itself", base);
    else if (base)
        return xstrdup(base);
    return NULL;
}

static int add_layer(struct problem_folder *folder, const struct course *course, const char *layer,
                     int line, struct error *err)
{
    list_add(&folder->layers, layer);
    SCOPED_FREE char *path = path_join(layer, "problem.ini");
    SCOPED(config_free) struct config config = {0};
    if (!file_exists(path))
        return 0;
    if (config_load(path, &config, err) || merge(&folder->settings, &config, line, err))
        return -1;
    const struct setting *extends = section_setting(config_section(&config, "problem"), "extends");
    if (!extends)
        return 0;
    SCOPED_FREE char *base = find_base(folder, course, extends->value, err);
    if (!base)
        return section_error(&config, extends->line, err, "%s", err->text);
    return add_layer(folder, course, base, line ? line : extends->line, err);
}

int problem_folder_open(struct problem_folder *folder, const struct course *course,
                        const char *name, bool with_hidden, struct error *err)
{
    *folder = (struct problem_folder){0};
    SCOPED_FREE char *own = course_find(course, "reference", name, err);
    if (!own)
        return -1;
    folder->settings.path = path_join(own, "problem.ini");
    if (add_layer(folder, course, own, 0, err))
        return -1;
    struct walk walk = {folder, .with_hidden = with_hidden};
    for (size_t i = 0; i < folder->layers.count; i++) {
        walk.layer = folder->layers.items[i];
        if (add_files(&walk, "", err))
            return -1;
    }
    list_sort(&folder->names);
    for (size_t i = 0; i < folder->names.count; i++) {
        SCOPED_FREE char *path = problem_folder_path(folder, folder->names.items[i]);
        list_add(&folder->paths, path);
    }
    return 0;
}

char *problem_folder_path(const struct problem_folder *folder, const char *name)
{
    for (size_t i = 0; i < folder->layers.count; i++) {
        SCOPED_FREE char *path = path_join(folder->layers.items[i], name);
        if (file_exists(path))
            return xstrdup(path);
    }
    return path_join(folder->layers.items[0], name);
}

void problem_folder_close(struct problem_folder *folder)
{
    list_free(&folder->layers);
    list_free(&folder->names);
    list_free(&folder->paths);
    config_free(&folder->settings);
}
