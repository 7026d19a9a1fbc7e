#include "scoreboard/staff_pages.h"

#include "scoreboard/manifest.h"
#include "scoreboard/private.h"
#include "scoreboard/template.h"

/* One file, or with a query a folder that has a page for each row's `key`. */
struct staff_page {
    const char *name, *template, *query;
};

static const struct staff_page about_runs[] = {
    {"staff/cases.html", .template = "staff-cases.html"},
    {"staff/grid.html", .template = "staff-grid.html"},
    {"staff/times.html", .template = "staff-times.html"},
    {"staff/compare.html", .template = "staff-compare.html"},
    {"staff/cases", "staff-case.html", "staff_case_keys"},
    {0},
};

static const struct staff_page about_grades[] = {
    {"staff/staff.css", .template = "staff-styles.html"},
    {"staff/staff.js", .template = "staff-scripts.html"},
    {"staff/index.html", .template = "staff.html"},
    {"staff/matters.html", .template = "staff-matters.html"},
    {"staff/marking.html", .template = "staff-marking.html"},
    {"staff/findings", "staff-rule.html", "staff_rule_keys"},
    {0},
};

/* A folder's keys and the paths of their pages, or the one path with an empty key. */
struct page_files {
    struct private_folder folder;
    struct list keys, paths;
};

static void page_files_free(struct page_files *files)
{
    private_folder_free(&files->folder);
    list_free(&files->keys);
    list_free(&files->paths);
}

static void list_files(const struct results *results, const struct staff_page *page,
                       struct page_files *files)
{
    files->folder = private_folder_at(results->path, page->name, ".html");
    if (!page->query) {
        list_add(&files->keys, "");
        list_add(&files->paths, files->folder.path);
        return;
    }
    SCOPED_QUERY struct query *row = store_query(results->store, page->query);
    while (query_next(row)) {
        SCOPED_FREE char *path = private_folder_claim(&files->folder, query_text(row, "key"));
        list_add(&files->keys, query_text(row, "key"));
        list_add(&files->paths, path);
    }
}

static int write_page(struct results *results, const struct staff_page *page, bool plotted,
                      struct error *err)
{
    SCOPED_TEMPLATE struct template *template = template_load(page->template, err);
    if (!template)
        return -1;
    SCOPED(page_files_free) struct page_files files = {0};
    list_files(results, page, &files);
    for (size_t i = 0; i < files.paths.count; i++) {
        SCOPED_BUFFER struct buffer text = {0};
        SCOPED_QUERY struct query *class =
            store_query(results->store, "staff_class", BIND("key", files.keys.items[i]),
                        BIND("plotted", plotted));
        if (query_next(class))
            template_fill(template, results->store, class, &text, NULL);
        if (store_check(results->store, err) || private_write(files.paths.items[i], &text, err))
            return -1;
    }
    if (store_check(results->store, err))
        return -1;
    if (page->query)
        private_folder_sweep(&files.folder);
    return 0;
}

static int write_pages(struct results *results, const struct staff_page *pages, bool plotted,
                       struct error *err)
{
    for (; pages->name; pages++)
        if (write_page(results, pages, plotted, err))
            return -1;
    return 0;
}

int staff_pages_write_runs(struct results *results, bool plotted, struct error *err)
{
    store_exec(results->store, "staff_lay_out_runs");
    return write_pages(results, about_runs, plotted, err);
}

int staff_pages_write_grades(struct results *results, struct error *err)
{
    return write_pages(results, about_grades, false, err);
}

uint64_t staff_pages_fingerprint_runs(uint64_t so_far, const struct results *results)
{
    for (const struct staff_page *page = about_runs; page->name; page++) {
        SCOPED(page_files_free) struct page_files files = {0};
        list_files(results, page, &files);
        for (size_t i = 0; i < files.paths.count; i++)
            so_far = manifest_fingerprint_file(so_far, files.paths.items[i]);
    }
    return so_far;
}
