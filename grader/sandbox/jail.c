#include "sandbox/jail.h"

#include <limits.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/scratch.h"
#include "sandbox/filter.h"

static const char *const SYSTEM_PATHS[] = {
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc/ld.so.cache",
    "/etc/alternatives",
    "/etc/nvcc.profile",
};

static bool within_any(const char *path, const struct list *folders)
{
    for (size_t i = 0; i < folders->count; i++)
        if (path_within(path, folders->items[i]))
            return true;
    return false;
}

static void show(struct jail *jail, const char *path, struct list *shown)
{
    if (!file_exists(path) || within_any(path, shown))
        return;
    list_add(&jail->options, "--ro-bind", path, path);
    list_add(shown, path);
}

static void show_link(struct jail *jail, const char *path, const char *target, struct list *shown)
{
    list_add(&jail->options, "--symlink", target, path);
    list_add(shown, path);
}

/* /lib is often a link into /usr. Binding it would open a second way to what is masked there. */
static void show_system(struct jail *jail, const char *path, struct list *shown)
{
    char target[PATH_MAX] = "";
    if (readlink(path, target, sizeof target - 1) > 0)
        show_link(jail, path, target, shown);
    else
        show(jail, path, shown);
}

/* Likewise these are bound at their real paths alone. The name by which one is looked for, such as
 * /apps/bin/gcc where /apps leads to a cluster's file system, becomes a link to there. */
static void show_tools(struct jail *jail, const struct list *tools, struct list *shown)
{
    SCOPED_LIST struct list real = {0}, names = {0};
    for (size_t i = 0; i < tools->count; i++) {
        const char *name = tools->items[i];
        SCOPED_FREE char *path = realpath(name, NULL), *parent = path_parent(name);
        SCOPED_FREE char *folder = realpath(parent, NULL);
        if (!path || !folder)
            continue;
        SCOPED_FREE char *in_real_folder = path_join(folder, path_name(name));
        list_add(&real, path);
        list_add(&names, in_real_folder);
        /* bwrap refuses a second link in one place, so each has one spelling. */
        bool absolute;
        SCOPED_FREE char *plain = path_resolve("", name, &absolute);
        if (absolute && !strstr(name, "/../"))
            list_addf(&names, "/%s", plain);
    }
    list_sort(&real);
    for (size_t i = 0; i < real.count; i++)
        show(jail, real.items[i], shown);

    list_sort(&names);
    for (size_t i = 0; i < names.count; i++) {
        SCOPED_FREE char *path = realpath(names.items[i], NULL);
        if (path && !within_any(names.items[i], shown))
            show_link(jail, names.items[i], path, shown);
    }
}

/* cugrade unpacks archives by running itself in the sandbox, wherever its libraries were put. */
static int add_own_library(struct dl_phdr_info *library, size_t size, void *names)
{
    (void)size;
    if (*library->dlpi_name == '/')
        list_add(names, library->dlpi_name);
    return 0;
}

/* Programs from modules find their libraries by it. bwrap is started in the job's folder, so an
 * empty or a relative entry would load a student's file outside the sandbox. */
static void keep_library_path(struct jail *jail)
{
    const char *inherited = getenv("LD_LIBRARY_PATH");
    SCOPED_LIST struct list folders = {0}, absolute = {0};
    list_split(&folders, inherited ? inherited : "", ":;");
    for (size_t i = 0; i < folders.count; i++)
        if (*folders.items[i] == '/')
            list_add(&absolute, folders.items[i]);
    SCOPED_FREE char *path = list_join(&absolute, ":");
    if (*path)
        list_addf(&jail->environment, "LD_LIBRARY_PATH=%s", path);
}

static void mask(struct jail *jail, const struct list *secret, const struct list *shown)
{
    SCOPED_LIST struct list real = {0}, masked = {0};
    for (size_t i = 0; i < secret->count; i++) {
        SCOPED_FREE char *path = realpath(secret->items[i], NULL);
        if (path && within_any(path, shown))
            list_add(&real, path);
    }
    list_sort(&real);
    for (size_t i = 0; i < real.count; i++) {
        const char *path = real.items[i];
        if (within_any(path, &masked))
            continue;
        if (folder_exists(path))
            list_add(&jail->options, "--tmpfs", path, "--remount-ro", path);
        else
            list_add(&jail->options, "--ro-bind", "/dev/null", path);
        list_add(&masked, path);
    }
}

static int try_out(const struct jail *jail, struct error *err)
{
    SCOPED_SCRATCH struct scratch scratch = {0};
    if (scratch_make(&scratch, err))
        return -1;
    struct job job = {.argv = (char *[]){"true", NULL}, .jail = jail, .folder = scratch.path};
    if (sandbox_run_tool(&job, NULL, err))
        return error_set(err,
                         "%s\nThe sandbox needs unprivileged user namespaces, which containers "
                         "and some systems forbid: see docs/sandbox.md.",
                         err->text);
    return 0;
}

int jail_open(struct jail *jail, const struct list *tools, const struct list *secret,
              struct error *err)
{
    *jail = (struct jail){0};
    SCOPED_FREE char *bwrap = path_search("bwrap");
    if (!bwrap)
        return error_set(err, "cannot find bwrap for the sandbox; install bubblewrap");
    /* As init of its namespace the program gets our signals itself, and its children end with it.
     * In a session of its own it cannot signal bwrap, which would look like the machine's fault. */
    list_add(&jail->options, bwrap, "--unshare-all", "--as-pid-1", "--die-with-parent",
             "--new-session", "--cap-drop", "ALL", "--hostname", "sandbox", "--proc", "/proc",
             "--dev", "/dev");

    SCOPED_LIST struct list shown = {0}, names = {0};
    for (size_t i = 0; i < COUNT(SYSTEM_PATHS); i++)
        show_system(jail, SYSTEM_PATHS[i], &shown);
    if (tools)
        list_extend(&names, tools);
    dl_iterate_phdr(add_own_library, &names);
    show_tools(jail, &names, &shown);
    keep_library_path(jail);
    if (secret)
        mask(jail, secret, &shown);

    if (filter_compile(false, &jail->filter, err) || filter_compile(true, &jail->threads_only, err))
        return -1;
    return try_out(jail, err);
}

void jail_close(struct jail *jail)
{
    list_free(&jail->options);
    list_free(&jail->environment);
    buffer_free(&jail->filter);
    buffer_free(&jail->threads_only);
}
