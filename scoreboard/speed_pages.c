#include "scoreboard/speed_pages.h"

#include <unistd.h>

#include "base/files.h"
#include "scoreboard/manifest.h"
#include "scoreboard/template.h"

static void list_pages(const struct results *results, struct list *paths)
{
    SCOPED_FREE char *folder = path_join(results->path, "public");
    folder_match(folder, "speed-[0-9]*.html", paths);
}

uint64_t speed_pages_fingerprint(const struct results *results, uint64_t so_far)
{
    SCOPED_LIST struct list paths = {0};
    list_pages(results, &paths);
    for (size_t i = 0; i < paths.count; i++)
        so_far = manifest_fingerprint_file(so_far, paths.items[i]);
    return so_far;
}

int speed_pages_write(struct results *results, struct error *err)
{
    SCOPED_TEMPLATE struct template *template = template_load("public-case.html", err);
    if (!template)
        return -1;
    SCOPED_LIST struct list old = {0}, names = {0};
    list_pages(results, &old);
    SCOPED_QUERY struct query *test = store_query(results->store, "public_cases");
    while (query_next(test)) {
        list_addf(&names, "speed-%s.html", query_text(test, "slot"));
        SCOPED_FREE char *path =
            xasprintf("%s/public/%s", results->path, names.items[names.count - 1]);
        SCOPED_BUFFER struct buffer page = {0};
        template_fill(template, results->store, test, &page, NULL);
        if (store_check(results->store, err) || file_write(path, page.data, page.length, err))
            return -1;
    }
    if (store_check(results->store, err))
        return -1;
    for (size_t i = 0; i < old.count; i++)
        if (!list_has(&names, path_name(old.items[i])))
            unlink(old.items[i]);
    return 0;
}
