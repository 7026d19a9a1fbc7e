#include "authoring/expected.h"

#include <fnmatch.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"

struct expectation {
    const char *status, *violations, *deductions;
    int64_t speed;
    char *name, *id;
    struct config config;
};

static const struct field sample_fields[] = {
    FIELD_TEXT(struct expectation, status, "graded"),
    FIELD_TEXT(struct expectation, violations, ""),
    FIELD_TEXT(struct expectation, deductions, ""),
    FIELD_INT(struct expectation, speed, "0", 0, 1000),
    {0},
};

struct comparer {
    struct store *store;
    const struct assignment *assignment;
    struct list *differences;
};

static int expectation_load(struct expectation *sample, const char *folder, struct error *err)
{
    SCOPED_LIST struct list parts = {0};
    list_split(&parts, folder, "/");
    sample->name = xstrdup(parts.count ? parts.items[parts.count - 1] : "");
    sample->id = xasprintf("%.*s", (int)strcspn(sample->name, "-"), sample->name);
    SCOPED_FREE char *path = path_join(folder, "expected.ini");
    if (config_load(path, &sample->config, err))
        return -1;
    if (!config_section(&sample->config, "verdicts"))
        return error_set(err, "%s: needs the section [verdicts]", path);
    return section_bind(config_section(&sample->config, "sample"), sample_fields, sample, NULL,
                        err);
}

static void expectation_free(struct expectation *sample)
{
    free(sample->name);
    free(sample->id);
    config_free(&sample->config);
}

static void compare(const struct comparer *comparer, const struct expectation *sample,
                    const char *what, const char *expected, const char *got, const char *detail)
{
    if (!text_equal(expected, got))
        list_addf(comparer->differences, "%s: %s: expected %s, got %s%s%.*s", sample->name, what,
                  *expected ? expected : "none", *got ? got : "none", *detail ? ": " : "",
                  (int)strcspn(detail, "\n"), detail);
}

static char *sorted_words(const char *text)
{
    SCOPED_LIST struct list words = {0};
    list_split(&words, text, " ,");
    list_sort(&words);
    return list_join(&words, " ");
}

static void compare_findings(const struct comparer *comparer, const struct expectation *sample,
                             const char *severity, const char *stated)
{
    SCOPED_QUERY struct query *row =
        store_query(comparer->store, "sample_findings", BIND("student_id", sample->id),
                    BIND("severity", severity), BIND("stated", stated));
    query_next(row);
    SCOPED_FREE char *what = xasprintf("%ss", severity);
    SCOPED_FREE char *expected = sorted_words(stated);
    SCOPED_FREE char *got = sorted_words(query_text(row, "names"));
    compare(comparer, sample, what, expected, got, query_text(row, "detail"));
}

static const char *stated_verdict(const struct expectation *sample, const char *name)
{
    const struct section *verdicts = config_section(&sample->config, "verdicts");
    for (size_t i = verdicts->count; i--;)
        if (fnmatch(verdicts->settings[i].key, name, 0) == 0)
            return verdicts->settings[i].value;
    return "a line in [verdicts]";
}

static void compare_verdict(const struct comparer *comparer, const struct expectation *sample,
                            const struct testcase *test, bool emulated)
{
    SCOPED_FREE char *name = xasprintf("%s/%s", test->exercise->name, test->name);
    const char *expected = stated_verdict(sample, name);
    if (emulated && test->gpu_only && !text_equal(expected, "not_built"))
        expected = "needs_gpu";
    SCOPED_QUERY struct query *row =
        store_query(comparer->store, "sample_verdict", BIND("student_id", sample->id),
                    BIND("problem", test->exercise->name), BIND("case_name", test->name));
    query_next(row);
    compare(comparer, sample, name, expected, query_text(row, "verdict"),
            query_text(row, "detail"));
}

static void compare_sample(const struct comparer *comparer, const struct expectation *sample)
{
    SCOPED_QUERY struct query *grade =
        store_query(comparer->store, "sample_grade", BIND("student_id", sample->id));
    query_next(grade);
    const char *status = query_text(grade, "status");
    compare(comparer, sample, "status", sample->status, status, query_text(grade, "detail"));
    /* All else would only repeat that. */
    if (!text_equal(status, sample->status))
        return;
    compare_findings(comparer, sample, "violation", sample->violations);
    compare_findings(comparer, sample, "deduction", sample->deductions);
    const struct assignment *assignment = comparer->assignment;
    for (size_t i = 0; i < assignment->exercise_count; i++)
        for (size_t j = 0; j < assignment->exercises[i].case_count; j++)
            compare_verdict(comparer, sample, &assignment->exercises[i].cases[j],
                            query_int(grade, "emulated"));
}

static void compare_speeds(const struct comparer *comparer, const struct expectation *fast,
                           const struct expectation *slow)
{
    if (!fast->speed || fast->speed >= slow->speed)
        return;
    SCOPED_QUERY struct query *row = store_query(comparer->store, "sample_not_ahead",
                                                 BIND("fast", fast->id), BIND("slow", slow->id));
    while (query_next(row))
        list_addf(comparer->differences,
                  "%s: %s: expected to rank ahead of %s, got %.3f ms against %.3f ms", fast->name,
                  query_text(row, "name"), slow->name, query_real(row, "own_ms"),
                  query_real(row, "other_ms"));
}

int expected_compare(struct store *store, const struct assignment *assignment,
                     const struct list *folders, struct list *differences, struct error *err)
{
    struct comparer comparer = {store, assignment, differences};
    SCOPED_FREE struct expectation *samples = xcalloc(folders->count, sizeof *samples);
    int status = 0;
    for (size_t i = 0; !status && i < folders->count; i++)
        status = expectation_load(&samples[i], folders->items[i], err);
    for (size_t i = 0; !status && i < folders->count; i++) {
        compare_sample(&comparer, &samples[i]);
        for (size_t j = 0; j < folders->count; j++)
            compare_speeds(&comparer, &samples[i], &samples[j]);
    }
    for (size_t i = 0; i < folders->count; i++)
        expectation_free(&samples[i]);
    return status ? -1 : store_check(store, err);
}
