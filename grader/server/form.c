#include "server/form.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "server/routes.h"

/* What a form may add around its file, and how much text may come with that. */
enum { AROUND_FILE_BYTES = 1 << 14 };

void form_add(struct request *request, const char *name, const char *bytes, size_t count)
{
    if (request->field_count == FORM_MOST_FIELDS) {
        reply_refuse(request, HTTP_TOO_LARGE, "A form may have %d fields.", FORM_MOST_FIELDS);
        return;
    }
    struct form_field *field = ARENA_ADD(&request->arena, request->fields, request->field_count);
    field->name = arena_text(&request->arena, name);
    buffer_add(&field->value, bytes ? bytes : "", count);
}

static int64_t most_file_mib(const struct request *request)
{
    return store_exec(request->store, "upload_most_mib");
}

static void refuse_large_file(struct request *request)
{
    reply_refuse(request, HTTP_TOO_LARGE,
                 "Nothing was handed in: an upload may have %" PRId64 " MiB at most. Leave out "
                 "programs and data that were built.",
                 most_file_mib(request));
}

void form_expect(struct request *request, const char *length)
{
    uint64_t bytes = length ? strtoull(length, NULL, 10) : 0;
    if (!length)
        reply_refuse(request, HTTP_LENGTH_REQUIRED, "A form must come with its Content-Length.");
    else if (!request->route->takes_file && bytes > FORM_MOST_BYTES)
        reply_refuse(request, HTTP_TOO_LARGE, "A form may have %d MiB.", FORM_MOST_BYTES >> 20);
    else if (request->route->takes_file &&
             bytes > ((uint64_t)most_file_mib(request) << 20) + AROUND_FILE_BYTES)
        refuse_large_file(request);
}

/* It has no name, so nothing is left of it if the server is killed. */
static int open_file(struct request *request)
{
    SCOPED_FREE char *path = xasprintf("%s/.upload-XXXXXX", request->served->results.path);
    request->file_fd = mkostemp(path, O_CLOEXEC);
    if (request->file_fd < 0 || unlink(path))
        return error_errno(&request->err, "cannot write in '%s'", request->served->results.path);
    return 0;
}

static int add_to_file(struct request *request, const char *bytes, size_t count)
{
    request->file_bytes += (int64_t)count;
    for (ssize_t written; count; bytes += written, count -= written)
        if ((written = write(request->file_fd, bytes, count)) < 0)
            return error_errno(&request->err, "cannot keep an upload in '%s'",
                               request->served->results.path);
    return 0;
}

static void take_file(struct request *request, const char *file_name, uint64_t offset,
                      const char *bytes, size_t count)
{
    if (!request->route->takes_file || offset != (uint64_t)request->file_bytes) {
        reply_refuse(request, HTTP_BAD_REQUEST, "This form takes %s file.",
                     request->route->takes_file ? "only one" : "no");
        return;
    }
    if (!offset)
        request->file_name = arena_text(&request->arena, file_name);
    if ((request->file_fd < 0 && open_file(request)) || add_to_file(request, bytes, count))
        router_fail(request);
}

void form_take(struct request *request, const char *name, const char *file_name, uint64_t offset,
               const char *bytes, size_t count)
{
    struct form_field *last =
        request->field_count ? &request->fields[request->field_count - 1] : NULL;
    if (request->reply.status || !name)
        return;
    if (file_name)
        take_file(request, file_name, offset, bytes, count);
    else if (offset + count > (request->route->takes_file ? AROUND_FILE_BYTES : FORM_MOST_BYTES))
        reply_refuse(request, HTTP_TOO_LARGE, "A field of the form is too long.");
    else if (offset && last && text_equal(last->name, name) && last->value.length == offset)
        buffer_add(&last->value, bytes, count);
    else
        form_add(request, name, bytes, count);
}

static void drop_carriage_returns(struct buffer *text)
{
    size_t kept = 0;
    for (size_t i = 0; i < text->length; i++)
        if (text->data[i] != '\r')
            text->data[kept++] = text->data[i];
    text->length = kept;
    if (text->data)
        text->data[kept] = '\0';
}

void form_finish(struct request *request, bool has_link_in_header)
{
    for (size_t i = 0; i < request->field_count && !request->reply.status; i++) {
        struct form_field *field = &request->fields[i];
        drop_carriage_returns(&field->value);
        if (!text_is_utf8(buffer_text(&field->value), field->value.length) ||
            !text_is_utf8(field->name, strlen(field->name)))
            reply_refuse(request, HTTP_BAD_REQUEST, "The form holds something that is not text.");
    }
    if (request->reply.status || request->route->method != POST)
        return;
    if (!has_link_in_header &&
        !secret_matches(request_field(request, "form_key"), request->form_key))
        reply_refuse(request, HTTP_FORBIDDEN,
                     "Nothing was done, since this form is not from your own page. Go back, load "
                     "the page again, and send it once more.");
    else if (request->file_bytes && request->file_bytes > most_file_mib(request) << 20)
        refuse_large_file(request);
}
