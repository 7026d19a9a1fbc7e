#include "scoreboard/class_files.h"

#include <stdio.h>

#include "base/fingerprint.h"
#include "scoreboard/data_files.h"
#include "scoreboard/private.h"
#include "scoreboard/speed_pages.h"
#include "scoreboard/staff_pages.h"
#include "scoreboard/template.h"

/* A file is made from a template or by a function. */
struct class_file {
    const char *name;
    const char *template;
    void (*make)(struct store *store, FILE *part, struct buffer *text, struct draft *draft);
    const struct class_file *part; /* what is copied into it */
    bool for_public;               /* it names nobody */
    bool open_to_others;
};

enum { JSON_PART, PUBLIC_PART };

static const struct class_file parts[] = {
    [JSON_PART] = {".reports/runs.jsonl", .make = data_files_json_runs},
    [PUBLIC_PART] = {".reports/public-runs.html", "public-runs.html", .for_public = true},
};

static const struct class_file reports[] = {
    {"grades.csv", .make = data_files_csv},
    {"grades.json", .make = data_files_json, .part = &parts[JSON_PART]},
    {"public/index.html", "public.html", .part = &parts[PUBLIC_PART], .for_public = true,
     .open_to_others = true},
};

uint64_t class_files_fingerprint_parts(const struct results *results)
{
    uint64_t files = FINGERPRINT_START;
    for (size_t i = 0; i < COUNT(parts); i++) {
        SCOPED_FREE char *path = path_join(results->path, parts[i].name);
        files = manifest_fingerprint_file(files, path);
    }
    return staff_pages_fingerprint_runs(speed_pages_fingerprint(results, files), results);
}

static void close_stream(FILE **stream)
{
    if (*stream)
        fclose(*stream);
}

static int fill_page(struct store *store, const struct class_file *file, bool plotted, FILE *part,
                     struct buffer *page, struct draft *draft, struct error *err)
{
    SCOPED_TEMPLATE struct template *template = template_load(file->template, err);
    if (!template)
        return -1;
    template_set_part(template, part);
    SCOPED_QUERY struct query *class = store_query(
        store, "report_class", BIND("public", file->for_public), BIND("plotted", plotted));
    if (query_next(class))
        template_fill(template, store, class, page, draft);
    return 0;
}

static int write_file(struct results *results, const struct class_file *file, bool plotted,
                      struct error *err)
{
    SCOPED_FREE char *path = path_join(results->path, file->name);
    SCOPED_FREE char *part_path = file->part ? path_join(results->path, file->part->name) : NULL;
    SCOPED(close_stream) FILE *part = part_path ? fopen(part_path, "re") : NULL;
    if (part_path && !part)
        return error_errno(err, "cannot read '%s'", part_path);
    SCOPED_DRAFT struct draft draft = {0};
    if (file->open_to_others ? draft_open(&draft, path, 0666, err)
                             : private_open(&draft, path, err))
        return -1;

    SCOPED_BUFFER struct buffer text = {0};
    if (file->make)
        file->make(results->store, part, &text, &draft);
    else if (fill_page(results->store, file, plotted, part, &text, &draft, err))
        return -1;
    if (part && ferror(part))
        return error_errno(err, "cannot read '%s'", part_path);
    draft_add(&draft, text.data, text.length);
    return store_check(results->store, err) ? -1 : draft_commit(&draft, false, err);
}

static int write_parts(struct results *results, struct manifest *manifest, struct error *err)
{
    manifest->plotted = store_exec(results->store, "report_lay_out_plots");
    for (size_t i = 0; i < COUNT(parts); i++)
        if (write_file(results, &parts[i], manifest->plotted, err))
            return -1;
    if (speed_pages_write(results, err) || staff_pages_write_runs(results, manifest->plotted, err))
        return -1;
    manifest->runs_files = class_files_fingerprint_parts(results);
    return 0;
}

int class_files_write(struct results *results, struct update *update, struct error *err)
{
    if (update->runs_stale && write_parts(results, &update->manifest, err))
        return -1;
    for (size_t i = 0; i < COUNT(reports); i++)
        if (write_file(results, &reports[i], update->manifest.plotted, err))
            return -1;
    return staff_pages_write_grades(results, err);
}
