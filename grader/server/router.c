#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/text.h"
#include "gradebook/receipts.h"
#include "server/form.h"
#include "server/routes.h"

static const char *const METHODS[] = {"GET", "POST"};

/* With a request, also adds the parameters to its fields. */
static bool fits(const char *pattern, const char *path, struct request *request)
{
    while (*pattern) {
        if (*pattern != '{') {
            if (*pattern++ != *path++)
                return false;
            continue;
        }
        size_t name_length = strcspn(++pattern, ".}");
        size_t length = pattern[name_length] == '.' ? strlen(path) : strcspn(path, "/");
        if (!length)
            return false;
        if (request)
            form_add(request, arena_printf(&request->arena, "%.*s", (int)name_length, pattern),
                     path, length);
        pattern = strchr(pattern, '}') + 1;
        path += length;
    }
    return !*path;
}

static int find_route(struct request *request, enum method method, const char *path)
{
    bool has_other_method = false;
    for (const struct route *route = ROUTES; route < ROUTES + ROUTE_COUNT; route++) {
        if (!fits(route->pattern, path, NULL))
            continue;
        if (route->method == method) {
            request->route = route;
            fits(route->pattern, path, request);
            return 0;
        }
        has_other_method = true;
    }
    if (!has_other_method)
        return reply_not_found(request);
    reply_add_header(request, "Allow", METHODS[!method]);
    return reply_refuse(request, HTTP_NOT_ALLOWED, "This address takes only %s.", METHODS[!method]);
}

static int enter_assignment(struct request *request)
{
    const struct person *person = &request->person;
    struct served *served = site_find(request->site, request_field(request, "assignment"));
    if (!served || (person->kind != PERSON_STAFF &&
                    !(person_is_enrolled(person, served) &&
                      store_exec(served->results.store, "assignment_has_opened"))))
        return reply_not_found(request);
    request->served = served;
    request->store = served->results.store;
    request->base = arena_printf(&request->arena, "%s/a/%s/", request->site->root,
                                 url_part(request, served->name));
    return 0;
}

static int refuse_stranger(struct request *request)
{
    reply_add_header(request, "WWW-Authenticate", "Bearer");
    if (request->login)
        return reply_refuse(
            request, HTTP_UNAUTHORIZED,
            "Your login, '%s', matches no one person on this course's rosters. Tell "
            "the staff, or open your personal link.",
            request->login);
    return reply_refuse(request, HTTP_UNAUTHORIZED,
                        "Open your personal link to sign in. If it no longer works, ask the staff "
                        "for a new one.");
}

static int check_release(struct request *request)
{
    if (!store_exec(request->store, "is_released"))
        return reply_refuse(request, HTTP_FORBIDDEN, "The grades have not been released yet.");
    if (receipts_withhold_grade(request->store, request->person.id, time(NULL)))
        return reply_refuse(
            request, HTTP_FORBIDDEN,
            "You have handed in since the release, so this waits until your time to "
            "hand in is over.");
    return 0;
}

static int check_access(struct request *request)
{
    enum access access = request->route->access;
    bool is_staff = request->person.kind == PERSON_STAFF;
    if (access == FOR_ANYBODY)
        return 0;
    if (!request->person.kind)
        return refuse_stranger(request);
    if (access == FOR_NO_ONE || (access == FOR_STAFF && !is_staff))
        return reply_refuse(request, HTTP_FORBIDDEN, "This is for the staff only.");
    if ((access == FOR_STUDENT || access == FOR_STUDENT_RELEASED) && is_staff)
        return reply_refuse(request, HTTP_FORBIDDEN, "This is for students only.");
    if (strstr(request->route->pattern, "{assignment}"))
        enter_assignment(request);
    bool needs_release = access == FOR_CLASS_RELEASED || access == FOR_STUDENT_RELEASED;
    return !request->reply.status && !is_staff && needs_release ? check_release(request) : 0;
}

void router_admit(struct request *request, enum method method, const char *path)
{
    if (!text_is_utf8(path, strlen(path)))
        reply_not_found(request);
    else
        find_route(request, method, path);
    if (!request->reply.status)
        check_access(request);
    /* A database that has failed finds nobody and nothing, which must not pass for an answer. */
    if (site_check(request->site, &request->err))
        router_fail(request);
}

void router_handle(struct request *request)
{
    if (request->route->handle(request) || site_check(request->site, &request->err))
        router_fail(request);
}

void router_fail(struct request *request)
{
    /* The pattern and not the path, which may hold a link. */
    SCOPED_FREE char *cause = text_from_bytes(request->err.text, strlen(request->err.text));
    fprintf(stderr, "cugrade: %s: %s\n", request->route ? request->route->pattern : "a request",
            cause);
    buffer_free(&request->reply.headers);
    reply_refuse(request, HTTP_SERVER_FAULT, "The server has failed: %s",
                 request->person.kind == PERSON_STAFF
                     ? cause
                     : "that is not your fault. Try again, and tell the staff if it goes on.");
}

void router_describe(struct buffer *text)
{
    static const char *const WORDS[] = {"no-one",         "anybody", "signed-in",        "class",
                                        "class-released", "student", "student-released", "staff"};
    for (const struct route *route = ROUTES; route < ROUTES + ROUTE_COUNT; route++)
        buffer_printf(text, "%s %s %s\n", METHODS[route->method], route->pattern,
                      WORDS[route->access]);
}
