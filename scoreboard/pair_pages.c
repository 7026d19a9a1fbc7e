#include "scoreboard/pair_pages.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/fingerprint.h"
#include "scoreboard/manifest.h"
#include "scoreboard/pair_blocks.h"
#include "scoreboard/private.h"
#include "scoreboard/template.h"

enum { PAIRS_IN_A_LIST = 300 };

static bool file_ends_with(const char *path, const char *ending)
{
    SCOPED_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = (ssize_t)strlen(ending);
    SCOPED_FREE char *found = xcalloc(length, 1);
    return fd >= 0 && lseek(fd, -length, SEEK_END) >= 0 && read(fd, found, length) == length &&
           !memcmp(found, ending, length);
}

/* Closes the query. */
static void fill(struct template *template, struct store *store, struct query *row,
                 struct buffer *page)
{
    if (query_next(row))
        template_fill(template, store, row, page, NULL);
    query_close(&row);
}

static int write_pair(struct store *store, struct template *template, const char *name,
                      const char *path, const char *ending, struct error *err)
{
    SCOPED_BUFFER struct buffer page = {0};
    bool is_whole = pair_blocks_lay_out(store, name);
    fill(template, store,
         store_query(store, "pair_page", BIND("page", name), BIND("is_cut", !is_whole)), &page);
    buffer_add_text(&page, ending);
    return store_check(store, err) ? -1 : private_write(path, &page, err);
}

static int write_pairs(struct store *store, struct private_folder *folder, bool everything,
                       struct error *err)
{
    SCOPED_TEMPLATE struct template *template = template_load("pair.html", err);
    if (!template)
        return -1;
    /* An open query would keep the database locked until the last page is written. */
    SCOPED_LIST struct list names = {0}, endings = {0};
    uint64_t program = manifest_fingerprint_file(FINGERPRINT_START, "/proc/self/exe");
    SCOPED_QUERY struct query *pair = store_query(store, "pairs_all");
    while (query_next(pair)) {
        list_add(&names, query_text(pair, "page"));
        list_addf(&endings, "<!-- %016" PRIx64 " -->\n",
                  fingerprint_text(program, query_text(pair, "facts")));
    }
    for (size_t i = 0; i < names.count; i++) {
        SCOPED_FREE char *path = private_folder_claim(folder, names.items[i]);
        if ((everything || !file_ends_with(path, endings.items[i])) &&
            write_pair(store, template, names.items[i], path, endings.items[i], err))
            return -1;
    }
    return store_check(store, err);
}

static int write_lists(struct store *store, struct private_folder *folder, int64_t pairs,
                       struct error *err)
{
    SCOPED_TEMPLATE struct template *template = template_load("pair-list.html", err);
    if (!template)
        return -1;
    int lists = pairs ? (int)((pairs - 1) / PAIRS_IN_A_LIST + 1) : 1;
    for (int number = 1; number <= lists; number++) {
        SCOPED_FREE char *name = number == 1 ? xstrdup("index") : xasprintf("index-%d", number);
        SCOPED_BUFFER struct buffer page = {0};
        fill(template, store,
             store_query(store, "pairs_list_page", BIND("number", number), BIND("lists", lists),
                         BIND("rows", (int)PAIRS_IN_A_LIST)),
             &page);
        if (store_check(store, err) || private_folder_write(folder, name, &page, err))
            return -1;
    }
    return 0;
}

int pair_pages_write(struct results *results, bool everything, struct error *err)
{
    SCOPED_PRIVATE_FOLDER struct private_folder folder =
        private_folder_at(results->path, "staff/pairs", ".html");
    int64_t pairs = store_exec(results->store, "pairs_snapshot");
    if (write_pairs(results->store, &folder, everything, err) ||
        write_lists(results->store, &folder, pairs, err))
        return -1;
    private_folder_sweep(&folder);
    return 0;
}
