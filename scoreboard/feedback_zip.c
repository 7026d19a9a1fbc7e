#include "scoreboard/feedback_zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <fnmatch.h>
#include <time.h>

#include "base/text.h"
#include "scoreboard/feedback.h"
#include "scoreboard/private.h"

struct packing {
    struct feedback feedback;
    const char *platform;
    struct archive *zip;
    struct buffer packed; /* what has yet to go into the draft */
    char *last_file;
    struct list unplaced, differing;
};

static void archive_release(struct archive **archive)
{
    archive_write_free(*archive);
}

static void packing_free(struct packing *packing)
{
    archive_release(&packing->zip);
    feedback_close(&packing->feedback);
    buffer_free(&packing->packed);
    free(packing->last_file);
    list_free(&packing->unplaced);
    list_free(&packing->differing);
}

static la_ssize_t take_bytes(struct archive *archive, void *buffer, const void *bytes, size_t count)
{
    (void)archive;
    buffer_add(buffer, bytes, count);
    return (la_ssize_t)count;
}

static int cannot_pack(struct archive *archive, struct error *err)
{
    const char *cause = archive_error_string(archive);
    return error_set(err, "cannot pack the feedback: %s", cause ? cause : "libarchive failed");
}

/* Its kind goes by the suffix. */
static int archive_begin(struct archive *archive, const char *suffix, struct buffer *bytes,
                         struct error *err)
{
    return archive_write_set_format_filter_by_ext(archive, suffix) ||
                   archive_write_set_bytes_per_block(archive, 0) ||
                   archive_write_open(archive, bytes, NULL, take_bytes, NULL)
               ? cannot_pack(archive, err)
               : 0;
}

static int archive_add(struct archive *archive, const char *name, const struct buffer *content,
                       struct error *err)
{
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)content->length);
    archive_entry_set_mtime(entry, time(NULL), 0);
    bool failed = archive_write_header(archive, entry) ||
                  archive_write_data(archive, buffer_text(content), content->length) < 0;
    archive_entry_free(entry);
    return failed ? cannot_pack(archive, err) : 0;
}

/* Canvas gives the file the name of the student's upload, so it has to open as that kind of file.
 * NULL for any but an archive's. Canvas makes hw3.tar-1.gz of a second hw3.tar.gz. */
static const char *archive_suffix_of(const char *upload)
{
    static const char *const KINDS[][2] = {{"*gz", ".tar.gz"},   {"*.zip", ".zip"},
                                           {"*.tar", ".tar"},    {"*.7z", ".7z"},
                                           {"*bz2", ".tar.bz2"}, {"*xz", ".tar.xz"}};
    for (size_t i = 0; i < COUNT(KINDS); i++)
        if (!fnmatch(KINDS[i][0], upload, FNM_CASEFOLD))
            return KINDS[i][1];
    return NULL;
}

static int wrap_page(const struct buffer *page, const char *suffix, struct buffer *wrapped,
                     struct error *err)
{
    SCOPED(archive_release) struct archive *archive = archive_write_new();
    if (archive_begin(archive, suffix, wrapped, err) ||
        archive_add(archive, "feedback.html", page, err))
        return -1;
    return archive_write_close(archive) ? cannot_pack(archive, err) : 0;
}

static int pack_student(struct packing *packing, struct query *student, struct error *err)
{
    bool is_canvas = text_equal(packing->platform, "canvas");
    const char *suffix = is_canvas ? archive_suffix_of(query_text(student, "file_name")) : ".html";
    SCOPED_BUFFER struct buffer content = {0}, wrapped = {0};
    if (suffix)
        feedback_add_page(&packing->feedback, query_int(student, "student"), &content);
    else
        feedback_add_text(packing->feedback.store, query_int(student, "student"), &content);
    if (is_canvas && suffix && wrap_page(&content, suffix, &wrapped, err))
        return -1;
    SCOPED_FREE char *name =
        xasprintf("%s%s", query_text(student, "file"), suffix ? suffix : ".txt");
    /* An id may be in any script, and only the numbers matter. */
    for (char *at = name; *at; at++)
        if (*at & 0x80)
            *at = 'x';
    return archive_add(packing->zip, name, wrapped.length ? &wrapped : &content, err);
}

static int take_student(struct packing *packing, struct query *student, struct error *err)
{
    const char *id = query_text(student, "student_id"), *file = query_text(student, "file");
    if (feedback_is_held(&packing->feedback, student))
        return 0;
    if (!*file) {
        if (!text_equal(query_text(student, "status"), "missing"))
            list_add(&packing->unplaced, id);
        return 0;
    }
    if (query_int(student, "is_shared") && query_int(student, "differs")) {
        list_add(&packing->differing, id);
        return 0;
    }
    tally_export(&packing->feedback.tally, student);
    if (packing->last_file && text_equal(file, packing->last_file))
        return 0;
    free(packing->last_file);
    packing->last_file = xstrdup(file);
    return pack_student(packing, student, err);
}

static int pack_class(struct packing *packing, struct draft *draft, struct error *err)
{
    struct store *store = packing->feedback.store;
    if (archive_begin(packing->zip, ".zip", &packing->packed, err))
        return -1;
    SCOPED_QUERY struct query *student =
        store_query(store, "zip_students", BIND("platform", packing->platform));
    while (query_next(student)) {
        if (take_student(packing, student, err))
            return -1;
        draft_relieve(draft, &packing->packed);
    }
    if (archive_write_close(packing->zip))
        return cannot_pack(packing->zip, err);
    draft_add(draft, packing->packed.data, packing->packed.length);
    return store_check(store, err);
}

int feedback_zip_write(struct results *results, const char *platform, bool insist,
                       const char *output, struct error *err)
{
    if (!text_equal(platform, "moodle") && !text_equal(platform, "canvas"))
        return error_set(err, "cannot pack feedback for '%s': the platforms are canvas and moodle",
                         platform);
    SCOPED_FREE char *usual = xasprintf("%s/exports/%s-feedback.zip", results->path, platform);
    const char *path = output ? output : usual;
    SCOPED(packing_free)
    struct packing packing = {.platform = platform, .zip = archive_write_new()};
    SCOPED_DRAFT struct draft draft = {0};
    if (feedback_open(&packing.feedback, results->store, insist, "zip_snapshot", err) ||
        private_open(&draft, path, err) || pack_class(&packing, &draft, err))
        return -1;

    tally_print(&packing.feedback.tally);
    tally_print_all("NOT PACKED, having no number from that platform's download; mail them",
                    &packing.unplaced);
    tally_print_all("NOT PACKED, since their team would see a grade that is not the same for "
                    "all of it; mail them",
                    &packing.differing);
    size_t count = packing.feedback.tally.students[FATE_EXPORTED].count;
    if (!count)
        return error_set(err, "there is no feedback to pack, so nothing was written");
    if (draft_commit(&draft, false, err))
        return -1;
    printf("Wrote the feedback of %zu student%s to %s\n", count, text_plural(count), path);
    return feedback_any_unfinished(&packing.feedback) || packing.unplaced.count ||
           packing.differing.count;
}
