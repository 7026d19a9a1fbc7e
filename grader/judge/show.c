#include "judge/show.h"

#include <string.h>

#include "base/text.h"
#include "course/rules.h"
#include "course/shape.h"
#include "judge/causes.h"
#include "judge/show_times.h"

enum { BRIEF_OUTPUT_LINES = 6, BRIEF_NAMES = 8 };

struct showing {
    struct buffer *text;
    const struct run_result *result;
    struct show_options options;
    struct list *causes; /* of each case */
    struct list told;    /* the causes that have been shown */
};

static void show_output(const struct showing *showing, const struct judgement *judgement)
{
    bool whole = showing->options.verbose || showing->options.printing;
    SCOPED_LIST struct list lines = {0};
    list_split(&lines, whole || verdict_is_failure(judgement->verdict) ? judgement->output : "",
               "\n");
    size_t shown = whole || lines.count <= BRIEF_OUTPUT_LINES ? lines.count : BRIEF_OUTPUT_LINES;
    for (size_t i = 0; i < shown; i++)
        buffer_printf(showing->text, "    | %s\n", lines.items[i]);
    if (shown < lines.count)
        buffer_add_text(showing->text, "    | ... (CASE= or VERBOSE=true shows more)\n");
    else if (shown && strlen(judgement->output) == sizeof judgement->output - 1)
        buffer_printf(showing->text, "    | ... (only the first %zu KiB are kept)\n",
                      sizeof judgement->output >> 10);
}

static void show_remark(struct buffer *text, const char *remark)
{
    SCOPED_LIST struct list lines = {0};
    list_split(&lines, remark, "\n");
    for (size_t i = 0; i < lines.count; i++)
        buffer_printf(text, "    %s\n", lines.items[i]);
}

/* Names the other cases that have the cause, after its first showing. */
static void show_others(struct showing *showing, size_t index, const char *cause)
{
    if (list_has(&showing->told, cause))
        return;
    list_add(&showing->told, cause);
    SCOPED_LIST struct list names = {0};
    size_t count = 0;
    const struct exercise *own = showing->result->cases[index].test->exercise;
    for (size_t i = 0; i < showing->result->case_count; i++) {
        const struct testcase *test = showing->result->cases[i].test;
        if (i != index && list_has(&showing->causes[i], cause) && count++ < BRIEF_NAMES)
            list_addf(&names, "%s%s%s", test->exercise == own ? "" : test->exercise->name,
                      test->exercise == own ? "" : "/", test->name);
    }
    SCOPED_FREE char *joined = list_join(&names, ", ");
    if (count && !showing->options.verbose)
        buffer_printf(showing->text, "      Likewise in %zu more case%s: %s%s\n", count,
                      text_plural(count), joined, count > BRIEF_NAMES ? ", ..." : "");
}

static void show_case(struct showing *showing, size_t index)
{
    const struct case_result *outcome = &showing->result->cases[index];
    const struct judgement *judgement = &outcome->judgement;
    const struct testcase *test = outcome->test;
    const struct list *causes = &showing->causes[index];
    struct buffer *text = showing->text;
    buffer_printf(text, "%s/%s: %s", test->exercise->name, test->name,
                  verdict_name(judgement->verdict));
    if (!showing->options.emulated)
        show_time(text, outcome, showing->options.verbose);
    buffer_add_text(text, "\n");

    SCOPED_FREE char *shape = shape_describe(test);
    if (showing->options.verbose || causes->count)
        buffer_printf(text, "    shape: %s\n", shape);
    if (*judgement->detail)
        buffer_printf(text, "    %s\n", judgement->detail);
    if (outcome->unranked)
        buffer_printf(text, "    It would earn no rank. %s\n", outcome->unranked);
    if (cause_has_warning(showing->result, outcome))
        buffer_printf(text, "    warning: %s\n", judgement->warning);
    for (size_t i = 0; i < causes->count; i++)
        show_others(showing, index, causes->items[i]);
    if (!showing->options.emulated)
        show_time_details(text, outcome);
    show_remark(text, judgement->remark);
    show_output(showing, judgement);
}

static bool has_news(const struct showing *showing, size_t index)
{
    const struct case_result *outcome = &showing->result->cases[index];
    const struct judgement *judgement = &outcome->judgement;
    for (size_t i = 0; i < showing->causes[index].count; i++)
        if (!list_has(&showing->told, showing->causes[index].items[i]))
            return true;
    return showing->options.verbose || (showing->options.printing && *judgement->output) ||
           *judgement->remark || (outcome->sample_count && !showing->options.emulated);
}

static void show_cases(struct showing *showing, bool failed)
{
    const struct exercise *unbuilt = NULL;
    for (size_t i = 0; i < showing->result->case_count; i++) {
        const struct case_result *outcome = &showing->result->cases[i];
        if (!outcome->wanted || outcome->test->exercise == unbuilt ||
            verdict_is_failure(outcome->judgement.verdict) != failed)
            continue;
        if (outcome->judgement.verdict == VERDICT_NOT_BUILT) {
            unbuilt = outcome->test->exercise;
            buffer_printf(showing->text, "%s: not_built\n    %s\n", unbuilt->name,
                          outcome->judgement.detail);
        } else if (has_news(showing, i)) {
            show_case(showing, i);
        }
    }
}

static void show_mistakes(struct buffer *text, const struct run_result *result)
{
    size_t certain = 0;
    for (size_t i = 0; i < result->mistake_count; i++) {
        const struct testcase *test = result->mistakes[i].test;
        const struct reported_mistake *mistake = &result->mistakes[i].reported;
        buffer_printf(text, "\n%s%s: %s\n", mistake->is_hint ? "perhaps " : "", mistake->rule,
                      mistake->text);
        if (*mistake->cure)
            buffer_printf(text, "    Cure: %s\n", mistake->cure);
        buffer_printf(text, "    First seen in %s/%s\n", test->exercise->name, test->name);
        certain += !mistake->is_hint;
    }
    if (certain)
        buffer_printf(text, "\nThe checks found %zu mistake%s. Mend %s even where cases pass.\n",
                      certain, text_plural(certain), certain == 1 ? "it" : "them");
}

static const char *consequence(const char *severity)
{
    if (text_equal(severity, "violation"))
        return "is a violation of the rules, and would earn no points";
    return text_equal(severity, "deduction") ? "could cost a deduction"
                                             : "would be shown to staff for review";
}

void show_findings(struct buffer *text, const struct run_result *result)
{
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding *finding = &result->findings[i];
        buffer_printf(text, "\nWarning: %s %s (%s).\n",
                      *finding->problem ? finding->problem : "this", consequence(finding->severity),
                      finding->rule);
        /* The mistakes have been shown in full. */
        if (!rules_is_of_checks(finding->rule))
            buffer_printf(text, "    %s\n", finding->detail);
    }
    if (result->is_unanalysed)
        buffer_add_text(text,
                        "\nThe checks for races did not run, since this does not build for the "
                        "emulator. BACKEND=emulator shows why.\n");
}

void show_result(struct buffer *text, const struct run_result *result, struct show_options options)
{
    SCOPED_FREE struct list *causes = xcalloc(result->case_count, sizeof *causes);
    for (size_t i = 0; i < result->case_count; i++)
        if (result->cases[i].wanted)
            cause_list(result, &result->cases[i], &causes[i]);
    struct showing showing = {text, result, options, .causes = causes};
    show_cases(&showing, true);
    show_cases(&showing, false);
    show_mistakes(text, result);
    show_findings(text, result);
    list_free(&showing.told);
    for (size_t i = 0; i < result->case_count; i++)
        list_free(&causes[i]);
}
