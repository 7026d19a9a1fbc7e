/* The last step of a scan: from the files that were found to uploads. */
#include <string.h>

#include "base/files.h"
#include "base/moment.h"
#include "base/pdf.h"
#include "base/scratch.h"
#include "base/text.h"
#include "intake/scan.h"
#include "intake/unpack.h"

enum { MAX_RECEIPT_BYTES = 1 << 20 };

/* The files that one student handed in at once. */
struct group {
    struct scan *scan;
    const struct found_file *files, *end;
    size_t counts[FILE_KINDS];
    struct upload common; /* sender and time */
    bool reports_apart;   /* each PDF is an upload by itself */
};

/* A Blackboard receipt starts with "Name: Jane Doe (jdoe)". In TITLE_USER either part may hold
 * underscores, and the receipt knows where to cut. */
static void read_receipt(struct scan *scan, const char *sha256, struct upload_name *name)
{
    SCOPED_FREE char *path = intake_upload_path(scan->intake->results, sha256);
    SCOPED_BUFFER struct buffer content = {0};
    struct error ignored;
    if (!*sha256 || file_read(path, MAX_RECEIPT_BYTES, &content, &ignored))
        return;
    content.data[strcspn(content.data, "\r\n")] = '\0';
    char *colon = strchr(content.data, ':'), *open = strrchr(content.data, '(');
    if (!colon || !open || open < colon)
        return;
    *open++ = '\0';
    SCOPED_FREE char *tail = xasprintf("_%.*s", (int)strcspn(open, ")"), open);
    if (text_ends(name->sender, tail))
        name->sender = scan_text(scan, tail + 1);
    name->sender_name = scan_text(scan, colon + 1);
}

static void survey(struct group *group)
{
    struct upload *common = &group->common;
    *common = group->files->upload;
    bool is_blackboard = text_equal(common->name.platform, "blackboard");
    /* Without a receipt, the leading underscore says that the title is still to be cut off. */
    if (is_blackboard)
        common->name.sender = arena_printf(&group->scan->out->arena, "_%s", common->name.sender);
    for (const struct found_file *file = group->files; file < group->end; file++) {
        group->counts[file->kind]++;
        if (is_blackboard && file->kind == FILE_ASIDE)
            read_receipt(group->scan, file->upload.sha256, &common->name);
    }
    const char *time = group->files->time;
    struct error why;
    common->has_time = *time && moment_parse(time, group->scan->zone, &common->time, &why) == 0;
    if (*time && !common->has_time)
        scan_note(group->scan, "time", common->name.origin, why.text);
}

static struct upload *add_upload(const struct group *group, const struct upload *file)
{
    struct scan_result *out = group->scan->out;
    struct upload *upload = ARENA_ADD(&out->arena, out->uploads, out->upload_count);
    *upload = *file;
    upload->name.sender = group->common.name.sender;
    upload->name.sender_name = group->common.name.sender_name;
    upload->has_time = group->common.has_time;
    upload->time = group->common.time;
    return upload;
}

static bool is_loose(const struct found_file *file)
{
    return file->kind != FILE_WHOLE && file->kind != FILE_ASIDE;
}

/* The assignment may ask for a PDF by name, which must then lie among the other files. */
static bool is_bundled(const struct group *group, const struct found_file *file)
{
    const char *name = file->upload.name.file_name;
    return is_loose(file) &&
           (!group->reports_apart || !name_is_pdf(name) ||
            strcasestr(group->scan->intake->assignment->requirements.files, name));
}

static bool is_whole_pdf(const char *name, const char *path)
{
    const char *instead;
    struct error ignored;
    return name_is_pdf(name) && pdf_examine(path, &instead, &ignored) == 0 && !instead;
}

static bool is_report(const struct scan *scan, const struct upload *file)
{
    SCOPED_FREE char *path = intake_upload_path(scan->intake->results, file->sha256);
    return *file->sha256 && is_whole_pdf(file->name.file_name, path);
}

/* Apart from the code, a report can come later or be replaced without making a new attempt. But
 * files that are stored as one upload stay one. */
static bool keeps_reports_apart(const struct group *group)
{
    SCOPED_LIST struct list names = {0};
    bool has_pdf = false;
    for (const struct found_file *file = group->files; file < group->end; file++)
        if (is_loose(file)) {
            list_add(&names, file->upload.name.file_name);
            has_pdf |= name_is_pdf(file->upload.name.file_name);
        }
    if (!has_pdf || !(group->counts[FILE_SOURCE] || group->counts[FILE_OTHER]))
        return false;
    SCOPED_FREE char *all = list_join(&names, ", ");
    return !store_exec(group->scan->store, "has_bundle", BIND("file_name", all),
                       BIND("platform", group->common.name.platform),
                       BIND("sender", group->common.name.sender));
}

/* Canvas renames tile.cuh to tile-1.cuh if it has had one before. Whether an #include means the one
 * or the other cannot be told, so the file goes in under both names. */
static int bundle(const struct group *group, struct upload *upload)
{
    struct scan *scan = group->scan;
    SCOPED_LIST struct list given = {0}, names = {0}, digests = {0};
    for (const struct found_file *file = group->files; file < group->end; file++) {
        if (!is_bundled(group, file))
            continue;
        const char *name = file->upload.name.file_name, *sha256 = file->upload.sha256;
        SCOPED_FREE char *unnumbered = name_without_copy_number(name);
        list_add(&given, name);
        list_add(&names, name);
        list_add(&digests, sha256);
        if (text_equal(upload->name.platform, "canvas") && !text_equal(name, unnumbered)) {
            list_add(&names, unnumbered);
            list_add(&digests, sha256);
        }
    }
    struct digest digest = {""};
    if (given.count == 1)
        return 0;
    if (!*upload->trouble && uploads_bundle(&scan->uploads, &names, &digests, &digest, scan->err))
        return -1;
    upload->name.file_name = arena_take(&scan->out->arena, list_join(&given, ", "));
    upload->sha256 = scan_text(scan, digest.hex);
    return 0;
}

/* Loose files together are one upload, which yields to an archive beside them. */
static int add_loose_files(const struct group *group)
{
    struct upload *upload = NULL;
    for (const struct found_file *file = group->files; file < group->end; file++) {
        if (!is_bundled(group, file))
            continue;
        const struct upload *part = &file->upload;
        upload = upload ? upload : add_upload(group, part);
        if (file->kind == FILE_SOURCE || !group->counts[FILE_SOURCE])
            upload->serial = part->serial;
        if (strcmp(part->name.origin, upload->name.origin) < 0)
            upload->name.origin = part->name.origin;
        if (part->dropped_ns > upload->dropped_ns)
            upload->dropped_ns = part->dropped_ns;
        if (*part->trouble)
            upload->trouble = part->trouble;
        upload->marked_late |= part->marked_late;
        upload->has_report |= is_report(group->scan, part);
    }
    if (!upload)
        return 0;
    upload->is_document = !group->counts[FILE_SOURCE] && !group->counts[FILE_OTHER];
    if (group->counts[FILE_WHOLE])
        upload->dropped_ns = 0;
    return bundle(group, upload);
}

/* Canvas's page for a link sends the browser on, by content="0; url=URL". */
static const char *link_in(struct scan *scan, const struct upload *page)
{
    static const char marker[] = "content=\"0; url=";
    SCOPED_FREE char *path = intake_upload_path(scan->intake->results, page->sha256);
    SCOPED_BUFFER struct buffer content = {0};
    struct error ignored;
    if (!text_equal(page->name.platform, "canvas") ||
        !text_equal(page->name.file_name, "link.html") ||
        file_read_start(path, MAX_RECEIPT_BYTES, &content, &ignored))
        return NULL;
    char *url = strstr(buffer_text(&content), marker);
    if (!url)
        return NULL;
    url += strlen(marker);
    url[strcspn(url, "\"")] = '\0';
    return scan_text(scan, url);
}

static void add_typed(const struct group *group)
{
    for (const struct found_file *file = group->files; file < group->end; file++)
        if (file->kind == FILE_ASIDE) {
            struct upload *upload = add_upload(group, &file->upload);
            upload->is_typed = upload->is_document = true;
            upload->link = link_in(group->scan, upload);
        }
}

static void add_document(const struct group *group, const struct upload *file)
{
    struct upload *upload = add_upload(group, file);
    upload->is_document = true;
    upload->has_report = is_report(group->scan, file);
}

static int add_group(struct group *group)
{
    survey(group);
    const size_t *counts = group->counts;
    /* Blackboard writes its receipt also when nothing was typed. */
    bool has_code = counts[FILE_WHOLE] || counts[FILE_SOURCE] || counts[FILE_OTHER];
    bool has_receipt = text_equal(group->common.name.platform, "blackboard");
    if (has_receipt ? !has_code && !counts[FILE_DOCUMENT]
                    : !has_code || text_equal(group->common.name.platform, "canvas"))
        add_typed(group);
    bool loose_files_count = counts[FILE_SOURCE] || !counts[FILE_WHOLE];
    group->reports_apart = keeps_reports_apart(group);
    if (loose_files_count && add_loose_files(group))
        return -1;
    for (const struct found_file *file = group->files; file < group->end; file++) {
        const struct upload *upload = &file->upload;
        if (file->kind == FILE_WHOLE)
            add_upload(group, upload);
        else if (!is_loose(file) || (loose_files_count && is_bundled(group, file)))
            continue;
        else if (name_is_pdf(upload->name.file_name))
            add_document(group, upload);
        else
            scan_note(group->scan, "skipped", upload->name.origin, UPLOAD_IS_NO_CODE);
    }
    return 0;
}

/* Archives that cannot be unpacked are left for judging to refuse. */
static int look_for_report(struct scan *scan, struct upload *upload)
{
    const struct intake *intake = scan->intake;
    SCOPED_FREE char *path = intake_upload_path(intake->results, upload->sha256);
    SCOPED_SCRATCH struct scratch scratch = {0};
    SCOPED_UNPACKED struct unpacked unpacked = {0};
    SCOPED_LIST struct list files = {0};
    if (scratch_make(&scratch, scan->err) ||
        unpack_upload(intake->course, intake->jail, &intake->assignment->limits, path,
                      upload->name.file_name, scratch.path, &unpacked, scan->err) ||
        folder_walk(scratch.path, &files, scan->err))
        return -1;
    bool has_code = unpacked.rejection || !files.count, has_report = false;
    for (size_t i = 0; i < files.count && !has_code; i++) {
        SCOPED_FREE char *file = path_join(scratch.path, files.items[i]);
        has_code = !name_is_document(file) && !name_is_accessory(file);
        has_report |= is_whole_pdf(file, file);
    }
    upload->is_document = !has_code;
    upload->has_report = !has_code && has_report;
    return 0;
}

/* A report that was packed by itself must not displace the program. So the archives of a sender who
 * has other work are looked into, once; but not a .tar.gz, which is how programs are asked for. */
static int find_packed_reports(struct scan *scan)
{
    SCOPED_ARENA struct arena arena = {0};
    struct map last_of = {.arena = &arena}, has_several = {.arena = &arena};
    struct upload *uploads = scan->out->uploads;
    size_t count = scan->out->upload_count;
    for (size_t i = 0; i < count; i++)
        if (!uploads[i].is_document)
            map_set(map_get(&last_of, uploads[i].name.sender) ? &has_several : &last_of,
                    uploads[i].name.sender, &uploads[i]);
    for (size_t i = 0; i < count; i++) {
        const struct upload_name *name = &uploads[i].name;
        if (!*uploads[i].sha256 || !name_is_archive(name->file_name) ||
            text_equal(name_format(name->file_name), "tar.gz"))
            continue;
        SCOPED_QUERY struct query *known =
            store_query(scan->store, "known_archive", BIND("file_name", name->file_name),
                        BIND("sha256", uploads[i].sha256));
        if (query_next(known)) {
            uploads[i].is_document = query_int(known, "is_document");
            uploads[i].has_report = query_int(known, "has_report");
        } else if ((map_get(&has_several, name->sender) ||
                    store_exec(scan->store, "has_sent_code", BIND("sender", name->sender))) &&
                   look_for_report(scan, &uploads[i]))
            return -1;
    }
    return 0;
}

static int compare_files(const void *first, const void *second)
{
    const struct found_file *a = first, *b = second;
    int order = strcmp(a->group, b->group);
    if (!order)
        order = (a->upload.serial > b->upload.serial) - (a->upload.serial < b->upload.serial);
    return order ? order : strcmp(a->upload.name.file_name, b->upload.name.file_name);
}

int scan_group(struct scan *scan)
{
    if (!scan->file_count)
        return 0;
    qsort(scan->files, scan->file_count, sizeof *scan->files, compare_files);
    const struct found_file *end = scan->files + scan->file_count;
    for (const struct found_file *next = scan->files; next < end;) {
        struct group group = {.scan = scan, .files = next};
        while (next < end && text_equal(next->group, group.files->group))
            next++;
        group.end = next;
        if (add_group(&group))
            return -1;
    }
    return find_packed_reports(scan);
}
