#include "intake/uploads.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/draft.h"
#include "base/files.h"
#include "base/text.h"
#include "compile/source.h"

/* A copy in the making. */
struct sink {
    int fd;
    crypto_hash_sha256_state hash;
    int64_t room;
    struct archive *tar; /* if there is one, data goes through it */
    bool failed;
    struct error *err;
};

/* What goes into a copy: the one file paths[0], or a tar of the paths under the names. */
struct contents {
    struct list paths, names;
    bool is_tar;
};

static void contents_free(struct contents *contents)
{
    list_free(&contents->paths);
    list_free(&contents->names);
}

char *intake_upload_path(const struct results *results, const char *sha256)
{
    return xasprintf("%s/uploads/%s", results->path, sha256);
}

struct uploads uploads_of(const struct intake *intake)
{
    return (struct uploads){intake->results, intake->assignment->limits.archive_mib << 20};
}

static void finish_digest(crypto_hash_sha256_state *hash, struct digest *digest)
{
    unsigned char bytes[crypto_hash_sha256_BYTES];
    crypto_hash_sha256_final(hash, bytes);
    sodium_bin2hex(digest->hex, sizeof digest->hex, bytes, sizeof bytes);
}

static la_ssize_t sink_write(struct archive *tar, void *context, const void *bytes, size_t count)
{
    (void)tar;
    struct sink *sink = context;
    int64_t left = (int64_t)count < sink->room ? (int64_t)count : sink->room;
    crypto_hash_sha256_update(&sink->hash, bytes, left);
    sink->room -= left;
    for (ssize_t written = 0; left && !sink->failed; left -= written) {
        bytes = (const char *)bytes + written;
        if ((written = write(sink->fd, bytes, left)) < 0)
            sink->failed = error_errno(sink->err, "cannot keep a copy of an upload");
    }
    return (la_ssize_t)count;
}

static int pour_file(struct sink *sink, const char *path)
{
    SCOPED_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    char chunk[1 << 16];
    ssize_t got = 0;
    while (fd >= 0 && sink->room && !sink->failed && (got = read(fd, chunk, sizeof chunk)) > 0) {
        if (sink->tar)
            archive_write_data(sink->tar, chunk, got);
        else
            sink_write(NULL, sink, chunk, got);
    }
    return fd < 0 || got < 0 ? error_errno(sink->err, "cannot read '%s'", path) : 0;
}

/* A link stays a link: where it may lead is for the unpacker to say. */
static int pour_entry(struct sink *sink, const char *path, const char *name)
{
    struct stat status;
    char target[PATH_MAX] = "";
    if (lstat(path, &status) ||
        (S_ISLNK(status.st_mode) && readlink(path, target, sizeof target - 1) < 0))
        return error_errno(sink->err, "cannot look at '%s'", path);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_copy_pathname(entry, name);
    archive_entry_set_mode(entry,
                           (status.st_mode & S_IFMT) | (status.st_mode & 0100 ? 0755 : 0644));
    /* libarchive would pad a file that is cut off to whatever size it was promised. */
    if (S_ISREG(status.st_mode))
        archive_entry_set_size(entry, status.st_size < sink->room ? status.st_size : sink->room);
    if (*target)
        archive_entry_copy_symlink(entry, target);
    int written = archive_write_header(sink->tar, entry);
    archive_entry_free(entry);
    if (written < ARCHIVE_WARN)
        return error_set(sink->err, "cannot pack '%s': %s", path, archive_error_string(sink->tar));
    return S_ISREG(status.st_mode) ? pour_file(sink, path) : 0;
}

static int pour(struct sink *sink, const struct contents *contents)
{
    if (!contents->is_tar)
        return pour_file(sink, contents->paths.items[0]);
    sink->tar = archive_write_new();
    archive_write_set_format_gnutar(sink->tar);
    archive_write_set_bytes_per_block(sink->tar, 0); /* unbuffered, so that `room` is exact */
    archive_write_open(sink->tar, sink, NULL, sink_write, NULL);
    int status = 0;
    for (size_t i = 0; i < contents->paths.count && sink->room && !status; i++)
        status = pour_entry(sink, contents->paths.items[i], contents->names.items[i]);
    archive_write_free(sink->tar);
    return status;
}

static int keep(const struct uploads *uploads, const struct contents *contents,
                struct digest *digest, struct error *err)
{
    SCOPED_FREE char *name = draft_name();
    SCOPED_FREE char *partial = intake_upload_path(uploads->results, name);
    SCOPED_FREE char *folder = path_parent(partial);
    if (folder_make_private(folder, err))
        return -1;
    struct sink sink = {.room = uploads->most_bytes + 1, .err = err};
    sink.fd = open(partial, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0660);
    if (sink.fd < 0)
        return error_errno(err, "cannot write in '%s'", folder);
    crypto_hash_sha256_init(&sink.hash);
    int status = pour(&sink, contents) ? UPLOAD_UNREADABLE : 0;
    finish_digest(&sink.hash, digest);
    SCOPED_FREE char *path = intake_upload_path(uploads->results, digest->hex);
    /* The database is about to name this file, so a power cut must not empty it. */
    if (fsync(sink.fd) | close(sink.fd) || (!status && !sink.failed && rename(partial, path)))
        status = error_errno(err, "cannot write '%s'", path);
    else if (file_sync(folder, err))
        status = -1;
    unlink(partial);
    return sink.failed ? -1 : status;
}

static int list_folder(const char *folder, struct contents *contents, struct error *err)
{
    int status = source_list(folder, &contents->names, err);
    for (size_t i = 0; i < contents->names.count; i++)
        list_addf(&contents->paths, "%s/%s", folder, contents->names.items[i]);
    return status;
}

static int list_contents(const char *path, struct contents *contents, struct error *err)
{
    struct stat status;
    if (stat(path, &status))
        return error_errno(err, "cannot open '%s'", path);
    contents->is_tar = S_ISDIR(status.st_mode);
    if (contents->is_tar)
        return list_folder(path, contents, err);
    list_add(&contents->paths, path);
    return S_ISREG(status.st_mode) ? 0 : error_set(err, "'%s' is neither file nor folder", path);
}

int uploads_add(const struct uploads *uploads, const char *path, struct digest *digest,
                struct error *err)
{
    SCOPED(contents_free) struct contents contents = {0};
    if (list_contents(path, &contents, err))
        return UPLOAD_UNREADABLE;
    return keep(uploads, &contents, digest, err);
}

/* The time of the last change of status is in it, since nobody can set that back. */
static void sign(const struct uploads *uploads, const struct contents *contents,
                 const char *purpose, struct digest *signature)
{
    SCOPED_BUFFER struct buffer facts = {0};
    buffer_printf(&facts, "%s%" PRId64 " %d", purpose, uploads->most_bytes, contents->is_tar);
    for (size_t i = 0; i < contents->paths.count; i++) {
        struct stat status = {0};
        (contents->is_tar ? lstat : stat)(contents->paths.items[i], &status);
        buffer_printf(&facts, "\n%s//%s//%ju %jd %jd.%ld", contents->paths.items[i],
                      contents->is_tar ? contents->names.items[i] : "", (uintmax_t)status.st_ino,
                      (intmax_t)status.st_size, (intmax_t)status.st_ctim.tv_sec,
                      status.st_ctim.tv_nsec);
    }
    crypto_hash_sha256_state hash;
    crypto_hash_sha256_init(&hash);
    crypto_hash_sha256_update(&hash, (const unsigned char *)facts.data, facts.length);
    finish_digest(&hash, signature);
}

int uploads_signature(const struct uploads *uploads, const char *path, const char *purpose,
                      struct digest *signature, struct error *err)
{
    SCOPED(contents_free) struct contents contents = {0};
    if (list_contents(path, &contents, err))
        return UPLOAD_UNREADABLE;
    sign(uploads, &contents, purpose, signature);
    return 0;
}

void uploads_remember(const struct uploads *uploads, const char *signature, const char *member,
                      const char *sha256)
{
    store_exec(uploads->results->store, "remember_file", BIND("signature", signature),
               BIND("member", member), BIND("sha256", sha256));
}

bool uploads_recall(const struct uploads *uploads, const char *signature, const char *member,
                    struct digest *digest)
{
    SCOPED_QUERY struct query *row =
        store_query(uploads->results->store, "known_file", BIND("signature", signature),
                    BIND("member", member));
    bool known = query_next(row);
    if (known)
        snprintf(digest->hex, sizeof digest->hex, "%s", query_text(row, "sha256"));
    return known;
}

static bool hash_piece(void *hash, const char *bytes, size_t count)
{
    return crypto_hash_sha256_update(hash, (const unsigned char *)bytes, count) == 0;
}

bool uploads_is_whole(const struct uploads *uploads, const char *sha256)
{
    SCOPED_FREE char *path = intake_upload_path(uploads->results, sha256);
    crypto_hash_sha256_state hash;
    struct digest found;
    struct error ignored;
    crypto_hash_sha256_init(&hash);
    if (file_stream(path, hash_piece, &hash, &ignored))
        return false;
    finish_digest(&hash, &found);
    return text_equal(found.hex, sha256);
}

void uploads_trust(const struct uploads *uploads, const char *sha256)
{
    SCOPED_FREE char *path = intake_upload_path(uploads->results, sha256);
    struct digest signature;
    struct error ignored;
    if (uploads_signature(uploads, path, "", &signature, &ignored) == 0)
        uploads_remember(uploads, signature.hex, ".", sha256);
}

bool uploads_has(const struct uploads *uploads, const char *sha256)
{
    SCOPED_FREE char *path = intake_upload_path(uploads->results, sha256);
    struct digest signature, known;
    struct error ignored;
    if (uploads_signature(uploads, path, "", &signature, &ignored))
        return false;
    if (uploads_recall(uploads, signature.hex, ".", &known))
        return true;
    bool is_whole = uploads_is_whole(uploads, sha256);
    if (is_whole)
        uploads_remember(uploads, signature.hex, ".", sha256);
    return is_whole;
}

static int keep_if_new(const struct uploads *uploads, const struct contents *contents,
                       struct digest *digest, struct error *err)
{
    struct digest signature;
    sign(uploads, contents, "", &signature);
    if (uploads_recall(uploads, signature.hex, "", digest) && uploads_has(uploads, digest->hex))
        return 0;
    int status = keep(uploads, contents, digest, err);
    if (status)
        return status;
    uploads_remember(uploads, signature.hex, "", digest->hex);
    uploads_trust(uploads, digest->hex);
    return 0;
}

int uploads_add_if_new(const struct uploads *uploads, const char *path, struct digest *digest,
                       struct error *err)
{
    SCOPED(contents_free) struct contents contents = {0};
    if (list_contents(path, &contents, err))
        return UPLOAD_UNREADABLE;
    return keep_if_new(uploads, &contents, digest, err);
}

int uploads_bundle(const struct uploads *uploads, const struct list *names,
                   const struct list *digests, struct digest *digest, struct error *err)
{
    SCOPED(contents_free) struct contents contents = {.is_tar = true};
    list_extend(&contents.names, names);
    for (size_t i = 0; i < digests->count; i++) {
        SCOPED_FREE char *path = intake_upload_path(uploads->results, digests->items[i]);
        list_add(&contents.paths, path);
    }
    return keep_if_new(uploads, &contents, digest, err);
}
