#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/draft.h"
#include "base/text.h"

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

int file_stream(const char *path, bool (*take)(void *context, const char *bytes, size_t count),
                void *context, struct error *err)
{
    SCOPED_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_errno(err, "cannot open '%s'", path);
    char chunk[1 << 16];
    for (;;) {
        ssize_t got = read(fd, chunk, sizeof chunk);
        if (got < 0)
            return error_errno(err, "cannot read '%s'", path);
        if (!take(context, chunk, got) || got == 0)
            return 0;
    }
}

struct reading {
    struct buffer *content;
    size_t room;
    bool overflows;
};

static bool add_what_fits(void *context, const char *bytes, size_t count)
{
    struct reading *reading = context;
    reading->overflows = count > reading->room;
    size_t taken = reading->overflows ? reading->room : count;
    buffer_add(reading->content, bytes, taken);
    reading->room -= taken;
    return !reading->overflows;
}

int file_read(const char *path, size_t max_bytes, struct buffer *content, struct error *err)
{
    struct reading reading = {content, max_bytes, false};
    if (file_stream(path, add_what_fits, &reading, err))
        return -1;
    if (reading.overflows)
        return error_set(err, "cannot read '%s': it is larger than %zu bytes", path, max_bytes);
    return 0;
}

int file_read_start(const char *path, size_t max_bytes, struct buffer *content, struct error *err)
{
    return file_stream(path, add_what_fits, &(struct reading){content, max_bytes, false}, err);
}

struct search {
    const char *text;
    struct buffer window; /* the last piece, after enough of the one before to hold the text */
    bool found;
};

static bool search_piece(void *context, const char *bytes, size_t count)
{
    struct search *search = context;
    struct buffer *window = &search->window;
    size_t length = strlen(search->text);
    if (window->length > length) {
        memmove(window->data, window->data + window->length - length, length);
        window->length = length;
    }
    buffer_add(window, bytes, count);
    search->found = memmem(window->data, window->length, search->text, length);
    return !search->found;
}

int file_search(const char *path, const char *text, bool *found, struct error *err)
{
    struct search search = {.text = text};
    int status = file_stream(path, search_piece, &search, err);
    buffer_free(&search.window);
    *found = search.found;
    return status;
}

int file_sync(const char *path, struct error *err)
{
    /* Some file systems cannot do it for a folder. */
    SCOPED_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 || (fsync(fd) && errno != EINVAL))
        return error_errno(err, "cannot write '%s'", path);
    return 0;
}

static int replace(const char *path, const char *bytes, size_t count, bool durably,
                   struct error *err)
{
    SCOPED_DRAFT struct draft draft = {0};
    if (draft_open(&draft, path, 0666, err))
        return -1;
    draft_add(&draft, bytes, count);
    return draft_commit(&draft, durably, err);
}

int file_write(const char *path, const void *bytes, size_t count, struct error *err)
{
    return replace(path, bytes, count, false, err);
}

int file_write_durably(const char *path, const void *bytes, size_t count, struct error *err)
{
    return replace(path, bytes, count, true, err);
}

/* Passes over the holes of a sparse file, so that its copy needs no more room than it does. */
static int add_file(struct draft *draft, int fd)
{
    char chunk[1 << 16];
    for (off_t at = 0;;) {
        off_t data = lseek(fd, at, SEEK_DATA);
        if (data < 0 && errno == ENXIO)
            data = lseek(fd, 0, SEEK_END);
        if (data > at && (ftruncate(draft->fd, data) || lseek(draft->fd, data, SEEK_SET) < 0))
            draft->failure = errno;
        ssize_t got = read(fd, chunk, sizeof chunk);
        if (got <= 0)
            return (int)got;
        draft_add(draft, chunk, got);
        at = (data > at ? data : at) + got;
    }
}

static int copy(const char *from, const char *to, bool durably, struct error *err)
{
    SCOPED_CLOSE int fd = open(from, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_errno(err, "cannot open '%s'", from);
    SCOPED_DRAFT struct draft draft = {0};
    if (draft_open(&draft, to, access(from, X_OK) ? 0666 : 0777, err))
        return -1;
    if (add_file(&draft, fd))
        return error_errno(err, "cannot read '%s'", from);
    return draft_commit(&draft, durably, err);
}

int file_copy(const char *from, const char *to, struct error *err)
{
    return copy(from, to, false, err);
}

int file_copy_durably(const char *from, const char *to, struct error *err)
{
    return copy(from, to, true, err);
}

int file_lock_for(const char *path, struct error *err)
{
    SCOPED_FREE char *parent = path_parent(path);
    SCOPED_FREE char *lock = xasprintf("%s.lock", path);
    if (folder_make(parent, err))
        return -1;
    int fd = open(lock, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0)
        return error_errno(err, "cannot open '%s'", lock);
    /* Where the file system has no locks, the work is merely done twice. */
    flock(fd, LOCK_EX);
    return fd;
}

bool folder_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

int folder_make(const char *path, struct error *err)
{
    if (folder_exists(path))
        return 0;
    SCOPED_FREE char *parent = path_parent(path);
    if (!text_equal(parent, path) && folder_make(parent, err))
        return -1;
    if (mkdir(path, 0777) && !(errno == EEXIST && folder_exists(path)))
        return error_errno(err, "cannot make the folder '%s'", path);
    return 0;
}

int folder_make_private(const char *path, struct error *err)
{
    if (!folder_exists(path) && mkdir(path, 0770) && !folder_exists(path))
        return error_errno(err, "cannot make the folder '%s'", path);
    return 0;
}

mode_t files_shut_others_out(void)
{
    mode_t usual = umask(077);
    umask(usual | 007);
    return usual;
}

static bool is_dots(const char *name)
{
    return text_equal(name, ".") || text_equal(name, "..");
}

int folder_list(const char *path, struct list *names, struct error *err)
{
    DIR *folder = opendir(path);
    if (!folder)
        return error_errno(err, "cannot open the folder '%s'", path);
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!is_dots(entry->d_name))
            list_add(names, entry->d_name);
    closedir(folder);
    list_sort(names);
    return 0;
}

void folder_match(const char *path, const char *pattern, struct list *paths)
{
    SCOPED_LIST struct list names = {0};
    struct error ignored;
    folder_list(path, &names, &ignored);
    for (size_t i = 0; i < names.count; i++)
        if (fnmatch(pattern, names.items[i], FNM_PERIOD) == 0)
            list_addf(paths, "%s/%s", path, names.items[i]);
}

static int walk(const char *root, const char *below, struct list *files, struct error *err)
{
    SCOPED_FREE char *folder = path_join(root, below);
    SCOPED_LIST struct list names = {0};
    if (folder_list(folder, &names, err))
        return -1;
    for (size_t i = 0; i < names.count; i++) {
        SCOPED_FREE char *relative = path_join(below, names.items[i]);
        SCOPED_FREE char *path = path_join(root, relative);
        struct stat status;
        if (lstat(path, &status))
            return error_errno(err, "cannot look at '%s'", path);
        if (S_ISREG(status.st_mode))
            list_add(files, relative);
        else if (S_ISDIR(status.st_mode) && walk(root, relative, files, err))
            return -1;
    }
    return 0;
}

int folder_walk(const char *path, struct list *files, struct error *err)
{
    return walk(path, "", files, err);
}

int folder_copy(const char *from, const char *to, struct error *err)
{
    SCOPED_LIST struct list files = {0};
    if (folder_walk(from, &files, err) || folder_make(to, err))
        return -1;
    for (size_t i = 0; i < files.count; i++) {
        SCOPED_FREE char *source = path_join(from, files.items[i]);
        SCOPED_FREE char *target = path_join(to, files.items[i]);
        if (file_copy(source, target, err))
            return -1;
    }
    return 0;
}

/* A student's program can nest folders past PATH_MAX and past the limit on descriptors. So this
 * works by descriptor, and moves what lies too deep up to `top`. Returns whether it moved any. */
static bool remove_at(int parent, const char *name, int top, int depth)
{
    enum { DEEPEST = 64 };
    static unsigned moves;
    if (unlinkat(parent, name, 0) == 0 || errno != EISDIR || fchmodat(parent, name, 0700, 0))
        return false;
    if (depth == DEEPEST) {
        SCOPED_FREE char *new_name = xasprintf(".deep-%d-%u", getpid(), moves++);
        return renameat(parent, name, top, new_name) == 0;
    }
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);
    bool moved = false;
    if (folder) {
        for (const struct dirent *entry; (entry = readdir(folder));)
            if (!is_dots(entry->d_name))
                moved |= remove_at(fd, entry->d_name, depth ? top : fd, depth + 1);
        closedir(folder);
    }
    unlinkat(parent, name, AT_REMOVEDIR);
    return moved;
}

void folder_remove(const char *path)
{
    while (remove_at(AT_FDCWD, path, -1, 0)) {
    }
}
