#include "declared/data_file.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"

static const char SEPARATORS[] = " \t\r\n,";

/* A double would round a whole number of 64 bits. */
static bool read_wide_integer(const char *text, char **end, const struct element *type, void *lane)
{
    errno = 0;
    uint64_t value =
        type->kind == ELEMENT_INT64 ? (uint64_t)strtoll(text, end, 10) : strtoull(text, end, 10);
    memcpy(lane, &value, sizeof value);
    return !errno && (type->kind == ELEMENT_INT64 || *text != '-');
}

static bool read_lane(const char *text, char **end, const struct element *type, void *lane)
{
    if (type->kind == ELEMENT_INT64 || type->kind == ELEMENT_UINT64)
        return read_wide_integer(text, end, type, lane);
    double value = strtod(text, end);
    bool is_within = value >= type->min && value <= type->max;
    if (element_is_real(type) ? !is_within && isfinite(value) : !is_within || value != floor(value))
        return false;
    element_store(type, lane, 0, 1, &value);
    return true;
}

static int read_numbers(const struct buffer *content, const char *path, const struct element *type,
                        struct buffer *lanes, struct error *err)
{
    if (!text_is_utf8(content->data, content->length))
        return error_set(err, "'%s' is not UTF-8 text; raw elements go in a file that ends in .bin",
                         path);
    const char *at = buffer_text(content) + text_bom_length(content->data, content->length);
    for (int line = 1; *at;) {
        if (strchr(SEPARATORS, *at)) {
            line += *at++ == '\n';
            continue;
        }
        size_t length = strcspn(at, SEPARATORS);
        _Alignas(double) char lane[sizeof(double)];
        char *end;
        if (!read_lane(at, &end, type, lane) || end != at + length)
            return error_set(err,
                             "%s:%d: '%.*s' is no %s; the file must hold only numbers, with "
                             "spaces, commas or lines between them",
                             path, line, length < 24 ? (int)length : 24, at, type->name);
        buffer_add(lanes, lane, type->bytes);
        at = end;
    }
    return 0;
}

const struct buffer *data_files_get(struct data_files *files, const char *path,
                                    const struct element *type, struct error *err)
{
    for (size_t i = 0; i < files->count; i++)
        if (files->items[i].type == type && text_equal(files->items[i].path, path))
            return &files->items[i].lanes;
    SCOPED_BUFFER struct buffer text = {0}, lanes = {0};
    bool is_raw = text_ends(path, ".bin");
    if (file_read(path, SIZE_MAX, is_raw ? &lanes : &text, err) ||
        (!is_raw && read_numbers(&text, path, type, &lanes, err)))
        return NULL;
    struct data_file *file = ARRAY_ADD(files->items, files->count);
    *file = (struct data_file){xstrdup(path), type, lanes};
    lanes = (struct buffer){0};
    return &file->lanes;
}

void data_files_free(struct data_files *files)
{
    for (size_t i = 0; i < files->count; i++) {
        free(files->items[i].path);
        buffer_free(&files->items[i].lanes);
    }
    free(files->items);
}
