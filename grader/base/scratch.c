#include "base/scratch.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"

enum { ROOM_BYTES = 256 << 20 };

char *scratch_parent(void)
{
    const char *wanted = getenv("TMPDIR");
    char *parent = wanted && *wanted ? realpath(wanted, NULL) : NULL;
    return parent ? parent : xstrdup("/tmp");
}

int scratch_check_room(struct error *err)
{
    SCOPED_FREE char *parent = scratch_parent();
    struct statvfs disk;
    if (statvfs(parent, &disk) == 0 && disk.f_bavail * disk.f_frsize < ROOM_BYTES)
        return error_set(err, "'%s' has less than %d MiB free; make room, or set TMPDIR", parent,
                         ROOM_BYTES >> 20);
    return 0;
}

/* A descriptor that holds the lock on a folder of ours that still exists, or -1. */
static int claim(const char *path)
{
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;
    if (fd >= 0 &&
        (flock(fd, LOCK_EX | LOCK_NB) || lstat(path, &status) || status.st_uid != geteuid()))
        descriptor_release(&fd);
    return fd;
}

int scratch_make(struct scratch *scratch, struct error *err)
{
    SCOPED_FREE char *parent = scratch_parent();
    /* A sweep may take the folder between its making and its locking. */
    for (int attempt = 0; attempt < 5; attempt++) {
        char *path = path_join(parent, "cugrade-scratch-XXXXXX");
        int fd = mkdtemp(path) ? claim(path) : -1;
        if (fd >= 0) {
            *scratch = (struct scratch){path, fd};
            return 0;
        }
        free(path);
    }
    return error_errno(err, "cannot make a temporary folder in '%s'", parent);
}

void scratch_remove(struct scratch *scratch)
{
    if (!scratch->path)
        return;
    folder_remove(scratch->path);
    close(scratch->lock_fd);
    free(scratch->path);
    *scratch = (struct scratch){0};
}

/* "" if it cannot be read. */
static char *read_link(const char *folder, const char *name)
{
    SCOPED_FREE char *path = path_join(folder, name);
    char target[PATH_MAX] = "";
    return xstrdup(readlink(path, target, sizeof target - 1) < 0 ? "" : target);
}

/* If bwrap is killed in its first moments, its child waits for it for ever. That child is known by
 * where it stands: in a scratch folder that has since been removed. */
static void end_stranded_sandboxes(const char *parent)
{
    SCOPED_FREE char *prefix = path_join(parent, "cugrade-scratch-");
    SCOPED_LIST struct list processes = {0};
    folder_match("/proc", "[0-9]*", &processes);
    for (size_t i = 0; i < processes.count; i++) {
        SCOPED_FREE char *folder = read_link(processes.items[i], "cwd");
        if (!text_starts(folder, prefix) || !text_ends(folder, " (deleted)"))
            continue;
        SCOPED_FREE char *program = read_link(processes.items[i], "exe");
        if (text_equal(path_name(program), "bwrap"))
            kill((pid_t)strtol(path_name(processes.items[i]), NULL, 10), SIGKILL);
    }
}

void scratch_sweep(void)
{
    SCOPED_FREE char *parent = scratch_parent();
    SCOPED_LIST struct list paths = {0};
    folder_match(parent, "cugrade-scratch-??????", &paths);
    for (size_t i = 0; i < paths.count; i++) {
        SCOPED_CLOSE int fd = claim(paths.items[i]);
        if (fd >= 0)
            folder_remove(paths.items[i]);
    }
    end_stranded_sandboxes(parent);
}
