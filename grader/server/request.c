#include "server/request.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/paths.h"
#include "base/text.h"
#include "scoreboard/template.h"

void request_init(struct request *request, struct site *site)
{
    *request = (struct request){
        .site = site, .person = NOBODY, .form_key = "", .store = site->store, .file_fd = -1};
    request->base = arena_printf(&request->arena, "%s/", site->root);
}

void request_free(struct request *request)
{
    for (size_t i = 0; i < request->field_count; i++)
        buffer_free(&request->fields[i].value);
    buffer_free(&request->reply.body);
    buffer_free(&request->reply.path);
    buffer_free(&request->reply.headers);
    descriptor_release(&request->file_fd);
    assignment_free(&request->assignment);
    arena_free(&request->arena);
}

const char *request_field(const struct request *request, const char *name)
{
    for (size_t i = 0; i < request->field_count; i++)
        if (text_equal(request->fields[i].name, name))
            return buffer_text(&request->fields[i].value);
    return "";
}

int request_gradebook(struct request *request, struct gradebook *gradebook)
{
    const struct course *course = request->site->course;
    *gradebook = (struct gradebook){&request->served->results, course, &request->assignment};
    if (request->assignment.name)
        return 0;
    return assignment_load(&request->assignment, course, request->served->name, true,
                           &request->err);
}

static int fill(struct request *request, struct store *store, const char *file, struct query *row)
{
    SCOPED_TEMPLATE struct template *template = template_load(file, &request->err);
    if (!template)
        return -1;
    const struct person *person = &request->person;
    SCOPED_QUERY struct query *outer = store_query(
        store, "request_row", BIND("viewer_id", person->id), BIND("viewer_name", person->name),
        BIND("viewer_is_staff", person->kind == PERSON_STAFF),
        BIND("viewer_has_link", *person->token != '\0'), BIND("form_key", request->form_key),
        BIND("root", request->site->root), BIND("base", request->base),
        BIND("site_title", request->site->title));
    if (query_next(outer))
        template_fill_within(template, store, outer, row, &request->reply.body);
    request->reply.status = HTTP_OK;
    request->reply.content = text_ends(file, ".txt") ? CONTENT_TEXT : CONTENT_PAGE;
    return store_check(store, &request->err);
}

int reply_page_with(struct request *request, const char *file, const char *query,
                    const struct binding *values)
{
    SCOPED_QUERY struct query *row = store_query_with(request->store, query, values);
    if (query_next(row))
        return fill(request, request->store, file, row);
    return store_check(request->store, &request->err) ? -1 : reply_not_found(request);
}

int reply_bytes(struct request *request, enum content content, struct buffer *bytes)
{
    buffer_free(&request->reply.body);
    request->reply.status = HTTP_OK;
    request->reply.content = content;
    request->reply.body = *bytes;
    *bytes = (struct buffer){0};
    return 0;
}

int reply_file(struct request *request, enum content content, const char *folder, const char *name)
{
    SCOPED_FREE char *path = path_join(folder, name);
    struct stat status;
    if (*name == '.' || strstr(name, "/.") || lstat(path, &status) || !S_ISREG(status.st_mode))
        return reply_not_found(request);
    buffer_add_text(&request->reply.path, path);
    return reply_bytes(request, content, &(struct buffer){0});
}

__attribute__((format(printf, 2, 0))) static const char *
format_text(struct request *request, const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        abort();
    return arena_take(&request->arena, text);
}

int reply_redirect(struct request *request, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *place = format_text(request, format, arguments);
    va_end(arguments);
    reply_add_header(request, "Location",
                     arena_printf(&request->arena, "%s%s", request->base, place));
    request->reply.status = HTTP_SEE_OTHER;
    return 0;
}

int reply_refuse(struct request *request, int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *raw = format_text(request, format, arguments);
    va_end(arguments);
    SCOPED_FREE char *message = text_from_bytes(raw, strlen(raw));
    struct reply *reply = &request->reply;
    buffer_free(&reply->body);
    buffer_free(&reply->path);
    /* The site's database, since the assignment's may be what has failed. */
    struct store *store = request->site->store;
    SCOPED_QUERY struct query *row =
        request->wants_text || !store
            ? NULL
            : store_query(store, "refusal_row", BIND("status", status), BIND("message", message));
    if (!row || !query_next(row) || fill(request, store, "server-refusal.html", row)) {
        buffer_free(&reply->body);
        buffer_printf(&reply->body, "%s\n", message);
        reply->content = CONTENT_TEXT;
    }
    reply->status = status;
    return 0;
}

int reply_not_found(struct request *request)
{
    return reply_refuse(request, HTTP_NOT_FOUND, "There is nothing at this address for you.");
}

void reply_add_header(struct request *request, const char *name, const char *value)
{
    buffer_printf(&request->reply.headers, "%s: %.*s\n", name, (int)strcspn(value, "\r\n"), value);
}

const char *url_part(struct request *request, const char *text)
{
    struct buffer part = {0};
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if (isalnum(*at) || strchr("-._~", *at))
            buffer_add(&part, at, 1);
        else
            buffer_printf(&part, "%%%02X", *at);
    return arena_take(&request->arena, buffer_take(&part));
}
