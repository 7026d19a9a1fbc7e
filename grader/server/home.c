#include "server/home.h"

#include "base/text.h"

enum { COOKIE_DAYS = 180 };

static bool is_secure(const struct site *site)
{
    return text_starts(site->url, "https:");
}

/* The prefix keeps other hosts of the university's domain from planting one. */
const char *home_cookie_name(const struct site *site)
{
    return !is_secure(site) ? "cugrade" : *site->root ? "__Secure-cugrade" : "__Host-cugrade";
}

static int set_cookie(struct request *request, const char *token)
{
    const struct site *site = request->site;
    reply_add_header(
        request, "Set-Cookie",
        arena_printf(&request->arena, "%s=%s; Path=%s/; Max-Age=%d; HttpOnly; SameSite=Lax%s",
                     home_cookie_name(site), token, site->root, *token ? COOKIE_DAYS * 86400 : 0,
                     is_secure(site) ? "; Secure" : ""));
    return reply_redirect(request, "%s", "");
}

int home_sign_in(struct request *request)
{
    const struct person *present = &request->person;
    struct person holder =
        person_of_token(request->site, request_field(request, "token"), &request->arena);
    if (!holder.kind)
        return reply_refuse(request, HTTP_NOT_FOUND,
                            "This link does not work. Check that you have all of it, or ask the "
                            "staff for a new one.");
    /* Or a classmate's page could have them hand their work in to the classmate. */
    if (request->is_cross_site && present->kind && !text_equal(present->id, holder.id))
        return reply_refuse(request, HTTP_CONFLICT,
                            "This link is somebody else's. If it is yours, sign out and open it "
                            "again.");
    return set_cookie(request, holder.token);
}

int home_sign_out(struct request *request)
{
    return set_cookie(request, "");
}

int home_own_link(struct request *request)
{
    SCOPED_FREE char *link = links_of_person(request->site, &request->person);
    return reply_page(request, "server-own-link.html", "own_link_row", BIND("link", link));
}

int home_page(struct request *request)
{
    const struct site *site = request->site;
    bool is_staff = request->person.kind == PERSON_STAFF;
    store_exec(site->store, "home_begin");
    for (size_t i = 0; i < site->served_count; i++) {
        SCOPED_QUERY struct query *row =
            store_query(site->served[i].results.store, "home_assignment",
                        BIND("student_id", request->person.id), BIND("is_staff", is_staff));
        if (query_next(row))
            store_exec(site->store, "home_add", BIND("json", query_text(row, "json")));
    }
    return reply_page(request, "server-home.html", "home_row");
}
