#include "course/plugin.h"

#include <dlfcn.h>
#include <inttypes.h>

#include "base/cache.h"
#include "base/files.h"
#include "base/fingerprint.h"
#include "base/scratch.h"
#include "base/text.h"
#include "declared/declared.h"
#include "declared/student_sources.h"
#include "kit/data.h"
#include "sandbox/sandbox.h"

static void list_shared(const struct course *course, const char *folder, const char *pattern,
                        struct list *paths)
{
    SCOPED_FREE char *path = xasprintf("%s/grader/%s", course->share, folder);
    folder_match(path, pattern, paths);
}

static int add_sources(const struct exercise *exercise, const char *scratch, struct list *argv,
                       struct error *err)
{
    const struct problem_folder *folder = &exercise->folder;
    for (size_t i = 0; i < folder->layers.count; i++)
        list_add(argv, "-iquote", folder->layers.items[i]);
    for (size_t i = 0; i < folder->names.count; i++) {
        const char *name = folder->names.items[i];
        if (problem_file_is_source(name) && text_ends(name, ".c") &&
            !(exercise->declared && text_equal(name, "oracle.c")))
            list_add(argv, folder->paths.items[i]);
    }
    if (!exercise->declared)
        return 0;
    if (!list_has(&folder->names, "oracle.c"))
        return error_set(err, "there is no oracle.c beside '%s'", folder->settings.path);
    list_add(argv, "-iquote", ".", "-Werror=implicit-function-declaration", "-Werror=return-type");
    return oracle_sources_write(&exercise->declared->declaration, scratch, argv, err);
}

static int compile(const struct exercise *exercise, const struct course *course,
                   const char *library, struct error *err)
{
    SCOPED_SCRATCH struct scratch scratch = {0};
    if (scratch_make(&scratch, err))
        return -1;
    /* A module that brings a newer gcc has no cc. */
    SCOPED_FREE char *gcc = path_search("gcc");
    SCOPED_FREE char *include = path_join(course->share, "grader");
    /* Without contraction, every machine computes the same inputs and answers. */
    SCOPED_LIST struct list argv = {0};
    list_add(&argv, gcc ? "gcc" : "cc", "-std=gnu17", "-D_GNU_SOURCE", "-O3", "-ffp-contract=off",
             "-fno-math-errno", "-fPIC", "-shared", "-Wl,-Bsymbolic", "-I", include, "-o",
             "problem.so");
    list_shared(course, "kit", "*.c", &argv);
    if (add_sources(exercise, scratch.path, &argv, err))
        return -1;
    list_add(&argv, "-lm", "-lpthread");
    SCOPED_FREE char *made = path_join(scratch.path, "problem.so");
    if (sandbox_run_tool(&(struct job){.argv = argv.items, .folder = scratch.path}, NULL, err))
        return -1;
    return cache_keep(made, library, err);
}

static int stamp_version(struct exercise *exercise, const struct course *course, struct error *err)
{
    const struct problem_folder *folder = &exercise->folder;
    SCOPED_LIST struct list files = {0};
    list_extend(&files, &folder->paths);
    list_shared(course, "kit", "*.[ch]", &files);
    if (exercise->declared)
        list_shared(course, "declared", "*.c", &files);
    SCOPED_BUFFER struct buffer facts = {0};
    for (size_t i = 0; i < folder->names.count; i++)
        buffer_printf(&facts, "%s\n", folder->names.items[i]);
    for (size_t i = 0; i < folder->settings.count; i++) {
        const struct section *section = &folder->settings.sections[i];
        for (const struct setting *s = section->settings; s < section->settings + section->count;
             s++)
            if (s != section_setting(config_section(&folder->settings, "problem"), "title"))
                buffer_printf(&facts, "%s %s=%s\n", section->name, s->key, s->value);
    }
    exercise->version = fingerprint_text(FINGERPRINT_START, buffer_text(&facts));
    return fingerprint_files(&exercise->version, &files, err);
}

/* A library knows where its data files lie, so two copies of a problem that has any share none. */
static char *library_path(const struct exercise *exercise, const struct course *course)
{
    const struct problem_folder *folder = &exercise->folder;
    uint64_t key = exercise->version;
    for (size_t i = 0; i < folder->names.count; i++)
        if (problem_file_is_data(folder->names.items[i]))
            key = fingerprint_text(key, folder->paths.items[i]);
    return xasprintf("%s/problems/%s-%016" PRIx64 ".so", course->cache, exercise->name, key);
}

/* The library stays open and may be loaded again, so it keeps its lists for good. */
static void give_data_index(void *library, const struct problem_folder *folder)
{
    struct data_index *index = dlsym(library, "data_index");
    if (!index || index->names)
        return;
    struct list names = {0}, paths = {0};
    for (size_t i = 0; i < folder->names.count; i++)
        if (problem_file_is_data(folder->names.items[i])) {
            list_add(&names, folder->names.items[i]);
            list_add(&paths, folder->paths.items[i]);
        }
    *index = (struct data_index){names.items, paths.items};
}

static int find_problem(struct exercise *exercise, void *library, struct error *err)
{
    if (exercise->declared && declared_link(exercise->declared, library, err))
        return -1;
    const struct problem *problem =
        exercise->declared ? &exercise->declared->problem : dlsym(library, "problem");
    if (!problem)
        return error_set(err, "it has neither a `function` in problem.ini nor a C file that "
                              "defines `const struct problem problem`");
    struct problem *own = xcalloc(1, sizeof *own);
    *own = *problem;
    exercise->problem = own;
    void (*extend)(struct problem *) = dlsym(library, "problem_extend");
    if (extend)
        extend(own);
    return 0;
}

static int find_adapter(struct exercise *exercise, const struct course *course,
                        enum function_style style, struct error *err)
{
    if (!exercise->declared || list_has(&exercise->folder.names, "adapter.cpp")) {
        exercise->adapter = problem_folder_path(&exercise->folder, "adapter.cpp");
        return 0;
    }
    SCOPED_BUFFER struct buffer text = {0};
    student_sources_adapter(&exercise->declared->declaration, style == STYLE_DEVICE, &text);
    exercise->version = fingerprint_text(exercise->version, text.data);
    exercise->adapter = xasprintf("%s/problems/%s-%016" PRIx64 ".cpp", course->cache,
                                  exercise->name, exercise->version);
    return cache_holds(exercise->adapter)
               ? 0
               : cache_write(exercise->adapter, text.data, text.length, err);
}

static int read_declaration(struct exercise *exercise, struct error *err)
{
    static const struct field TITLE[] = {{"title", FIELD_KIND_TEXT, .fallback = ""}, {0}};
    const struct config *settings = &exercise->folder.settings;
    if (declaration_is_in(settings)) {
        exercise->declared = xcalloc(1, sizeof *exercise->declared);
        return declaration_read(&exercise->declared->declaration, settings, err);
    }
    const char *title;
    for (size_t i = 0; i < settings->count; i++)
        if (section_bind(&settings->sections[i], TITLE, &title, NULL, err))
            return error_set(err, "%s\nOnly a problem with a `function` in [problem] has more.",
                             err->text);
    return 0;
}

int plugin_load(struct exercise *exercise, const struct course *course, enum function_style style,
                struct error *err)
{
    if (read_declaration(exercise, err) || stamp_version(exercise, course, err) ||
        (exercise->declared &&
         declaration_check_style(&exercise->declared->declaration, style == STYLE_DEVICE, err)))
        return -1;
    SCOPED_FREE char *path = library_path(exercise, course);
    if (!cache_holds(path) && compile(exercise, course, path, err))
        return error_set(err, "cannot build the problem '%s': %s", exercise->name, err->text);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library || find_problem(exercise, library, err))
        return error_set(err, "cannot load the problem '%s': %s", exercise->name,
                         library ? err->text : dlerror());
    give_data_index(library, &exercise->folder);
    return find_adapter(exercise, course, style, err);
}

void plugin_free(struct exercise *exercise)
{
    if (exercise->declared)
        declared_free(exercise->declared);
    free(exercise->declared);
    free((void *)exercise->problem);
    free(exercise->adapter);
}
