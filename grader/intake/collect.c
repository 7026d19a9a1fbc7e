/* The first step of a scan: finds the files, and tells downloads from students' own work. */
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/text.h"
#include "compile/source.h"
#include "intake/fetch.h"
#include "intake/scan.h"

enum { MAX_DEPTH = 4 };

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

/* Adds the names that are not passed over, a folder's with a slash at its end. */
static int list_entries(const struct scan *scan, const char *folder, struct list *entries,
                        struct error *err)
{
    SCOPED_LIST struct list names = {0};
    int status = folder_list(folder, &names, err);
    for (size_t i = 0; i < names.count; i++) {
        SCOPED_FREE char *path = path_join(folder, names.items[i]);
        if (!scan_passes_over(scan->intake->course, names.items[i]))
            list_addf(entries, "%s%s", names.items[i], folder_exists(path) ? "/" : "");
    }
    return status;
}

static char *bare_name(const char *entry)
{
    return xasprintf("%.*s", (int)strcspn(entry, "/"), entry);
}

/* As the platforms call their downloads. Moodle's is COURSE-TITLE-NUMBER.zip. */
static bool is_named_as_download(const char *name)
{
    return strcasestr(name, "submissions") || strcasestr(name, "export") ||
           text_starts(name, "gradebook_") || fnmatch("*-*-[0-9]*", name, 0) == 0;
}

/* Whether the name is so surely one student's that what it holds cannot be other students' work. */
static bool is_one_students(const struct scan *scan, const struct naming *naming, const char *entry)
{
    SCOPED_LABEL struct label label = {0};
    SCOPED_FREE char *name = bare_name(entry);
    const char *rest;
    size_t length;
    if (naming_read(naming, entry, &label) || directory_at(scan->roster, name, &length))
        return true;
    return !is_named_as_download(name) &&
           (name_starts_with_ids(name) || directory_in_name(scan->roster, name, &rest));
}

static bool may_be_somebodys(const char *name)
{
    SCOPED_LABEL struct label label = {0};
    return label_read_plain(name, &label) && !is_named_as_download(name);
}

/* 2026-03-01 starts with a number, but with none that a student of this class could have. */
static bool has_odd_number(const struct scan *scan, const char *name)
{
    const char *rest;
    return !directory_could_list(scan->roster, name) &&
           !directory_in_name(scan->roster, name, &rest);
}

/* A folder whose own name may be a student's needs the more to show that it is not. */
static bool holds_uploads(const struct scan *scan, const char *folder, const char *name, int depth)
{
    SCOPED_LIST struct list entries = {0};
    SCOPED_ARENA struct arena arena = {0};
    struct error ignored; /* copying the folder as a whole will meet the cause again */
    if (depth > MAX_DEPTH || list_entries(scan, folder, &entries, &ignored))
        return false;
    struct naming naming = naming_recognise(&arena, scan->roster, name, &entries);
    bool is_in_doubt = may_be_somebodys(name);
    if (is_in_doubt && naming.slug_is_guessed)
        naming.slug = NULL;
    size_t labelled = 0, plain = 0, others = 0;
    bool has_listed = false;
    for (size_t i = 0; i < entries.count; i++) {
        const char *entry = entries.items[i];
        SCOPED_LABEL struct label label = {0};
        SCOPED_FREE char *inner = bare_name(entry), *path = path_join(folder, inner);
        size_t length;
        has_listed |= !name_is_document(entry) && directory_at(scan->roster, inner, &length);
        bool is_labelled = naming_read(&naming, entry, &label);
        if (!is_labelled && name_is_document(entry))
            continue;
        if (!is_labelled && is_one_students(scan, &naming, entry))
            plain++;
        else if (is_labelled || (text_ends(entry, "/") ? holds_uploads(scan, path, inner, depth + 1)
                                                       : !is_in_doubt && name_is_archive(entry) &&
                                                             is_named_as_download(entry)))
            labelled++;
        else
            others++;
    }
    bool is_borne_out = has_listed && has_odd_number(scan, name);
    return (labelled || plain > is_in_doubt || is_borne_out) && labelled + plain >= others;
}

bool scan_holds_uploads(const struct scan *scan, const char *folder, const char *name)
{
    return holds_uploads(scan, folder, name, scan->depth);
}

char *scan_unwrap(const struct scan *scan, const char *folder)
{
    SCOPED_LIST struct list entries = {0};
    SCOPED_ARENA struct arena arena = {0};
    struct error ignored;
    list_entries(scan, folder, &entries, &ignored);
    struct naming naming = naming_recognise(&arena, scan->roster, "", &entries);
    if (entries.count != 1 || !text_ends(entries.items[0], "/") ||
        is_one_students(scan, &naming, entries.items[0]))
        return xstrdup(folder);
    SCOPED_FREE char *name = bare_name(entries.items[0]), *inner = path_join(folder, name);
    return scan_unwrap(scan, inner);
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

static void add_finds(struct scan *scan, const char *folder, const char *name, struct find find,
                      struct finds *finds)
{
    struct arena *arena = &scan->out->arena;
    SCOPED_LIST struct list members = {0};
    add_members(folder, name, &members);
    for (size_t i = 0; i < members.count; i++) {
        find.member = arena_text(arena, members.items[i]);
        find.path = arena_take(arena, path_join(folder, find.member));
        find.dropped_ns = date_ns(find.path);
        *ARENA_ADD(arena, finds->items, finds->count) = find;
    }
}

static int collect_zip(struct scan *scan, const char *path, const char *download, bool known,
                       struct finds *finds)
{
    size_t first = finds->count;
    int status = scan_zip(scan, path, download, known, finds);
    for (int64_t date = own_date_ns(path); first < finds->count; first++)
        finds->items[first].dropped_ns = date;
    return status;
}

/* What browsers call a file until all of it has come. */
static bool is_unfinished(const char *name)
{
    return text_ends(name, ".crdownload") || text_ends(name, ".part") ||
           text_ends(name, ".partial") || text_ends(name, ".download");
}

/* Returns as scan_zip does. */
static int collect_download(struct scan *scan, const char *path, const char *download,
                            struct finds *finds)
{
    const char *name = path_name(path);
    SCOPED_LIST struct list names = {0};
    if (is_unfinished(name)) {
        (void)error_set(scan->err, "the browser has not finished downloading it");
        return ZIP_UNREADABLE;
    }
    if (folder_exists(path) && folder_list(path, &names, scan->err))
        return ZIP_UNREADABLE;
    if (folder_exists(path))
        return scan_holds_uploads(scan, path, name) ? scan_folder(scan, path, download, finds)
                                                    : ZIP_IS_NO_DOWNLOAD;
    bool is_opened = name_is_archive(name) && scan->depth <= MAX_DEPTH &&
                     (!may_be_somebodys(name) || fnmatch("*.zip", name, FNM_CASEFOLD) == 0);
    return is_opened ? collect_zip(scan, path, download, false, finds) : ZIP_IS_NO_DOWNLOAD;
}

static int collect_entry(struct scan *scan, const struct naming *naming, const char *folder,
                         const char *download, const char *entry, struct finds *finds)
{
    struct arena *arena = &scan->out->arena;
    SCOPED_FREE char *name = bare_name(entry), *commit = fetch_commit_of(folder, name);
    /* In a platform's download, an unfinished file is what the student handed in. */
    SCOPED_LABEL struct label label = {0};
    bool is_labelled = naming_read(naming, entry, &label);
    bool is_on_its_way = !is_labelled && is_unfinished(name);
    if (!commit && !is_labelled &&
        (is_on_its_way || has_odd_number(scan, name) || !is_one_students(scan, naming, entry))) {
        SCOPED_FREE char *path = path_join(folder, name);
        const char *inner = arena_take(arena, path_join(download, name));
        int status = collect_download(scan, path, inner, finds);
        if (status == ZIP_UNREADABLE && (!may_be_somebodys(name) || is_on_its_way)) {
            scan_note(scan, NOTE_UNREAD, inner, scan->err->text);
            return 0;
        }
        if (status <= ZIP_TAKEN)
            return status;
    }
    add_finds(scan, folder, name,
              (struct find){download, .commit = commit ? arena_text(arena, commit) : NULL}, finds);
    return 0;
}

int scan_folder(struct scan *scan, const char *folder, const char *download, struct finds *finds)
{
    SCOPED_LIST struct list entries = {0};
    SCOPED_ARENA struct arena arena = {0};
    int status = list_entries(scan, folder, &entries, scan->err);
    struct naming naming = naming_recognise(
        &arena, scan->roster, path_name(*download ? download : scan->out->place), &entries);
    scan->depth++;
    for (size_t i = 0; i < entries.count && !status; i++)
        status = collect_entry(scan, &naming, folder, download, entries.items[i], finds);
    scan->depth--;
    return status;
}

static int collect_file(struct scan *scan, const char *path, struct finds *finds)
{
    const char *name = arena_text(&scan->out->arena, path_name(path));
    SCOPED_FREE char *folder = path_parent(path), *fetched = intake_fetched_folder(path);
    struct naming alone = naming_recognise(&scan->out->arena, scan->roster, "", &(struct list){0});
    bool is_upload = file_exists(path) && is_one_students(scan, &alone, name);
    int status = collect_zip(scan, path, name, !is_upload, finds);
    if (status > ZIP_TAKEN && is_upload) {
        add_finds(scan, folder, name, (struct find){.download = ""}, finds);
        return 0;
    }
    /* A wrong path is a slip that changes nothing, but a download that went wrong may hold work. */
    if (status == ZIP_UNREADABLE &&
        !(file_exists(path) && (name_is_archive(name) || is_unfinished(name))))
        return error_set(scan->err, "cannot read '%s': %s", path, scan->err->text);
    if (status == ZIP_UNREADABLE) {
        scan_note(scan, NOTE_UNREAD, name, scan->err->text);
        return 0;
    }
    return status == 0 && folder_exists(fetched) ? scan_folder(scan, fetched, "", finds) : status;
}

int scan_collect(struct scan *scan, const char *submissions, struct finds *finds)
{
    SCOPED_LIST struct list names = {0};
    if (!folder_exists(submissions))
        return collect_file(scan, submissions, finds);
    if (folder_list(submissions, &names, scan->err) == 0)
        return scan_folder(scan, submissions, "", finds);
    scan_note(scan, NOTE_UNREAD, submissions, scan->err->text);
    return 0;
}
