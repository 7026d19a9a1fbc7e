/* The first half of a scan: finds the files, in folders and in platforms' downloads. */
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/scratch.h"
#include "base/text.h"
#include "compile/source.h"
#include "intake/fetch.h"
#include "intake/scan.h"
#include "intake/unpack.h"

enum { NOT_A_DOWNLOAD = 1 };

/* A file or folder, and where it was found. */
struct find {
    const char *download; /* the zip or the folder that it came in; "" for the drop folder */
    const char *member;   /* its path in there; a folder's ends with a slash */
    const char *path;     /* NULL if it has been copied already */
    struct digest digest;
    int64_t dropped_ns;
    const char *commit, *trouble; /* either may be NULL */
};

const char *scan_text(struct scan *scan, const char *text)
{
    return arena_take(&scan->out->arena, name_printable(text ? text : ""));
}

void scan_note(struct scan *scan, const char *kind, const char *subject, const char *detail)
{
    struct scan_result *out = scan->out;
    *ARENA_ADD(&out->arena, out->notes, out->note_count) =
        (struct note){kind, scan_text(scan, subject), scan_text(scan, detail)};
}

bool scan_passes_over(const struct course *course, const char *name)
{
    if (*name == '.' || source_is_clutter(name) || text_equal(name, "examples") ||
        text_equal(name, "README.md"))
        return true;
    SCOPED_FREE char *own = xasprintf("%s/cases/%s", course->root, name);
    SCOPED_FREE char *shipped = xasprintf("%s/cases/%s", course->share, name);
    return folder_exists(own) || folder_exists(shipped);
}

static int64_t own_date_ns(const char *path)
{
    struct stat status = {0};
    /* A link that leads nowhere must still take its place among the student's attempts. */
    if (stat(path, &status))
        lstat(path, &status);
    return status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec;
}

/* A folder's is that of the newest thing in it. */
static int64_t date_ns(const char *path)
{
    int64_t newest = own_date_ns(path);
    SCOPED_LIST struct list entries = {0};
    struct error ignored; /* copying the folder will meet the cause again */
    if (folder_exists(path))
        source_list(path, &entries, &ignored);
    for (size_t i = 0; i < entries.count; i++) {
        SCOPED_FREE char *entry = path_join(path, entries.items[i]);
        int64_t date = own_date_ns(entry);
        newest = date > newest ? date : newest;
    }
    return newest;
}

static enum file_kind kind_of(const struct label *label)
{
    const char *name = label->file_name;
    if (label->aside)
        return FILE_ASIDE;
    if (text_ends(name, "/") || name_is_archive(name))
        return FILE_WHOLE;
    return name_is_source(name) ? FILE_SOURCE : name_is_document(name) ? FILE_DOCUMENT : FILE_OTHER;
}

static void add_file(struct scan *scan, const struct find *find, const char *origin,
                     const struct label *label)
{
    struct arena *arena = &scan->out->arena;
    *ARENA_ADD(arena, scan->files, scan->file_count) = (struct found_file){
        .group = *label->platform ? arena_printf(arena, "%s//%s/%s/%s", find->download,
                                                 label->platform, label->sender, label->time)
                                  : arena_text(arena, origin),
        .kind = kind_of(label),
        .time = scan_text(scan, label->time),
        .upload.name = {scan_text(scan, label->file_name), scan_text(scan, origin), label->platform,
                        scan_text(scan, label->sender), scan_text(scan, label->name)},
        .upload.sha256 = arena_text(arena, find->trouble ? "" : find->digest.hex),
        .upload.trouble = scan_text(scan, find->trouble),
        .upload.commit = scan_text(scan, find->commit),
        .upload.serial = label->serial,
        .upload.dropped_ns = find->dropped_ns,
        .upload.marked_late = label->late,
    };
}

static int take(struct scan *scan, struct find *find)
{
    SCOPED_FREE char *origin = path_join(find->download, find->member);
    SCOPED_LABEL struct label label = {0};
    bool named = scan_read_label(scan, find->member, &label);
    bool is_code = named && (kind_of(&label) == FILE_WHOLE || name_is_source(find->member));
    if (!named || !(is_code || *label.platform || scan_is_one_students(scan, label.file_name))) {
        scan_note(scan, find->trouble ? NOTE_UNREAD : "skipped", origin,
                  find->trouble ? find->trouble
                                : "its name does not say whose it is; call it ID-NAME");
        return 0;
    }
    int status =
        find->path ? uploads_add_if_new(&scan->uploads, find->path, &find->digest, scan->err) : 0;
    if (status < 0)
        return -1;
    if (status == UPLOAD_UNREADABLE)
        find->trouble = scan->err->text;
    if (find->trouble)
        scan_note(scan, "skipped", origin, find->trouble);
    add_file(scan, find, origin, &label);
    return 0;
}

static bool is_moodle_folder(const char *name)
{
    SCOPED_LABEL struct label label = {0};
    return label_read_platform(name, &label) && text_equal(label.platform, "moodle");
}

/* Adds what the entry of `root` stands for: itself, or the files in one of Moodle's folders. */
static void add_members(const char *root, const char *name, struct list *members)
{
    SCOPED_FREE char *path = path_join(root, name);
    SCOPED_LIST struct list files = {0};
    struct error ignored; /* copying the folder as a whole will meet the cause again */
    if (!folder_exists(path))
        list_add(members, name);
    else if (!is_moodle_folder(name) || folder_walk(path, &files, &ignored) || !files.count)
        list_addf(members, "%s/", name);
    else
        for (size_t i = 0; i < files.count; i++)
            if (!source_is_clutter(files.items[i]))
                list_addf(members, "%s/%s", name, files.items[i]);
}

/* Adds the members of an unpacked download, less a folder that wraps them all. */
static int list_download(struct scan *scan, char **root, struct list *members)
{
    SCOPED_LIST struct list names = {0};
    if (folder_list(*root, &names, scan->err))
        return -1;
    SCOPED_FREE char *sole = path_join(*root, names.count == 1 ? names.items[0] : "");
    if (names.count == 1 && folder_exists(sole) && !scan_is_one_students(scan, names.items[0])) {
        free(*root);
        *root = xstrdup(sole);
        return list_download(scan, root, members);
    }
    for (size_t i = 0; i < names.count; i++)
        if (*names.items[i] != '.')
            add_members(*root, names.items[i], members);
    return 0;
}

/* `report` is "PATH<tab>CAUSE". */
static int take_damaged(struct scan *scan, const char *download, const char *report)
{
    size_t length = strcspn(report, "\t");
    SCOPED_FREE char *member = xasprintf("%.*s", (int)length, report);
    struct find find = {path_name(download), member, .trouble = report + length};
    return take(scan, &find);
}

/* Copies all that the download holds. Only a sound one is remembered for the next scan. */
static int copy_download(struct scan *scan, const char *path, bool only_platform,
                         const char *signature)
{
    const struct intake *intake = scan->intake;
    SCOPED_SCRATCH struct scratch scratch = {0};
    SCOPED_UNPACKED struct unpacked unpacked = {0};
    if (scratch_make(&scratch, scan->err) ||
        unpack_download(intake->course, intake->jail, &intake->assignment->limits, path,
                        only_platform, scratch.path, &unpacked, scan->err))
        return -1;
    SCOPED_FREE char *root = xstrdup(scratch.path);
    SCOPED_LIST struct list members = {0};
    if (list_download(scan, &root, &members))
        return -1;
    if (unpacked.rejection && !members.count) {
        (void)error_set(scan->err, "cannot read '%s': %s", path, unpacked.rejection);
        return NOT_A_DOWNLOAD;
    }
    if (unpacked.rejection)
        scan_note(scan, NOTE_UNREAD, path_name(path), unpacked.rejection);
    for (size_t i = 0; i < unpacked.damaged.count; i++)
        if (take_damaged(scan, path, unpacked.damaged.items[i]))
            return -1;
    for (size_t i = 0; i < members.count; i++) {
        SCOPED_FREE char *member = path_join(root, members.items[i]);
        struct digest digest;
        if (uploads_add(&scan->uploads, member, &digest, scan->err))
            return -1;
        uploads_remember(&scan->uploads, signature, members.items[i], digest.hex);
    }
    if (!unpacked.rejection && !unpacked.damaged.count)
        uploads_remember(&scan->uploads, signature, "/", "");
    return 0;
}

static bool is_copied(struct scan *scan, const char *signature)
{
    SCOPED_QUERY struct query *rows =
        store_query(scan->store, "known_members", BIND("signature", signature));
    while (query_next(rows))
        if (!uploads_has(&scan->uploads, query_text(rows, "sha256")))
            return false;
    struct digest none;
    return uploads_recall(&scan->uploads, signature, "/", &none);
}

static int collect_download(struct scan *scan, const char *path, bool only_platform)
{
    struct digest signature, as_upload;
    if (uploads_signature(&scan->uploads, path, &signature, scan->err))
        return NOT_A_DOWNLOAD;
    if (only_platform && uploads_recall(&scan->uploads, signature.hex, "", &as_upload))
        return NOT_A_DOWNLOAD;
    int status = is_copied(scan, signature.hex)
                     ? 0
                     : copy_download(scan, path, only_platform, signature.hex);
    struct find find = {.download = path_name(path), .dropped_ns = date_ns(path)};
    SCOPED_QUERY struct query *rows =
        store_query(scan->store, "known_members", BIND("signature", signature.hex));
    while (status == 0 && query_next(rows)) {
        find.member = query_text(rows, "member");
        strncpy(find.digest.hex, query_text(rows, "sha256"), sizeof find.digest.hex - 1);
        status = take(scan, &find);
    }
    return status;
}

static bool is_unzipped_download(const char *path)
{
    SCOPED_LIST struct list paths = {0};
    folder_match(path, "*", &paths);
    size_t labelled = 0;
    for (size_t i = 0; i < paths.count; i++) {
        SCOPED_LABEL struct label label = {0};
        labelled += label_read_platform(path_name(paths.items[i]), &label);
    }
    return labelled && labelled * 2 >= paths.count;
}

static int collect_folder(struct scan *scan, const char *folder, const char *download);

static int collect_entry(struct scan *scan, const char *folder, const char *download,
                         const char *name)
{
    SCOPED_FREE char *path = path_join(folder, name), *commit = fetch_commit_of(folder, name);
    if (!commit && !scan_is_one_students(scan, name)) {
        SCOPED_FREE char *inner = path_join(download, name);
        if (is_unzipped_download(path))
            return collect_folder(scan, path, inner);
        bool is_zip = strlen(name) > 4 && strcasecmp(name + strlen(name) - 4, ".zip") == 0;
        int status = is_zip ? collect_download(scan, path, true) : NOT_A_DOWNLOAD;
        if (status != NOT_A_DOWNLOAD)
            return status;
    }
    SCOPED_LIST struct list members = {0};
    add_members(folder, name, &members);
    for (size_t i = 0; i < members.count; i++) {
        SCOPED_FREE char *member = path_join(folder, members.items[i]);
        struct find find = {download, members.items[i], member, .dropped_ns = date_ns(member),
                            .commit = commit};
        if (take(scan, &find))
            return -1;
    }
    return 0;
}

static int collect_folder(struct scan *scan, const char *folder, const char *download)
{
    SCOPED_LIST struct list names = {0};
    if (folder_list(folder, &names, scan->err))
        return -1;
    for (size_t i = 0; i < names.count; i++)
        if (!scan_passes_over(scan->intake->course, names.items[i]) &&
            collect_entry(scan, folder, download, names.items[i]))
            return -1;
    return 0;
}

int scan_collect(struct scan *scan, const char *submissions)
{
    if (folder_exists(submissions))
        return collect_folder(scan, submissions, "");
    int status = collect_download(scan, submissions, true);
    if (status != NOT_A_DOWNLOAD)
        return status;
    SCOPED_FREE char *folder = path_parent(submissions);
    if (file_exists(submissions) && scan_is_one_students(scan, path_name(submissions)))
        return collect_entry(scan, folder, "", path_name(submissions));
    return collect_download(scan, submissions, false) ? -1 : 0;
}
