#include "sandbox/jail.h"

#include <limits.h>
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

/* /lib is often a link into /usr. Binding it would open a second way to what is masked there. */
static void show_system(struct jail *jail, const char *path, struct list *shown)
{
    char target[PATH_MAX] = "";
    if (readlink(path, target, sizeof target - 1) > 0)
        list_add(&jail->options, "--symlink", target, path);
    else
        show(jail, path, shown);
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
     */
    list_add(&jail->options, bwrap, "--unshare-all", "--as-pid-1", "--die-with-parent",
             "--cap-drop", "ALL", "--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev");

    SCOPED_LIST struct list shown = {0};
    for (size_t i = 0; i < COUNT(SYSTEM_PATHS); i++)
        show_system(jail, SYSTEM_PATHS[i], &shown);
    for (size_t i = 0; tools && i < tools->count; i++)
        show(jail, tools->items[i], &shown);
    if (secret)
        mask(jail, secret, &shown);

    if (filter_compile(false, &jail->filter, err) || filter_compile(true, &jail->threads_only, err))
        return -1;
    return try_out(jail, err);
}

void jail_close(struct jail *jail)
{
    list_free(&jail->options);
    buffer_free(&jail->filter);
    buffer_free(&jail->threads_only);
}
