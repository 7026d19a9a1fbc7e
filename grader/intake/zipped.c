/* scan_zip: a download that is an archive. Its files are copied, and which they were is remembered,
 * so that the next scan need not unpack it. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/scratch.h"
#include "base/text.h"
#include "intake/scan.h"
#include "intake/unpack.h"

struct zip {
    struct scan *scan;
    const char *path, *download;
    struct digest signature;
    struct scratch scratch;
    struct unpacked unpacked;
    char *root; /* the scratch folder, or the one in it that wraps the rest */
};

static void zip_close(struct zip *zip)
{
    scratch_remove(&zip->scratch);
    unpacked_free(&zip->unpacked);
    free(zip->root);
    zip->root = NULL;
}

/* Returns as scan_zip does. */
static int unpack(struct zip *zip, bool only_names)
{
    struct scan *scan = zip->scan;
    const struct intake *intake = scan->intake;
    zip_close(zip);
    if (scratch_make(&zip->scratch, scan->err) ||
        unpack_download(intake->course, intake->jail, &intake->assignment->limits, zip->path,
                        only_names, zip->scratch.path, &zip->unpacked, scan->err))
        return -1;
    zip->root = scan_unwrap(scan, zip->scratch.path);
    SCOPED_LIST struct list files = {0};
    if (!zip->unpacked.rejection)
        return ZIP_TAKEN;
    if (folder_walk(zip->root, &files, scan->err))
        return -1;
    bool is_of_use =
        only_names ? scan_holds_uploads(scan, zip->root, path_name(zip->path)) : files.count > 0;
    /* If no file could even be made, as with a password, the first says why. */
    const struct list *damaged = &zip->unpacked.damaged;
    SCOPED_FREE char *why =
        name_printable(damaged->count && !files.count ? strchrnul(damaged->items[0], '\t')
                                                      : zip->unpacked.rejection);
    (void)error_set(scan->err, "%s", why);
    return is_of_use ? ZIP_TAKEN : ZIP_UNREADABLE;
}

/* `report` is "PATH<tab>CAUSE". Whatever holds that file is not whole. */
static void mark_damage(const struct zip *zip, const char *report, struct finds *finds)
{
    int length = (int)strcspn(report, "\t");
    SCOPED_FREE char *path = xasprintf("%s/%.*s", zip->scratch.path, length, report);
    SCOPED_FREE char *as_folder = xasprintf("%s/", path);
    for (struct find *find = finds->items; find < finds->items + finds->count; find++)
        if (find->path && (text_ends(find->path, "/") ? text_starts(as_folder, find->path)
                                                      : text_equal(path, find->path))) {
            find->trouble = find->trouble ? find->trouble : scan_text(zip->scan, report + length);
            return;
        }
    if (!zip->unpacked.rejection)
        scan_note(zip->scan, NOTE_UNREAD, zip->download, report);
}

static void remember(const struct zip *zip, const struct finds *finds)
{
    const struct uploads *uploads = &zip->scan->uploads;
    for (const struct find *find = finds->items; find < finds->items + finds->count; find++) {
        SCOPED_FREE char *member = xasprintf("%s//%s", find->download, find->member);
        uploads_remember(uploads, zip->signature.hex, member, find->digest.hex);
        uploads_trust(uploads, find->digest.hex);
    }
    uploads_remember(uploads, zip->signature.hex, "/", "");
}

/* Whether it was read to its end before, and every copy is still whole. */
static bool recall(const struct zip *zip, struct finds *finds)
{
    struct scan *scan = zip->scan;
    struct digest none;
    SCOPED_QUERY struct query *row =
        store_query(scan->store, "known_members", BIND("signature", zip->signature.hex));
    while (query_next(row)) {
        char *download = arena_text(&scan->out->arena, query_text(row, "member"));
        char *member = strstr(download, "//");
        *member = '\0';
        struct find *find = ARENA_ADD(&scan->out->arena, finds->items, finds->count);
        *find = (struct find){.download = download, .member = member + 2};
        snprintf(find->digest.hex, sizeof find->digest.hex, "%s", query_text(row, "sha256"));
    }
    query_close(&row);
    bool is_whole = uploads_recall(&scan->uploads, zip->signature.hex, "/", &none);
    for (size_t i = 0; is_whole && i < finds->count; i++)
        is_whole = uploads_has(&scan->uploads, finds->items[i].digest.hex);
    finds->count = is_whole ? finds->count : 0;
    return is_whole;
}

static int copy_members(struct zip *zip, struct finds *finds)
{
    struct scan *scan = zip->scan;
    size_t notes = scan->out->note_count;
    if (scan_folder(scan, zip->root, zip->download, finds))
        return -1;
    if (zip->unpacked.rejection)
        scan_note(scan, NOTE_UNREAD, zip->download, zip->unpacked.rejection);
    for (size_t i = 0; i < zip->unpacked.damaged.count; i++)
        mark_damage(zip, zip->unpacked.damaged.items[i], finds);
    bool is_sound = scan->out->note_count == notes;
    for (struct find *find = finds->items; find < finds->items + finds->count; find++) {
        if (find->path && !find->trouble &&
            uploads_add(&scan->uploads, find->path, &find->digest, scan->err))
            return -1;
        is_sound &= !find->trouble;
        find->path = NULL;
    }
    if (is_sound)
        remember(zip, finds);
    return 0;
}

/* The names are enough to tell a download, and unpacking only them costs no room. */
static int read_zip(struct zip *zip, bool known, struct finds *finds)
{
    int status = known ? ZIP_TAKEN : unpack(zip, true);
    if (status)
        return status;
    if (!known && !scan_holds_uploads(zip->scan, zip->root, path_name(zip->path))) {
        remember(zip, finds);
        return ZIP_IS_NO_DOWNLOAD;
    }
    status = unpack(zip, false);
    return status ? status : copy_members(zip, finds);
}

int scan_zip(struct scan *scan, const char *path, const char *download, bool known,
             struct finds *finds)
{
    SCOPED(zip_close) struct zip zip = {.scan = scan, .path = path, .download = download};
    /* The roster has a say in what is a student's folder. */
    SCOPED_FREE char *purpose =
        xasprintf("%s %d %" PRIx64 " ", download, known, scan->roster->fingerprint);
    if (access(path, R_OK)) {
        (void)error_set(scan->err, "%s", strerror(errno));
        return ZIP_UNREADABLE;
    }
    if (uploads_signature(&scan->uploads, path, purpose, &zip.signature, scan->err))
        return ZIP_UNREADABLE;
    struct finds own = {0};
    int status = !recall(&zip, &own)  ? read_zip(&zip, known, &own)
                 : own.count || known ? ZIP_TAKEN
                                      : ZIP_IS_NO_DOWNLOAD;
    for (size_t i = 0; status == ZIP_TAKEN && i < own.count; i++)
        *ARENA_ADD(&scan->out->arena, finds->items, finds->count) = own.items[i];
    return status;
}
