#include "gradebook/known.h"

#include <stdio.h>
#include <string.h>

#include "base/encoding.h"
#include "base/files.h"
#include "base/scratch.h"
#include "compile/source.h"
#include "intake/names.h"
#include "intake/unpack.h"
#include "sandbox/jail.h"
#include "similarity/code.h"

/* As much as a run keeps. */
enum { MOST_FILE_BYTES = 1 << 20, MOST_SOLUTION_BYTES = 4 << 20 };

struct import {
    const struct gradebook *gradebook;
    const struct known_request *request;
    char *collection;
    struct buffer *report;
    struct jail jail; /* opened for the first archive */
    size_t count;

    /* The solution that is being read. It gets its row with its first file. */
    char *name;
    int64_t id;
    size_t bytes;
};

static void import_free(struct import *import)
{
    free(import->collection);
    free(import->name);
    jail_close(&import->jail);
}

static char *collection_of(const char *path)
{
    char *name = text_from_bytes(path, strlen(path));
    for (size_t end = strlen(name); end > 1 && name[end - 1] == '/';)
        name[--end] = '\0';
    return name;
}

/* `entry` is NULL if the collection is one solution. */
static void begin_solution(struct import *import, const char *entry)
{
    SCOPED_FREE char *name =
        entry ? path_join(import->collection, entry) : xstrdup(import->collection);
    free(import->name);
    import->name = text_from_bytes(name, strlen(name));
    import->id = 0;
    import->bytes = 0;
}

static void add_source(struct import *import, const char *name, const struct buffer *content)
{
    struct store *store = import->gradebook->results->store;
    SCOPED_FREE char *path = text_from_bytes(name, strlen(name));
    if (content->length > MOST_FILE_BYTES ||
        import->bytes + content->length > MOST_SOLUTION_BYTES) {
        buffer_printf(import->report, "Left out %s of %s: it is too large.\n", path, import->name);
        return;
    }
    if (!content->length)
        return;
    if (!import->id) {
        import->id =
            store_exec(store, "known_add", BIND("collection", import->collection),
                       BIND("name", import->name), BIND("is_allowed", import->request->is_allowed),
                       BIND("added_by", import->request->added_by));
        import->count++;
    }
    import->bytes += content->length;
    store_exec(store, "known_add_source", BIND("known_id", import->id), BIND("path", path),
               BIND("content", content));
}

/* Code in an unknown encoding still compares, since only its comments and strings are in doubt. */
static int add_file(struct import *import, const char *path, const char *name, struct error *err)
{
    SCOPED_BUFFER struct buffer bytes = {0}, text = {0};
    if (!code_is_source(name) || source_is_clutter(name))
        return 0;
    if (file_read_start(path, MOST_FILE_BYTES + 1, &bytes, err))
        return -1;
    bool decoded = encoding_decode(buffer_text(&bytes), bytes.length,
                                   import->gradebook->assignment->encoding, &text);
    add_source(import, name, decoded ? &text : &bytes);
    return 0;
}

typedef int (*file_adder)(struct import *import, const char *path, const char *name,
                          struct error *err);

static int add_folder(struct import *import, const char *folder, file_adder add, struct error *err)
{
    SCOPED_LIST struct list files = {0};
    if (folder_walk(folder, &files, err))
        return -1;
    for (size_t i = 0; i < files.count; i++) {
        SCOPED_FREE char *path = path_join(folder, files.items[i]);
        if (add(import, path, files.items[i], err))
            return -1;
    }
    return 0;
}

static int add_file_or_archive(struct import *import, const char *path, const char *name,
                               struct error *err)
{
    if (!name_is_archive(name) || source_is_clutter(name))
        return add_file(import, path, name, err);
    const struct gradebook *gradebook = import->gradebook;
    struct jail *jail = import->request->no_sandbox ? NULL : &import->jail;
    SCOPED_FREE char *absolute = realpath(path, NULL);
    SCOPED_SCRATCH struct scratch tree = {0};
    SCOPED_UNPACKED struct unpacked unpacked = {0};
    if (!absolute)
        return error_errno(err, "cannot find '%s'", path);
    if ((jail && !jail->options.count && jail_open(jail, NULL, NULL, err)) ||
        scratch_make(&tree, err) ||
        unpack_upload(gradebook->course, jail, &gradebook->assignment->limits, absolute,
                      path_name(path), tree.path, &unpacked, err))
        return -1;
    if (!unpacked.rejection)
        return add_folder(import, tree.path, add_file, err);
    buffer_printf(import->report, "Left out an archive of %s: %s\n", import->name,
                  unpacked.rejection);
    return 0;
}

static int add_entries(struct import *import, const char *folder, struct error *err)
{
    SCOPED_LIST struct list entries = {0};
    if (folder_list(folder, &entries, err))
        return -1;
    for (size_t i = 0; i < entries.count; i++) {
        SCOPED_FREE char *path = path_join(folder, entries.items[i]);
        if (source_is_clutter(entries.items[i]))
            continue;
        begin_solution(import, entries.items[i]);
        if (folder_exists(path) ? add_folder(import, path, add_file_or_archive, err)
                                : add_file_or_archive(import, path, entries.items[i], err))
            return -1;
    }
    return 0;
}

static int add_results(struct import *import, const char *path, struct error *err)
{
    SCOPED_FREE char *absolute = realpath(path, NULL);
    if (absolute && text_equal(absolute, import->gradebook->results->path))
        return error_set(err, "'%s' is this class, which is always compared with itself", path);
    SCOPED_RESULTS struct results earlier = {0};
    if (results_open(&earlier, path, NULL, RESULTS_READ, err))
        return -1;
    SCOPED_QUERY struct query *run = store_query(earlier.store, "known_earlier_runs");
    while (query_next(run)) {
        begin_solution(import, query_text(run, "entrant"));
        SCOPED_QUERY struct query *file =
            store_query(earlier.store, "copies_sources", BIND("run_id", query_int(run, "run_id")),
                        BIND("known_id", 0));
        while (query_next(file)) {
            SCOPED_BUFFER struct buffer content = {0};
            const char *bytes = query_text(file, "content");
            buffer_add(&content, bytes, query_bytes(file, "content"));
            add_source(import, query_text(file, "path"), &content);
        }
    }
    return store_check(earlier.store, err);
}

static int add_path(struct import *import, const char *path, struct error *err)
{
    SCOPED_FREE char *database = path_join(path, "grades.db");
    if (!file_exists(path))
        return error_errno(err, "cannot find '%s'", path);
    if (folder_exists(path))
        return file_exists(database) ? add_results(import, path, err)
                                     : add_entries(import, path, err);
    begin_solution(import, NULL);
    return add_file_or_archive(import, path, path_name(path), err);
}

int known_add(const struct gradebook *gradebook, const struct known_request *request,
              const char *path, struct buffer *report, struct error *err)
{
    struct store *store = gradebook->results->store;
    SCOPED(import_free)
    struct import import = {gradebook, request, collection_of(path), .report = report};
    store_exec(store, "known_remove", BIND("collection", import.collection));
    if (add_path(&import, path, err) || store_check(store, err))
        return -1;
    if (!import.count)
        return error_set(err,
                         "'%s' holds no C, C++ or CUDA source that can be read; a zip of many "
                         "archives must be unpacked first",
                         import.collection);
    buffer_printf(report, "%s %zu solution%s from %s.\n", request->is_allowed ? "Allowed" : "Added",
                  import.count, text_plural(import.count), import.collection);
    return 0;
}

int known_remove(struct store *store, const char *path, struct buffer *report, struct error *err)
{
    SCOPED_FREE char *collection = collection_of(path);
    size_t count = store_exec(store, "known_count", BIND("collection", collection));
    store_exec(store, "known_remove", BIND("collection", collection));
    if (store_check(store, err))
        return -1;
    if (!count)
        return error_set(err, "nothing was added as '%s'; `cugrade known` lists what was",
                         collection);
    buffer_printf(report, "Removed %zu solution%s from %s.\n", count, text_plural(count),
                  collection);
    return 0;
}

int known_print(struct store *store, struct error *err)
{
    SCOPED_QUERY struct query *row = store_query(store, "known_list");
    bool any = false;
    for (; query_next(row); any = true)
        printf("%s: %s %s, added by %s on %s\n", query_text(row, "collection"),
               query_text(row, "solutions"),
               query_int(row, "is_allowed") ? "allowed" : "to compare with",
               query_text(row, "added_by"), query_text(row, "added_on"));
    if (!any)
        puts("The class is compared only with itself. `cugrade known PATH` adds other solutions.");
    return store_check(store, err);
}
