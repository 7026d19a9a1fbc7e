#include "server/site.h"

#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "course/term.h"

enum { SHORTEST_KEY = 20 };

static const struct field server_fields[] = {
    FIELD_TEXT(struct site, title, "Assignments"),
    FIELD_TEXT(struct site, url, ""),
    FIELD_TEXT(struct site, listen, "127.0.0.1"),
    FIELD_INT(struct site, connections, "900", 1, 1e5),
    FIELD_INT(struct site, requests_per_minute, "300", 1, 1e6),
    {0},
};

static const struct field proxy_fields[] = {
    FIELD_TEXT(struct site, user_header, ""),
    FIELD_TEXT(struct site, key, ""),
    {0},
};

static int read_url(struct site *site, const struct section *section, struct error *err)
{
    const char *url = site->url;
    if (*url && ((!text_starts(url, "https://") && !text_starts(url, "http://")) ||
                 strpbrk(url, " \"<>?#;,")))
        return section_error(section, section_setting(section, "url")->line, err,
                             "url: '%s' must be like https://grader.example.edu", url);
    site->root = xstrdup(*url ? strchrnul(strstr(url, "//") + 2, '/') : "");
    if (text_ends(site->root, "/"))
        site->root[strlen(site->root) - 1] = '\0';
    return 0;
}

/* Any user of this machine can reach the port, so a header proves nothing without the key. */
static int read_proxy(struct site *site, const struct section *section, struct error *err)
{
    if (section_bind(section, proxy_fields, site, NULL, err))
        return -1;
    if (section && strlen(site->key) < SHORTEST_KEY)
        return section_error(section, section->line, err,
                             "[proxy] needs a key of at least %d random characters, which the "
                             "proxy sends as X-Cugrade-Key",
                             SHORTEST_KEY);
    return 0;
}

static void read_staff(struct site *site, const struct section *section)
{
    static char login[256] = "staff";
    for (size_t i = 0; section && i < section->count; i++) {
        const struct setting *line = &section->settings[i];
        *ARRAY_ADD(site->staff, site->staff_count) =
            (struct staff_member){line->key, *line->value ? line->value : line->key};
    }
    if (section)
        return;
    const struct passwd *user = getpwuid(geteuid());
    if (user)
        snprintf(login, sizeof login, "%s", user->pw_name);
    *ARRAY_ADD(site->staff, site->staff_count) = (struct staff_member){login, login};
}

int site_open(struct site *site, const struct course *course, const char *folder, struct error *err)
{
    *site = (struct site){
        .course = course, .folder = xstrdup(folder), .secrets = path_join(folder, "server.db")};
    struct config *config = &site->config;
    SCOPED_FREE char *path = path_join(course->root, "server.ini");
    if (file_exists(path) && config_load(path, config, err))
        return -1;
    for (size_t i = 0; i < config->count; i++) {
        const struct section *section = &config->sections[i];
        if (strcasecmp(section->name, "server") != 0 && strcasecmp(section->name, "proxy") != 0 &&
            strcasecmp(section->name, "staff") != 0)
            return section_error(section, section->line, err,
                                 "[%s] is not a section; there are [server], [proxy] and [staff]",
                                 section->name);
    }
    read_staff(site, config_section(config, "staff"));
    const struct section *server = config_section(config, "server");
    if (section_bind(server, server_fields, site, NULL, err) || read_url(site, server, err))
        return -1;
    return read_proxy(site, config_section(config, "proxy"), err);
}

void site_close(struct site *site)
{
    site_disconnect(site);
    for (size_t i = 0; i < site->served_count; i++) {
        free(site->served[i].name);
        free(site->served[i].path);
    }
    free(site->served);
    free(site->staff);
    free(site->root);
    free(site->folder);
    free(site->secrets);
    config_free(&site->config);
}

void site_add(struct site *site, const char *name, const char *path)
{
    *ARRAY_ADD(site->served, site->served_count) =
        (struct served){.name = xstrdup(name), .path = xstrdup(path)};
}

void site_remove(struct site *site, size_t index)
{
    struct served *served = &site->served[index];
    free(served->name);
    free(served->path);
    memmove(served, served + 1, (--site->served_count - index) * sizeof *served);
}

int site_add_course(struct site *site, struct error *err)
{
    SCOPED_FREE char *plan = path_join(site->course->root, "term.ini");
    SCOPED_TERM struct term term = {0};
    if (file_exists(plan) && (term_open(&term, plan, err) || term_read_parts(&term, err)))
        return -1;
    for (size_t i = 0; i < term.count; i++)
        site_add(site, term.parts[i].name, term.parts[i].results);
    SCOPED_FREE char *cases = path_join(site->course->root, "cases");
    SCOPED_LIST struct list folders = {0};
    if (!term.count)
        folder_match(cases, "*", &folders);
    for (size_t i = 0; i < folders.count; i++) {
        SCOPED_FREE char *results = path_join(site->folder, path_name(folders.items[i]));
        if (folder_exists(folders.items[i]))
            site_add(site, path_name(folders.items[i]), results);
    }
    if (!site->served_count)
        return error_set(err,
                         "'%s' has no assignment in cases/; run this in the course's folder, or "
                         "name an ASSIGNMENT",
                         site->course->root);
    return 0;
}

int site_record(struct site *site, int port, struct error *err)
{
    if (folder_make(site->folder, err))
        return -1;
    SCOPED_CLOSE int fd = open(site->secrets, O_RDWR | O_CREAT | O_CLOEXEC, 0660);
    if (fd < 0)
        return error_errno(err, "cannot write '%s'", site->secrets);
    descriptor_release(&fd);
    SCOPED_STORE struct store *store = store_open(site->secrets, err);
    if (!store)
        return -1;
    store_begin(store);
    store_exec(store, "site_start", BIND("listen", site->listen), BIND("port", port));
    for (size_t i = 0; i < site->served_count; i++) {
        SCOPED_FREE char *absolute = realpath(site->served[i].path, NULL);
        store_exec(store, "site_add_served", BIND("assignment", site->served[i].name),
                   BIND("results", absolute));
    }
    return store_commit(store, err);
}

int site_recall(struct site *site, struct error *err)
{
    if (!file_exists(site->secrets))
        return error_set(err,
                         "no server has run on '%s'; start one with `make serve`, or name its "
                         "RESULTS",
                         site->folder);
    SCOPED_STORE struct store *store = store_open_existing(site->secrets, err);
    if (!store)
        return -1;
    SCOPED_QUERY struct query *row = store_query(store, "site_served");
    while (query_next(row))
        site_add(site, query_text(row, "assignment"), query_text(row, "results"));
    return store_check(store, err);
}

int site_connect(struct site *site, struct error *err)
{
    site->store = store_open_existing(site->secrets, err);
    for (size_t i = 0; site->store && i < site->served_count; i++) {
        struct served *served = &site->served[i];
        if (results_open(&served->results, served->path, served->name, RESULTS_CHANGE, err))
            return -1;
    }
    return site->store ? 0 : -1;
}

void site_disconnect(struct site *site)
{
    store_close(&site->store);
    for (size_t i = 0; i < site->served_count; i++)
        results_close(&site->served[i].results);
}

int site_check(const struct site *site, struct error *err)
{
    for (size_t i = 0; i < site->served_count; i++)
        if (store_check(site->served[i].results.store, err))
            return -1;
    return store_check(site->store, err);
}

int site_mend(struct site *site, struct error *err)
{
    if (!site_check(site, err))
        return 0;
    site_disconnect(site);
    return site_connect(site, err);
}

struct served *site_find(const struct site *site, const char *name)
{
    for (size_t i = 0; i < site->served_count; i++)
        if (text_equal(site->served[i].name, name))
            return &site->served[i];
    return NULL;
}

char *site_address(const struct site *site)
{
    if (*site->url)
        return xasprintf("%.*s", (int)strlen(site->url) - text_ends(site->url, "/"), site->url);
    SCOPED_QUERY struct query *row = store_query(site->store, "site_own_address");
    return xstrdup(query_next(row) ? query_text(row, "address") : "");
}
