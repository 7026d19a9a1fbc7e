#include "gradebook/explain.h"

#include <stdio.h>

#include "base/moment.h"
#include "base/shell.h"
#include "base/text.h"

static void print_word(const char *word)
{
    SCOPED_BUFFER struct buffer quoted = {0};
    shell_add_word(&quoted, word);
    printf(" %s", quoted.data);
}

static void print_below(const char *text)
{
    if (*text)
        printf("%11s%s\n", "", text);
}

static void print_case(const struct results *results, const char *student_id, struct query *test)
{
    const char *name = query_text(test, "name"), *verdict = query_text(test, "verdict");
    printf("%9.3f  %-38s %s%s\n", query_real(test, "points"), name, verdict,
           query_int(test, "hidden") ? " (hidden)" : "");
    if (!query_is_null(test, "rank"))
        printf("%+9.3f    rank %s of %s with %.4g ms (%.4g to %.4g)\n", query_real(test, "bonus"),
               query_text(test, "rank"), query_text(test, "field"), query_real(test, "median_ms"),
               query_real(test, "low_ms"), query_real(test, "high_ms"));
    print_below(query_text(test, "remark"));
    if (!query_int(test, "worth_replaying"))
        return;
    printf("%11scugrade replay --results", "");
    print_word(results->path);
    print_word(student_id);
    print_word(name);
    putchar('\n');
}

static void print_cases(const struct results *results, const char *student_id)
{
    SCOPED_QUERY struct query *test =
        store_query(results->store, "explain_cases", BIND("student_id", student_id));
    for (bool first = true; query_next(test); first = false) {
        if (first)
            putchar('\n');
        print_case(results, student_id, test);
    }
}

static void print_lines(struct store *store, const char *student_id)
{
    SCOPED_QUERY struct query *line =
        store_query(store, "explain_lines", BIND("student_id", student_id));
    while (query_next(line))
        printf("%9s  %s: %s\n", query_text(line, "amount"), query_text(line, "heading"),
               query_text(line, "text"));
}

int explain_grade(struct results *results, const char *student_id, struct error *err)
{
    SCOPED_QUERY struct query *grade =
        store_query(results->store, "explain_grade", BIND("student_id", student_id));
    if (!query_next(grade))
        return store_check(results->store, err);
    printf("%s %s: %s\n", student_id, query_text(grade, "name"), query_text(grade, "status"));
    if (*query_text(grade, "team"))
        printf("in the team %s\n", query_text(grade, "team"));
    if (!query_is_null(grade, "run_id"))
        printf("%s\n", query_text(grade, "origin"));
    else if (*query_text(grade, "detail"))
        printf("%s\n", query_text(grade, "detail"));
    print_cases(results, student_id);
    putchar('\n');
    print_lines(results->store, student_id);
    if (!query_is_null(grade, "total"))
        printf("%9.2f  total%s\n", query_real(grade, "total"), query_text(grade, "standing"));
    return store_check(results->store, err);
}

int explain_history(struct results *results, const char *student_id, struct error *err)
{
    SCOPED_FREE char *zone = results_setting(results, "zone");
    SCOPED_QUERY struct query *event =
        store_query(results->store, "explain_history", BIND("student_id", student_id));
    while (query_next(event)) {
        SCOPED_FREE char *when = query_is_null(event, "at")
                                     ? xstrdup("(no time)")
                                     : moment_text(query_int(event, "at"), zone);
        SCOPED_FREE char *moment =
            query_is_null(event, "moment") ? NULL : moment_text(query_int(event, "moment"), zone);
        const char *reason = query_text(event, "reason");
        printf("%-23s  %s%s%s%s%s\n", when, query_text(event, "text"), moment ? " at " : "",
               moment ? moment : "", *reason ? ": " : "", reason);
    }
    return store_check(results->store, err);
}

int explain_findings(struct results *results, const char *student_id, struct error *err)
{
    SCOPED_QUERY struct query *finding =
        store_query(results->store, "explain_findings", BIND("student_id", student_id));
    size_t count = 0;
    for (; query_next(finding); count++) {
        printf("%-10s %s\n", query_text(finding, "student_id"), query_text(finding, "heading"));
        print_below(query_text(finding, "detail"));
        print_below(query_text(finding, "staff_detail"));
        print_below(query_text(finding, "ruling"));
    }
    if (store_check(results->store, err))
        return -1;
    printf("%zu finding%s.\n", count, text_plural(count));
    return 0;
}
