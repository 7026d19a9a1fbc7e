#include "intake/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"

enum { MAX_PATH_BYTES = 1024, MAX_LINK_DEPTH = 4 };

char *tree_path(const char *base, const char *name, bool *leaves)
{
    bool outside;
    char *path = path_resolve(base, name, leaves ? leaves : &outside);
    for (char *c = path; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = '_';
    return path;
}

static int fail_to_write(struct tree *tree, const char *path)
{
    if (errno == ENOTDIR || errno == EISDIR || errno == EEXIST)
        return error_set(&tree->why, "'%s' needs one name to be both a file and a folder", path);
    tree->machine_failed = errno != ENAMETOOLONG;
    return error_errno(&tree->why, "cannot unpack '%.200s'", path);
}

static int count_file(struct tree *tree)
{
    if (++tree->files <= tree->most_files)
        return 0;
    return error_set(&tree->why, "it holds more than %" PRId64 " files", tree->most_files);
}

static int count_bytes(struct tree *tree, int64_t bytes)
{
    if ((tree->bytes += bytes) <= tree->most_bytes)
        return 0;
    return error_set(&tree->why, "it unpacks to more than %" PRId64 " MiB", tree->most_bytes >> 20);
}

static int make_parent(struct tree *tree, const char *path)
{
    if (strlen(path) > MAX_PATH_BYTES)
        return error_set(&tree->why, "the path '%.60s...' is longer than %d bytes", path,
                         MAX_PATH_BYTES);
    SCOPED_FREE char *parent = path_parent(path);
    return tree_add_folder(tree, parent);
}

int tree_add_folder(struct tree *tree, const char *path)
{
    if (folder_exists(path))
        return 0;
    if (make_parent(tree, path) || count_file(tree))
        return -1;
    return mkdir(path, 0777) ? fail_to_write(tree, path) : 0;
}

static int create(struct tree *tree, const char *path, bool executable)
{
    if (make_parent(tree, path) || count_file(tree))
        return -1;
    unlink(path); /* as with tar, the later of two entries wins, and its permissions too */
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, executable ? 0777 : 0666);
    return fd < 0 ? fail_to_write(tree, path) : fd;
}

static int write_all(struct tree *tree, int fd, const char *path, const char *bytes, size_t count)
{
    if (count_bytes(tree, (int64_t)count))
        return -1;
    for (ssize_t written; count; bytes += written, count -= written)
        if ((written = write(fd, bytes, count)) < 0)
            return fail_to_write(tree, path);
    return 0;
}

int tree_refuse_damage(struct tree *tree, struct archive *archive)
{
    const char *cause = archive_error_string(archive);
    tree->machine_failed = archive_errno(archive) == EIO || archive_errno(archive) == ESTALE;
    return error_set(&tree->why, "the archive is damaged or cut short (%s)",
                     cause ? cause : "it ends too soon");
}

int tree_add_file(struct tree *tree, const char *path, bool executable, struct archive *archive)
{
    SCOPED_CLOSE int fd = create(tree, path, executable);
    if (fd < 0 || tree->only_names)
        return fd < 0 ? -1 : 0;
    char chunk[1 << 16];
    for (int64_t total = 0; !tree->cut_at || total < tree->cut_at;) {
        ssize_t got = archive_read_data(archive, chunk, sizeof chunk);
        if (got <= 0)
            return got ? tree_refuse_damage(tree, archive) : 0;
        if (write_all(tree, fd, path, chunk, got))
            return -1;
        total += got;
    }
    return 0;
}

int tree_add_link(struct tree *tree, const char *path, const char *base, const char *target)
{
    bool leaves;
    SCOPED_FREE char *resolved = tree_path(base, target, &leaves);
    list_add(&tree->links, path);
    list_add(&tree->targets, leaves ? "" : resolved);
    return count_file(tree);
}

static int copy(struct tree *tree, const char *from, const char *to)
{
    SCOPED_CLOSE int input = open(from, O_RDONLY | O_CLOEXEC);
    tree->files--; /* it was counted as a link */
    SCOPED_CLOSE int output = create(tree, to, access(from, X_OK) == 0);
    if (output < 0)
        return -1;
    char chunk[1 << 16];
    for (ssize_t got; (got = read(input, chunk, sizeof chunk));)
        if (got < 0 ? fail_to_write(tree, to) : write_all(tree, output, to, chunk, got))
            return -1;
    return 0;
}

int tree_resolve_links(struct tree *tree)
{
    for (int pass = 0; pass < MAX_LINK_DEPTH; pass++)
        for (size_t i = 0; i < tree->links.count; i++) {
            const char *path = tree->links.items[i], *target = tree->targets.items[i];
            if (!file_exists(path) && file_exists(target) && !folder_exists(target) &&
                copy(tree, target, path))
                return -1;
        }
    return 0;
}

void tree_free(struct tree *tree)
{
    list_free(&tree->links);
    list_free(&tree->targets);
}
