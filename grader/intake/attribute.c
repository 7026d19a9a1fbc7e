/* The second step of a scan: whose each file is, by its name and with the roster's help. */
#include <string.h>

#include "base/encoding.h"
#include "base/files.h"
#include "base/text.h"
#include "intake/gradescope.h"
#include "intake/scan.h"

/* What was found in one folder or zip. */
struct download {
    struct scan *scan;
    struct find *finds, *end;
    struct naming naming;
    struct gradescope_metadata metadata;
};

/* Only the roster can tell an id in "Li Lei-16337001.zip". */
static bool read_plain(const struct directory *roster, const char *entry, struct label *label)
{
    SCOPED_FREE char *name = xasprintf("%.*s", (int)strcspn(entry, "/"), entry);
    if (label_read_plain(name, label))
        return true;
    const char *rest;
    const struct roster_entry *listed = directory_in_name(roster, name, &rest);
    if (listed)
        *label = (struct label){"", xstrdup(listed->id), xstrdup(""), .file_name = xstrdup(name)};
    return listed;
}

/* The entry of the download that is the member or holds it, a folder's with its slash. Free it. */
static char *entry_of(const char *member)
{
    return xasprintf("%.*s", (int)strcspn(member, "/") + 1, member);
}

static bool read_label(const struct download *download, const char *member, struct label *label)
{
    SCOPED_FREE char *entry = entry_of(member);
    if (!naming_read(&download->naming, entry, label) &&
        !read_plain(download->scan->roster, entry, label))
        return false;
    /* Moodle gives each student a folder, and the file's name is then its path in there. */
    const char *rest = member + strcspn(member, "/");
    char *file_name =
        xasprintf("%s%s", label->file_name, rest + (!*label->file_name && *rest && rest[1]));
    free(label->file_name);
    label->file_name = file_name;
    return true;
}

static enum file_kind kind_of(const char *name)
{
    if (text_ends(name, "/") || name_is_archive(name))
        return FILE_WHOLE;
    if (name_is_document(name) || name_is_accessory(name))
        return FILE_DOCUMENT;
    return name_is_source(name) ? FILE_SOURCE : FILE_OTHER;
}

/* Whether a file is taken for that student's. For one that is no code, a guess at an id is too
 * little: notes-2026.txt is nobody's. */
static bool is_taken(const struct scan *scan, const struct label *label)
{
    const char *name = label->file_name, *rest;
    return *label->platform || kind_of(name) <= FILE_SOURCE || name_is_c(name) ||
           name_is_link(name) || name_starts_with_ids(name) ||
           directory_in_name(scan->roster, name, &rest);
}

static void add_file(struct scan *scan, const struct find *find, const char *origin,
                     const struct label *label)
{
    struct arena *arena = &scan->out->arena;
    /* A number that two of Canvas's users share is no user's number. */
    const char *name = text_equal(label->platform, "canvas") ? label->name : "";
    *ARENA_ADD(arena, scan->files, scan->file_count) = (struct found_file){
        .group = *label->platform ? arena_printf(arena, "%s//%s/%s/%s%s", find->download,
                                                 label->platform, label->sender, label->time, name)
                                  : arena_text(arena, origin),
        .kind =
            label->aside || name_is_link(label->file_name) ? FILE_ASIDE : kind_of(label->file_name),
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

static void note_nobodys(struct scan *scan, const struct find *find, const char *origin)
{
    if (find->trouble) {
        scan_note(scan, NOTE_UNREAD, origin, find->trouble);
        return;
    }
    bool is_utf8 = text_is_utf8(find->member, strlen(find->member));
    scan_note(scan, "skipped", origin,
              is_utf8 ? "its name does not say whose it is; call it ID-NAME"
                      : "its name is not UTF-8; set [assignment] encoding, or call it ID-NAME")
        ->may_hide_work = kind_of(find->member) != FILE_DOCUMENT;
}

static int take(const struct download *download, struct find *find)
{
    struct scan *scan = download->scan;
    SCOPED_FREE char *origin = path_join(find->download, find->member);
    SCOPED_LABEL struct label label = {0};
    if (!read_label(download, find->member, &label) || !is_taken(scan, &label)) {
        note_nobodys(scan, find, origin);
        return 0;
    }
    if (text_equal(label.platform, "gradescope") &&
        !gradescope_complete(&download->metadata, &label)) {
        scan_note(scan, NOTE_UNREAD, origin,
                  "no " GRADESCOPE_METADATA " beside it says whose it is");
        return 0;
    }
    int status =
        find->path ? uploads_add_if_new(&scan->uploads, find->path, &find->digest, scan->err) : 0;
    if (status < 0)
        return -1;
    if (status == UPLOAD_UNREADABLE)
        find->trouble = scan_text(scan, scan->err->text);
    if (find->trouble)
        scan_note(scan, NOTE_UNREAD, origin, find->trouble)->may_hide_work = false;
    add_file(scan, find, origin, &label);
    return 0;
}

static bool is_metadata(const struct find *find)
{
    return text_equal(find->member, GRADESCOPE_METADATA);
}

static void read_metadata(struct download *download, const struct find *find)
{
    struct scan *scan = download->scan;
    SCOPED_FREE char *copy = intake_upload_path(scan->intake->results, find->digest.hex);
    SCOPED_FREE char *origin = path_join(find->download, find->member);
    struct error why;
    if (find->trouble || gradescope_read(find->path ? find->path : copy, &download->metadata, &why))
        scan_note(scan, NOTE_UNREAD, origin, find->trouble ? find->trouble : why.text);
}

/* An export that was unzipped only in part has its metadata whole. */
static void note_absent(const struct download *download, const struct list *entries)
{
    for (size_t i = 0; i < download->metadata.folders.count; i++) {
        SCOPED_FREE char *entry = xasprintf("%s/", download->metadata.folders.items[i]);
        SCOPED_FREE char *origin = path_join(download->finds->download, entry);
        if (!list_has(entries, entry))
            scan_note(download->scan, "absent", origin,
                      GRADESCOPE_METADATA " lists it, but it is not there")
                ->may_hide_work = true;
    }
}

static int take_download(struct download *download)
{
    struct scan *scan = download->scan;
    SCOPED_ARENA struct arena arena = {0};
    SCOPED_LIST struct list entries = {0};
    download->metadata.submissions.arena = &arena;
    for (const struct find *find = download->finds; find < download->end; find++) {
        SCOPED_FREE char *entry = entry_of(find->member);
        if (!entries.count || !text_equal(entry, entries.items[entries.count - 1]))
            list_add(&entries, entry);
        if (is_metadata(find))
            read_metadata(download, find);
    }
    note_absent(download, &entries);
    list_free(&download->metadata.folders);
    const char *title = *download->finds->download ? download->finds->download : scan->out->place;
    download->naming = naming_recognise(&arena, scan->roster, path_name(title), &entries);
    for (struct find *find = download->finds; find < download->end; find++)
        if (!is_metadata(find) && take(download, find))
            return -1;
    return 0;
}

static int compare_finds(const void *first, const void *second)
{
    const struct find *a = first, *b = second;
    int order = strcmp(a->download, b->download);
    return order ? order : strcmp(a->member, b->member);
}

/* Windows writes the names in a zip in its own encoding. */
static const char *as_text(struct scan *scan, const char *name)
{
    SCOPED_BUFFER struct buffer text = {0};
    if (text_is_utf8(name, strlen(name)) ||
        !encoding_decode(name, strlen(name), scan->intake->assignment->encoding, &text))
        return name;
    return arena_text(&scan->out->arena, buffer_text(&text));
}

int scan_attribute(struct scan *scan, struct finds *finds)
{
    if (!finds->count)
        return 0;
    struct find *end = finds->items + finds->count;
    for (struct find *find = finds->items; find < end; find++)
        find->member = as_text(scan, find->member);
    qsort(finds->items, finds->count, sizeof *finds->items, compare_finds);
    for (struct find *next = finds->items; next < end;) {
        struct download download = {.scan = scan, .finds = next};
        while (next < end && text_equal(next->download, download.finds->download))
            next++;
        download.end = next;
        if (take_download(&download))
            return -1;
    }
    return 0;
}
