#include "course/build_settings.h"

#include <fnmatch.h>
#include <string.h>

#include "base/files.h"
#include "base/fingerprint.h"
#include "base/shell.h"
#include "base/text.h"

struct build_section {
    const char *flags, *sources;
};

static const struct field FIELDS[] = {
    FIELD_TEXT(struct build_section, flags, ""),
    FIELD_TEXT(struct build_section, sources, ""),
    {0},
};

/* What a TA may paste from a Makefile, and cugrade decides. */
static const struct {
    const char *pattern, *why;
} REFUSED[] = {
    {"@(-arch|-code|-gencode|--gpu-architecture|--gpu-code|--generate-code)?(=*)",
     "cugrade compiles for the card that it finds"},
    {"@(-c|--compile|-o|--output-file)?(=*)", "cugrade names the steps and their files"},
    {"@(-dc|--device-c|-dlink|--device-link)", "for separate compilation, say -rdc=true"},
    {"-fopenmp", "nvcc takes it as -Xcompiler -fopenmp"},
    {"@(-ccbin|--compiler-bindir)?(=*)", "the machine's NVCC_CCBIN chooses the host's compiler"},
    {"*[$`]*", "no variable is expanded here"},
};

/* The value if flags[at] is one of these options, joined to it or in the next word; or NULL. */
static const char *value_of(const struct list *flags, size_t at, const char *const *options)
{
    for (; *options; options++) {
        if (!text_starts(flags->items[at], *options))
            continue;
        const char *rest = flags->items[at] + strlen(*options);
        return *rest ? rest + (*rest == '=') : flags->items[at + 1];
    }
    return NULL;
}

/* A build sees its own folder and the system's, and a handout can carry only the first. */
static bool is_in_sight(const char *folder)
{
    bool leaves;
    SCOPED_FREE char *plain = path_resolve("", folder, &leaves);
    return *folder == '/' ? text_starts(plain, "usr/") : !leaves && *folder != '~';
}

static int add_folders(struct list *folders, const char *value, struct error *err)
{
    list_split(folders, value ? value : "", ",");
    for (size_t i = 0; i < folders->count; i++)
        if (!is_in_sight(folders->items[i]))
            return error_set(err,
                             "a build cannot see '%s'; put headers in the starter's tester/ and "
                             "say -Itester, or install them under /usr",
                             folders->items[i]);
    return 0;
}

static int read_flags(struct build_settings *build, const char *text, struct error *err)
{
    static const char *const INCLUDE[] = {"-I", "--include-path", "-isystem", NULL};
    static const char *const LIBRARY[] = {"-L", "--library-path", NULL};
    static const char *const RELOCATE[] = {"-rdc", "--relocatable-device-code", NULL};
    struct list *flags = &build->flags;
    SCOPED_LIST struct list libraries = {0};
    if (!shell_split(flags, text))
        return error_set(err, "a quotation mark is not closed");
    for (size_t i = 0; i < flags->count; i++) {
        /* What follows -Xcompiler or -Xptxas is not for nvcc. */
        if (i && text_starts(flags->items[i - 1], "-X") && !strchr(flags->items[i - 1], '='))
            continue;
        for (size_t j = 0; j < COUNT(REFUSED); j++)
            if (fnmatch(REFUSED[j].pattern, flags->items[i], FNM_EXTMATCH) == 0)
                return error_set(err, "leave out '%s': %s", flags->items[i], REFUSED[j].why);
        if (add_folders(&build->includes, value_of(flags, i, INCLUDE), err) ||
            add_folders(&libraries, value_of(flags, i, LIBRARY), err))
            return -1;
        const char *relocate = value_of(flags, i, RELOCATE);
        if (relocate)
            build->is_relocatable = text_equal(relocate, "true");
    }
    return 0;
}

static int read_sources(struct build_settings *build, const char *text, struct error *err)
{
    SCOPED_LIST struct list patterns = {0};
    list_split(&patterns, text, " \t,");
    for (size_t i = 0; i < patterns.count; i++) {
        bool leaves;
        SCOPED_FREE char *plain = path_resolve("", patterns.items[i], &leaves);
        if (leaves || strstr(plain, "**") || path_within(plain, TESTER) ||
            fnmatch("*.@(cu|c|cc|cpp|cxx)", plain, FNM_EXTMATCH))
            return error_set(err,
                             "'%s' must name .cu, .cpp or .c files of the student's, as src/*.cu "
                             "and src/*/*.cpp do",
                             patterns.items[i]);
        list_add(&build->sources, plain);
    }
    return 0;
}

static int read_section(struct build_settings *build, const struct config *config,
                        struct error *err)
{
    const struct section *section = config_section(config, "build");
    struct build_section given;
    if (section_bind(section, FIELDS, &given, NULL, err))
        return -1;
    const char *wrong = read_flags(build, given.flags, err)       ? "flags"
                        : read_sources(build, given.sources, err) ? "sources"
                                                                  : NULL;
    if (!wrong && build->flags.count && config_section(config, "program")) {
        (void)error_set(err, "a whole program gets its flags from the student's Makefile");
        wrong = "flags";
    }
    return wrong ? section_error(section, section_setting(section, wrong)->line, err, "%s: %s",
                                 wrong, err->text)
                 : 0;
}

/* Links are followed. What editors and compilers leave behind must not change the version. */
static void list_files(const char *root, const char *folder, struct list *files)
{
    SCOPED_LIST struct list paths = {0};
    folder_match(folder, "*[!~#]", &paths);
    for (size_t i = 0; i < paths.count; i++)
        if (folder_exists(paths.items[i]))
            list_files(root, paths.items[i], files);
        else if (!text_ends(paths.items[i], ".o"))
            list_add(files, paths.items[i] + strlen(root) + 1);
}

/* In a handout kernels/NAME/ is the student's to edit, so a copy lies beside the cases. */
static char *find_tester(const struct config *config, const struct course *course, const char *name)
{
    struct error ignored;
    SCOPED_FREE char *cases = path_parent(config->path);
    SCOPED_FREE char *starter = course_find(course, "kernels", name, &ignored);
    const char *places[] = {cases, starter};
    for (size_t i = 0; i < COUNT(places) && places[i]; i++) {
        SCOPED_FREE char *tester = path_join(places[i], TESTER);
        if (folder_exists(tester))
            return xstrdup(tester);
    }
    return NULL;
}

static int fingerprint_named(uint64_t *print, const char *root, const struct list *files,
                             struct error *err)
{
    SCOPED_LIST struct list paths = {0};
    for (size_t i = 0; i < files->count; i++) {
        *print = fingerprint_text(*print, files->items[i]);
        list_addf(&paths, "%s/%s", root, files->items[i]);
    }
    return fingerprint_files(print, &paths, err);
}

static int stamp_version(struct build_settings *build, const struct course *course,
                         struct error *err)
{
    SCOPED_FREE char *flags = list_join(&build->flags, "\n");
    SCOPED_FREE char *sources = list_join(&build->sources, "\n");
    SCOPED_FREE char *harness = path_join(course->share, "grader/harness");
    SCOPED_LIST struct list files = {0};
    list_files(harness, harness, &files);
    build->version = fingerprint_text(fingerprint_text(FINGERPRINT_START, flags), sources);
    if (fingerprint_named(&build->version, harness, &files, err))
        return -1;
    return fingerprint_named(&build->version, build->tester, &build->headers, err);
}

int build_settings_load(struct build_settings *build, const struct config *config,
                        const struct course *course, const char *name, struct error *err)
{
    *build = (struct build_settings){.tester = find_tester(config, course, name)};
    if (build->tester)
        list_files(build->tester, build->tester, &build->headers);
    return read_section(build, config, err) ? -1 : stamp_version(build, course, err);
}

void build_settings_free(struct build_settings *build)
{
    list_free(&build->flags);
    list_free(&build->includes);
    list_free(&build->sources);
    list_free(&build->headers);
    free(build->tester);
    *build = (struct build_settings){0};
}

bool build_settings_are_own(const struct build_settings *build)
{
    return build->flags.count || build->sources.count || build->headers.count;
}

bool build_settings_want(const struct build_settings *build, const char *path)
{
    for (size_t i = 0; i < build->sources.count; i++)
        if (!fnmatch(build->sources.items[i], path, FNM_PATHNAME | FNM_PERIOD | FNM_CASEFOLD))
            return !path_within(path, TESTER);
    return false;
}

static int supply(const char *tester, const char *name, const char *folder, struct error *err)
{
    SCOPED_FREE char *from = path_join(tester, name);
    SCOPED_FREE char *to = xasprintf("%s/" TESTER "/%s", folder, name);
    return file_copy(from, to, err);
}

int build_settings_supply_headers(const struct build_settings *build, const struct course *course,
                                  const char *folder, struct error *err)
{
    SCOPED_FREE char *standard = path_join(course->share, "grader/harness/" TESTER);
    int status = supply(standard, "utils.h", folder, err);
    for (size_t i = 0; !status && i < build->headers.count; i++)
        status = supply(build->tester, build->headers.items[i], folder, err);
    return status;
}
