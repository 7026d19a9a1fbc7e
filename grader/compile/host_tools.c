#include "compile/host_tools.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "sandbox/sandbox.h"

enum { PATIENCE_MS = 60000, MOST_LINKS = 16 };

static const char *const SYSTEM_FOLDERS[] = {"/bin",     "/lib",       "/lib64",      "/usr/bin",
                                             "/usr/lib", "/usr/lib64", "/usr/libexec"};

/* What the build's own scripts and a student's Makefile call by name. */
static const char *const PROGRAMS[] = {"gcc", "g++", "cc", "c++", "as", "ld", "ar", "nm", "make"};

static bool is_the_systems(const char *path)
{
    SCOPED_FREE char *real = realpath(path, NULL);
    for (size_t i = 0; real && i < COUNT(SYSTEM_FOLDERS); i++)
        if (path_within(real, SYSTEM_FOLDERS[i]))
            return true;
    return false;
}

static void add_once(struct list *list, const char *item)
{
    if (!list_has(list, item))
        list_add(list, item);
}

/* Also adds each link on the way to the file: it may lie in a third place. */
static void add_file(struct host_tools *tools, const char *path)
{
    SCOPED_FREE char *at = xstrdup(path);
    for (int i = 0; i < MOST_LINKS; i++) {
        char target[PATH_MAX] = "";
        add_once(&tools->paths, at);
        if (readlink(at, target, sizeof target - 1) <= 0)
            return;
        SCOPED_FREE char *folder = path_parent(at);
        free(at);
        at = *target == '/' ? xstrdup(target) : path_join(folder, target);
    }
}

static bool is_on_library_path(const char *folder)
{
    const char *inherited = getenv("LD_LIBRARY_PATH");
    SCOPED_LIST struct list folders = {0};
    list_split(&folders, inherited ? inherited : "", ":");
    for (size_t i = 0; i < folders.count; i++)
        if (path_within(folder, folders.items[i]) && path_within(folders.items[i], folder))
            return true;
    return false;
}

/* Told to trace, the loader prints "NAME => PATH (ADDRESS)" for each library, and runs nothing. */
static int add_libraries(struct host_tools *tools, char *program, struct error *err)
{
    SCOPED_LIST struct list trace = {0}, lines = {0};
    SCOPED_OUTCOME struct outcome outcome = {0};
    list_add(&trace, "LD_TRACE_LOADED_OBJECTS=1");
    struct job job = {.argv = (char *[]){program, "--version", NULL},
                      .environment = &trace,
                      .wall_ms = PATIENCE_MS};
    if (sandbox_run(&job, &outcome, err))
        return -1;
    list_split(&lines, buffer_text(&outcome.output), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        char *path = strstr(lines.items[i], " => /"), *end = strstr(lines.items[i], " (0x");
        if (!path || !end)
            continue;
        path += strlen(" => ");
        *end = '\0';
        if (is_the_systems(path))
            continue;
        add_file(tools, path);
        SCOPED_FREE char *folder = path_parent(path);
        if (is_on_library_path(folder))
            add_once(&tools->library_path, folder);
    }
    return 0;
}

/* One that is missing is for whoever calls it to complain about. */
static int add_program(struct host_tools *tools, const char *name, const char *search,
                       struct error *err)
{
    SCOPED_FREE char *path = path_search_in(name, search);
    if (!path || list_has(&tools->paths, path))
        return 0;
    add_file(tools, path);
    return is_the_systems(path) ? 0 : add_libraries(tools, path, err);
}

/* The first line of the compiler's answer, or NULL. */
static char *ask(char *compiler, char *question, struct error *err)
{
    SCOPED_BUFFER struct buffer answer = {0};
    struct job job = {.argv = (char *[]){compiler, question, NULL}, .wall_ms = PATIENCE_MS};
    if (sandbox_run_tool(&job, &answer, err))
        return NULL;
    return xasprintf("%.*s", (int)strcspn(buffer_text(&answer), "\n"), buffer_text(&answer));
}

/* `proper` is PREFIX/libexec/gcc/TARGET/VERSION/cc1plus. The prefix may be somebody's home, so
 * only gcc's own folders in it are shown. */
static void add_prefix(struct host_tools *tools, const char *proper)
{
    SCOPED_FREE char *version = path_parent(proper);
    SCOPED_FREE char *target = path_parent(version);
    SCOPED_FREE char *above = path_join(target, "../../..");
    SCOPED_FREE char *prefix = realpath(above, NULL);
    const char *folders[] = {"bin", "include", "lib", "lib64", "libexec", path_name(target)};
    for (size_t i = 0; prefix && i < COUNT(folders); i++)
        list_addf(&tools->paths, "%s/%s", prefix, folders[i]);
}

static int add_helpers(struct host_tools *tools, char *compiler, const char *search,
                       struct error *err)
{
    static char *const QUESTIONS[] = {"-print-prog-name=cc1plus", "-print-prog-name=as",
                                      "-print-prog-name=ld"};
    for (size_t i = 0; i < COUNT(QUESTIONS); i++) {
        SCOPED_FREE char *helper = ask(compiler, QUESTIONS[i], err);
        if (!helper || add_program(tools, helper, search, err))
            return -1;
        if (text_ends(helper, "/cc1plus") && !is_the_systems(helper))
            add_prefix(tools, helper);
    }
    return 0;
}

static int add_runtime(struct host_tools *tools, char *compiler, struct error *err)
{
    SCOPED_FREE char *library = ask(compiler, "-print-file-name=libstdc++.so.6", err);
    if (!library)
        return -1;
    SCOPED_FREE char *folder = path_parent(library);
    if (*library == '/' && !is_the_systems(library))
        list_add(&tools->library_path, folder);
    return 0;
}

/* nvcc prints its variables and then its commands. The first that preprocesses starts with the host
 * compiler, as gcc or as "FOLDER"/g++-12. */
static char *read_compiler(const struct list *lines, const char **search)
{
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->items[i];
        if (text_starts(line, "#$ PATH="))
            *search = line + strlen("#$ PATH=");
        if (!text_starts(line, "#$ ") || !strstr(line, " -E "))
            continue;
        line += strlen("#$ ");
        SCOPED_FREE char *quoted = xasprintf("%.*s", (int)(strstr(line - 1, " -") - line), line);
        SCOPED_LIST struct list pieces = {0};
        list_split(&pieces, quoted, "\"");
        return list_join(&pieces, "");
    }
    return xstrdup("gcc");
}

/* The user chose it through a variable of nvcc's, as conda does. The rest of those variables stays
 * out of the sandbox, since a run records the flags that it was built with. */
static void choose(struct host_tools *tools, const char *compiler)
{
    /* Given a folder, nvcc compiles with its gcc and links with its g++. */
    SCOPED_FREE char *choice = text_ends(compiler, "/gcc") ? path_parent(compiler) : NULL;
    list_addf(&tools->environment, "NVCC_PREPEND_FLAGS=-ccbin=%s", choice ? choice : compiler);
}

int host_tools_find(struct host_tools *tools, const char *steps, struct error *err)
{
    *tools = (struct host_tools){0};
    SCOPED_LIST struct list lines = {0};
    list_split(&lines, steps, "\n");
    const char *ours = getenv("PATH"), *path = ours ? ours : "", *search = path;
    SCOPED_FREE char *name = read_compiler(&lines, &search);
    SCOPED_FREE char *compiler = path_search_in(name, search);
    if (!compiler)
        return error_set(err, "cannot find %s, which nvcc needs for host code", name);
    if (!text_equal(name, "gcc"))
        choose(tools, compiler);

    SCOPED_FREE char *version = ask(compiler, "--version", err);
    if (!version || add_runtime(tools, compiler, err) ||
        add_program(tools, compiler, search, err) || add_helpers(tools, compiler, search, err))
        return -1;
    SCOPED_FREE char *real = realpath(compiler, NULL);
    tools->identity = xasprintf("%s, %s", real ? real : compiler, version);
    for (size_t i = 0; i < COUNT(PROGRAMS); i++)
        if (add_program(tools, PROGRAMS[i], path, err))
            return -1;
    return 0;
}

void host_tools_free(struct host_tools *tools)
{
    free(tools->identity);
    list_free(&tools->paths);
    list_free(&tools->library_path);
    list_free(&tools->environment);
    *tools = (struct host_tools){0};
}
