#include "dispatch/handed_in.h"

#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/text.h"
#include "dispatch/checksum.h"

/* The uploads are kept whole, so whatever is past these limits is one `cugrade unpack` away. */
enum {
    MOST_NOTE_BYTES = 64 << 10, /* of one upload, as is the next */
    MOST_PDF_BYTES = 8 << 20,
    MOST_CLASS_PDF_BYTES = 512 << 20,
};

static int count_bytes(const char *folder, size_t *bytes, struct error *err)
{
    SCOPED_LIST struct list names = {0};
    if (folder_list(folder, &names, err))
        return -1;
    for (size_t i = 0; i < names.count; i++) {
        SCOPED_FREE char *path = path_join(folder, names.items[i]);
        struct stat status;
        *bytes += stat(path, &status) ? 0 : status.st_size;
    }
    return 0;
}

/* The name is ours, and the content starts as a PDF does, so no browser takes it for a page. */
static int keep_pdf(const char *path, const char *results_path, struct handed_in_file *file,
                    struct error *err)
{
    SCOPED_BUFFER struct buffer start = {0};
    SCOPED_FREE char *folder = path_join(results_path, "documents");
    struct checksum checksum;
    size_t bytes = file->bytes;
    if (file_read_start(path, strlen("%PDF-"), &start, err))
        return -1;
    if (!text_equal(buffer_text(&start), "%PDF-"))
        return 0;
    if (folder_make_private(folder, err) || checksum_file(path, &checksum, err) ||
        count_bytes(folder, &bytes, err))
        return -1;
    SCOPED_FREE char *copy = xasprintf("%s/%s.pdf", folder, checksum.hex);
    if (!file_exists(copy) && bytes <= MOST_CLASS_PDF_BYTES && file_copy(path, copy, err))
        return -1;
    file->document = file_exists(copy) ? xstrdup(path_name(copy)) : NULL;
    return 0;
}

int handed_in_record(const char *tree, const char *results_path, struct run_result *result,
                     struct error *err)
{
    SCOPED_LIST struct list names = {0};
    if (folder_walk(tree, &names, err))
        return -1;
    size_t note_room = MOST_NOTE_BYTES, pdf_room = MOST_PDF_BYTES;
    for (size_t i = 0; i < names.count; i++) {
        SCOPED_FREE char *path = path_join(tree, names.items[i]);
        struct stat status;
        if (stat(path, &status))
            return error_errno(err, "cannot look at '%s'", path);
        struct handed_in_file *file = ARRAY_ADD(result->files, result->file_count);
        file->path = xstrdup(names.items[i]);
        file->bytes = status.st_size;
        if (path_is_named(path, "*.pdf") && file->bytes <= pdf_room) {
            pdf_room -= file->bytes;
            if (keep_pdf(path, results_path, file, err))
                return -1;
        } else if (path_is_named(path, "@(*.md|*.txt|readme)") && file->bytes <= note_room) {
            note_room -= file->bytes;
            if (file_read(path, file->bytes, &file->text, err))
                return -1;
        }
    }
    return 0;
}
