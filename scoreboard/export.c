#include "scoreboard/export.h"

#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "scoreboard/platform_sheet.h"
#include "scoreboard/private.h"

static const struct platform {
    const char *name;
    const char *query; /* for a student's result file; NULL if the platform has a gradebook */
    const char *suffix;
} platforms[] = {
    {"canvas", NULL, ".csv"},
    {"moodle", NULL, ".csv"},
    {"gradescope", "export_gradescope", ".json"},
    {"autolab", "export_autolab", ".txt"},
};

static void make_result(struct store *store, const struct platform *platform, int64_t student,
                        struct buffer *content)
{
    SCOPED_QUERY struct query *explanation =
        store_query(store, "export_explanation", BIND("student", student));
    if (!query_next(explanation))
        return;
    SCOPED_QUERY struct query *result =
        store_query(store, platform->query, BIND("student", student),
                    BIND("explanation", query_text(explanation, "text")));
    if (query_next(result))
        buffer_add_text(content, query_text(result, "content"));
}

static int write_results(struct store *store, const struct platform *platform, const char *only_id,
                         const char *path, struct tally *tally, struct error *err)
{
    SCOPED_PRIVATE_FOLDER struct private_folder folder =
        private_folder_at("", path, platform->suffix);
    SCOPED_QUERY struct query *student =
        store_query(store, "export_students", BIND("only_id", only_id));
    bool anyone = false;
    for (; query_next(student); anyone = true) {
        const char *id = query_text(student, "student_id");
        if (query_int(student, "excused")) {
            tally_add(tally, FATE_EXCUSED, id);
        } else if (!tally_hold(tally, student)) {
            SCOPED_BUFFER struct buffer content = {0};
            make_result(store, platform, query_int(student, "student"), &content);
            if (store_check(store, err))
                return -1;
            if (only_id)
                fputs(buffer_text(&content), stdout);
            else if (private_folder_write(&folder, id, &content, err))
                return -1;
            tally_export(tally, student);
        }
    }
    if (store_check(store, err))
        return -1;
    if (only_id)
        return anyone ? 0 : error_set(err, "no student has the id '%s'", only_id);
    /* An earlier export must not stand in for a grade that is now held back. */
    private_folder_sweep(&folder);
    return 0;
}

static int write_gradebook(struct store *store, const struct export *export, const char *path,
                           struct tally *tally, struct error *err)
{
    SCOPED_BUFFER struct buffer filled = {0};
    if (platform_sheet_fill(store, export, &filled, tally, err))
        return -1;
    return tally->students[FATE_EXPORTED].count ? private_write(path, &filled, err) : 0;
}

static const struct platform *check_request(const struct export *export, struct error *err)
{
    const struct platform *platform = platforms;
    while (platform < platforms + COUNT(platforms) && !text_equal(platform->name, export->platform))
        platform++;
    const char *mistake = NULL;
    if (platform == platforms + COUNT(platforms))
        mistake = "the platforms are canvas, moodle, gradescope and autolab";
    else if (!platform->query && !export->gradebook)
        mistake = "name the gradebook that you downloaded from it";
    else if (!platform->query && export->student_id)
        mistake = "--id is for gradescope and autolab";
    else if (platform->query && (export->gradebook || export->column || export->cap ||
                                 export->part || !isnan(export->out_of) || export->output))
        mistake = "a gradebook and the options for one are for canvas and moodle";
    else if (export->comments && !text_equal(platform->name, "moodle"))
        mistake = "--comments is for moodle";
    else if (export->part && !text_equal(export->part, "total") &&
             !text_equal(export->part, "bonus") && !text_equal(export->part, "rest"))
        mistake = "--part is total, bonus or rest";
    if (mistake)
        (void)error_set(err, "cannot export to '%s': %s", export->platform, mistake);
    return mistake ? NULL : platform;
}

/* A gradebook takes only totals unless it has comments, and a result file has every case. */
static void take_snapshot(struct store *store, bool has_details)
{
    int64_t students = store_exec(store, "snapshot_begin");
    for (int64_t student = 1; has_details && student <= students; student++)
        store_exec(store, "snapshot_student", BIND("student", student), BIND("all_cases", 1));
    store_exec(store, "snapshot_end");
}

int export_grades(struct results *results, const struct export *export, struct error *err)
{
    const struct platform *platform = check_request(export, err);
    if (!platform)
        return -1;
    struct store *store = results->store;
    take_snapshot(store, platform->query || export->comments);
    store_exec(store, "export_prepare", BIND("insist", export->insist), BIND("part", export->part),
               BIND("out_of", export->out_of));

    SCOPED_FREE char *usual = xasprintf("%s/exports/%s%s", results->path, platform->name,
                                        platform->query ? "" : platform->suffix);
    const char *path = export->output ? export->output : usual;
    SCOPED_TALLY struct tally tally = {0};
    if (platform->query ? write_results(store, platform, export->student_id, path, &tally, err)
                        : write_gradebook(store, export, path, &tally, err))
        return -1;

    tally_print(&tally);
    size_t exported = tally.students[FATE_EXPORTED].count;
    if (!exported)
        return error_set(err, "there is no grade to export, so nothing was written");
    if (!export->student_id)
        printf("Wrote %zu grade%s to %s\n", exported, text_plural(exported), path);
    return tally_has_left_out(&tally);
}
