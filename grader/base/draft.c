#include "base/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"

enum { MUCH_BYTES = 1 << 18 };

/* Nobody takes this long to write a file. */
enum { ABANDONED_AFTER_S = 3600 };

static const char PARTIAL[] = ".partial-";

/* A process adds its number to this. */
static char *partial_prefix(void)
{
    char host[64] = "";
    gethostname(host, sizeof host - 1);
    return xasprintf("%s%s-", PARTIAL, host);
}

char *draft_name(void)
{
    SCOPED_FREE char *prefix = partial_prefix();
    return xasprintf("%s%d", prefix, getpid());
}

int draft_open(struct draft *draft, const char *path, mode_t mode, struct error *err)
{
    SCOPED_FREE char *parent = path_parent(path), *name = draft_name();
    *draft = (struct draft){xstrdup(path), path_join(parent, name), -1, 0};
    if (folder_make(parent, err))
        return -1;
    draft->fd = open(draft->partial, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
    return draft->fd < 0 ? error_errno(err, "cannot write '%s'", path) : 0;
}

void draft_add(struct draft *draft, const void *bytes, size_t count)
{
    for (size_t done = 0; done < count && !draft->failure;) {
        ssize_t written = write(draft->fd, (const char *)bytes + done, count - done);
        if (written < 0)
            draft->failure = errno;
        else
            done += written;
    }
}

void draft_relieve(struct draft *draft, struct buffer *text)
{
    if (!draft || text->length < MUCH_BYTES)
        return;
    draft_add(draft, text->data, text->length);
    buffer_free(text);
}

int draft_commit(struct draft *draft, bool durably, struct error *err)
{
    errno = draft->failure;
    bool failed = draft->failure || (durably && fsync(draft->fd));
    failed |= close(draft->fd) != 0;
    draft->fd = -1;
    if (failed || rename(draft->partial, draft->path))
        return error_errno(err, "cannot write '%s'", draft->path);
    free(draft->partial);
    draft->partial = NULL;
    SCOPED_FREE char *parent = path_parent(draft->path);
    return durably ? file_sync(parent, err) : 0;
}

void draft_close(struct draft *draft)
{
    if (draft->partial) {
        descriptor_release(&draft->fd);
        unlink(draft->partial);
    }
    free(draft->path);
    free(draft->partial);
    *draft = (struct draft){0};
}

/* A killed orphan keeps its number until init reaps it, which a container's may never do. */
static bool has_ended(pid_t pid)
{
    if (kill(pid, 0))
        return errno == ESRCH;
    SCOPED_FREE char *path = xasprintf("/proc/%d/status", pid);
    SCOPED_BUFFER struct buffer status = {0};
    file_read(path, SIZE_MAX, &status, &(struct error){0});
    return strstr(buffer_text(&status), "\nState:\tZ");
}

static int remove_if_abandoned(const char *path, const struct stat *status, int type,
                               struct FTW *where)
{
    const char *name = path + where->base;
    if (type != FTW_F || !text_starts(name, PARTIAL))
        return 0;
    SCOPED_FREE char *ours = partial_prefix();
    char *end = NULL;
    long writer = text_starts(name, ours) ? strtol(name + strlen(ours), &end, 10) : 0;
    /* A database that is being made has SQLite's journal beside it. */
    bool writer_is_gone =
        writer > 0 && (!*end || text_equal(end, "-journal")) && has_ended((pid_t)writer);
    if (writer_is_gone || time(NULL) - status->st_mtime > ABANDONED_AFTER_S)
        unlink(path);
    return 0;
}

void draft_sweep(const char *path)
{
    nftw(path, remove_if_abandoned, 16, FTW_PHYS | FTW_MOUNT);
}
