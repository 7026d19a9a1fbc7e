#include "intake/extract.h"

#include <archive_entry.h>
#include <fcntl.h>
#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "compile/source.h"
#include "intake/names.h"
#include "intake/tree.h"

/* Clutter is not written, but passing over it takes time too: so many times the limits. */
enum { CLUTTER_BYTES_FACTOR = 4, CLUTTER_FILES_FACTOR = 25 };
enum { BLOCK_BYTES = 1 << 16, SNIFFED_BYTES = 1 << 16 };
static const int64_t MAX_DOWNLOAD_BYTES = INT64_C(64) << 30;

struct run {
    const struct extraction *asked;
    struct tree tree;
    int64_t entries, passed_bytes;
    bool is_tar_gz;
    char *last_path;
};

static void reader_release(struct archive **archive)
{
    archive_read_free(*archive);
}

/* Named one by one: libarchive's full set takes some plain text for an archive. */
static struct archive *reader_new(void)
{
    struct archive *archive = archive_read_new();
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_compress(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_zip(archive);
    archive_read_support_format_7zip(archive);
    archive_read_support_format_rar(archive);
    archive_read_support_format_rar5(archive);
    archive_read_support_format_empty(archive);
    archive_read_support_format_raw(archive);
    return archive;
}

static int format_of(struct archive *archive)
{
    return archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK;
}

/* What a file is that is neither an archive nor source code; NULL if it may well be source code. */
static const char *describe_stranger(const char *path, bool named_as_source)
{
    char head[SNIFFED_BYTES + 1] = "";
    SCOPED_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = read(fd, head, SNIFFED_BYTES);
    if (length <= 0)
        return "empty";
    if (text_starts(head, "%PDF"))
        return "a PDF, not an archive";
    if (head[strspn(head, " \r\n")] == '<')
        return "a web page, not an archive";
    bool is_code = strlen(head) == (size_t)length && strstr(head, "#include");
    return named_as_source || is_code ? NULL : "neither an archive nor a .cu file";
}

static int take_bare_file(struct run *run, struct archive *archive, const char *base)
{
    const char *name = path_name(run->asked->file_name);
    SCOPED_FREE char *safe = name_safe_id(name);
    bool keeps_name = text_ends(name, ".cu") && text_equal(safe, name);
    SCOPED_FREE char *path = tree_path(base, keeps_name ? name : "submission.cu", NULL);
    if (tree_add_file(&run->tree, path, false, archive))
        return -1;
    const char *what = describe_stranger(path, name_is_source(name) || name_is_c(name));
    return what ? error_set(&run->tree.why, "the file is %s", what) : 0;
}

/* Refuses by what the entry claims, before the time is spent. Writing counts the true size. */
static int check_size(struct run *run, struct archive_entry *entry, bool is_clutter)
{
    struct tree *tree = &run->tree;
    int64_t size = archive_entry_size(entry) > 0 && !tree->cut_at ? archive_entry_size(entry) : 0;
    int64_t room = is_clutter ? tree->most_bytes * CLUTTER_BYTES_FACTOR - run->passed_bytes
                              : tree->most_bytes - tree->bytes;
    if (size > room)
        return error_set(&tree->why, "it unpacks to more than %" PRId64 " MiB",
                         tree->most_bytes >> 20);
    run->passed_bytes += is_clutter ? size : 0;
    if (++run->entries > tree->most_files * CLUTTER_FILES_FACTOR)
        return error_set(&tree->why, "it holds more than %" PRId64 " files", tree->most_files);
    return 0;
}

static int take_entry(struct run *run, struct archive *archive, struct archive_entry *entry,
                      const char *base, const char *path)
{
    struct tree *tree = &run->tree;
    if (archive_entry_hardlink(entry))
        return tree_add_link(tree, path, base, archive_entry_hardlink(entry));
    if (archive_entry_symlink(entry)) {
        SCOPED_FREE char *parent = path_parent(path);
        return tree_add_link(tree, path, parent, archive_entry_symlink(entry));
    }
    if (archive_entry_filetype(entry) == AE_IFDIR)
        return tree_add_folder(tree, path);
    if (archive_entry_filetype(entry) != AE_IFREG)
        return 0;
    if (archive_entry_is_encrypted(entry))
        return error_set(&tree->why, "the archive is protected by a password");
    return tree_add_file(tree, path, archive_entry_perm(entry) & 0111, archive);
}

/* Names stay the bytes that they are, so that an #include in the same encoding finds its file. */
static char *entry_path(struct archive *archive, struct archive_entry *entry, const char *base)
{
    const char *given = archive_entry_pathname(entry);
    SCOPED_FREE char *name = xstrdup(given ? given : "unreadable name");
    bool is_windows = format_of(archive) == ARCHIVE_FORMAT_ZIP && !strchr(name, '/');
    bool is_utf8 = text_is_utf8(name, strlen(name));
    for (char *c = name; is_windows && *c; c++)
        if (*c == '\\')
            *c = '/';
        else if (!is_utf8 && (unsigned char)*c > 0x80 && c[1])
            c++; /* in GBK and Big5, a character's second byte may be that of a backslash */
    return tree_path(base, name, NULL);
}

/* The file is left in place, so that it still tells whose work it was a part of. */
static void report_damage(const char *path, const struct error *cause)
{
    SCOPED_FREE char *why = name_printable(cause->text);
    printf(EXTRACT_DAMAGED "%s\t%s\n", path, why);
}

static int take_or_pass(struct run *run, struct archive *archive, struct archive_entry *entry,
                        const char *base)
{
    enum extract_mode mode = run->asked->mode;
    SCOPED_FREE char *path = entry_path(archive, entry, base);
    bool is_clutter = !*path || source_is_clutter(path);
    if (check_size(run, entry, is_clutter))
        return -1;
    if (is_clutter)
        return 0;
    free(run->last_path);
    run->last_path = xstrdup(path);
    if (take_entry(run, archive, entry, base, path) == 0)
        return 0;
    if (mode == EXTRACT_UPLOAD || run->tree.machine_failed ||
        run->tree.bytes > run->tree.most_bytes || run->tree.files > run->tree.most_files)
        return -1;
    report_damage(path, &run->tree.why);
    return 0;
}

static int read_archive(struct run *run, int fd, const char *base)
{
    SCOPED(reader_release) struct archive *archive = reader_new();
    if (archive_read_open_fd(archive, fd, BLOCK_BYTES) < ARCHIVE_WARN)
        return tree_refuse_damage(&run->tree, archive);
    struct archive_entry *entry;
    for (int status; (status = archive_read_next_header(archive, &entry)) != ARCHIVE_EOF;) {
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return tree_refuse_damage(&run->tree, archive);
        if (format_of(archive) != ARCHIVE_FORMAT_RAW) {
            if (take_or_pass(run, archive, entry, base))
                return -1;
        } else if (run->asked->mode != EXTRACT_UPLOAD) {
            return error_set(&run->tree.why, "it is not an archive");
        } else if (take_bare_file(run, archive, base)) {
            return -1;
        }
    }
    run->is_tar_gz = format_of(archive) == ARCHIVE_FORMAT_TAR &&
                     archive_filter_code(archive, 0) == ARCHIVE_FILTER_GZIP;
    return run->tree.files ? tree_resolve_links(&run->tree)
                           : error_set(&run->tree.why, "it is empty");
}

/* With no source file in sight, it is in an inner archive or was a link to the student's disk. */
static int look_further(struct run *run)
{
    struct tree *tree = &run->tree;
    SCOPED_LIST struct list files = {0}, archives = {0};
    if (folder_walk(".", &files, &tree->why)) {
        tree->machine_failed = true;
        return -1;
    }
    for (size_t i = 0; i < files.count; i++) {
        if (name_is_source(files.items[i]))
            return 0;
        if (name_is_archive(files.items[i]))
            list_add(&archives, files.items[i]);
    }
    for (size_t i = 0; i < tree->links.count; i++)
        if (name_is_source(tree->links.items[i]))
            return error_set(&tree->why, "'%s' is only a link to a file that is not in the archive",
                             tree->links.items[i]);
    if (archives.count != 1)
        return 0;
    SCOPED_CLOSE int fd = open(archives.items[0], O_RDONLY | O_CLOEXEC);
    SCOPED_FREE char *base = path_parent(archives.items[0]);
    unlink(archives.items[0]);
    if (read_archive(run, fd, base))
        return error_set(&tree->why, "inside it is '%s': %s", archives.items[0], tree->why.text);
    run->is_tar_gz = false;
    return 0;
}

int extract_run(const struct extraction *extraction, struct error *err)
{
    /* Without this libarchive cannot hand over a name that an archive marks as Unicode. */
    setlocale(LC_CTYPE, "C.UTF-8");
    bool is_upload = extraction->mode == EXTRACT_UPLOAD;
    struct run run = {
        .asked = extraction,
        .tree.most_bytes = is_upload ? extraction->most_bytes : MAX_DOWNLOAD_BYTES,
        .tree.most_files = extraction->most_files,
        .tree.cut_at = is_upload ? 0 : extraction->most_bytes + 1,
        .tree.only_names = extraction->mode == EXTRACT_NAMES,
    };
    if (read_archive(&run, STDIN_FILENO, "") || (is_upload && look_further(&run))) {
        SCOPED_FREE char *why = name_printable(run.tree.why.text);
        if (!run.tree.machine_failed)
            printf(EXTRACT_REJECTED "%s\n", why);
        /* More of the same student's work may have been next. */
        if (!is_upload && run.last_path)
            report_damage(run.last_path, &run.tree.why);
    }
    free(run.last_path);
    if (run.is_tar_gz)
        puts(EXTRACT_TAR_GZ);
    for (size_t i = 0; i < run.tree.links.count; i++)
        printf(EXTRACT_LINK "%s\n", run.tree.links.items[i]);
    tree_free(&run.tree);
    return run.tree.machine_failed ? error_set(err, "%s", run.tree.why.text) : 0;
}
