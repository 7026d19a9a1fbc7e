/* Adds up each student's total and writes down why, a line for each step. */
#include "score/scorer.h"

#include <math.h>

#include "base/text.h"

/* One student's lines so far. */
struct statement {
    const struct scorer *scorer;
    struct store *store;
    struct query *student; /* at their row of score_students */
    const char *student_id;
    int64_t submission_id; /* 0 if none has been judged */
    struct account account;
    int lines;
};

static void add_line(struct statement *statement, const char *kind, const char *subject,
                     double points, const char *text)
{
    store_exec_positional(statement->store, "score_add_line", "tittdt", statement->student_id,
                          statement->lines++, kind, subject, points, text);
}

static void add_notes(struct statement *statement)
{
    SCOPED_QUERY struct query *note =
        store_query_positional(statement->store, "score_notes", "t", statement->student_id);
    while (query_next(note))
        add_line(statement, "note", query_text(note, "subject"), NAN, query_text(note, "text"));
}

static void describe_base(struct query *problem, struct buffer *text)
{
    int passed = (int)query_int(problem, "passed"), failed = (int)query_int(problem, "failed");
    int unchecked = (int)query_int(problem, "unchecked");
    bool withheld = query_int(problem, "withheld"),
         only_trivial = query_int(problem, "only_trivial");
    double points = query_real(problem, "max_base");
    if (unchecked && !failed && !withheld && (!passed || only_trivial)) {
        buffer_printf(text, "its %g points wait for the %d case%s that could not be checked yet",
                      points, unchecked, text_plural(unchecked));
        return;
    }
    buffer_printf(
        text, "passed %d of %d case%s, or %g of %g by weight, for that share of %g points", passed,
        passed + failed, text_plural(passed + failed), query_real(problem, "passed_weight"),
        query_real(problem, "checked_weight"), points);
    if (unchecked)
        buffer_printf(text, "; %d more could not be checked yet, which costs nothing", unchecked);
    if (withheld)
        buffer_add_text(text, "; a violation withholds them");
    else if (only_trivial)
        buffer_add_text(text, "; trivial cases score only beside a passed ordinary one");
}

static void add_base(struct statement *statement, struct query *problem)
{
    SCOPED_BUFFER struct buffer text = {0};
    describe_base(problem, &text);
    double base = query_real(problem, "base");
    statement->account.base = points_round(statement->account.base + base);
    add_line(statement, "base", query_text(problem, "name"), base, text.data);
}

static void add_bonus(struct statement *statement, struct query *problem)
{
    const char *name = query_text(problem, "name"), *unranked = query_text(problem, "unranked");
    int contests = (int)query_int(problem, "contests");
    double bonus = points_round(query_real(problem, "bonus"));
    SCOPED_FREE char *text =
        *unranked ? xasprintf("not ranked: %s", unranked)
                  : xasprintf("ranked in %d of %d timed case%s, for a share of %g points by rank",
                              (int)query_int(problem, "ranks"), contests, text_plural(contests),
                              query_real(problem, "max_bonus"));
    statement->account.bonus = points_round(statement->account.bonus + bonus);
    add_line(statement, "bonus", name, bonus, text);
    store_exec_positional(statement->store, "score_set_bonus", "ltd", statement->submission_id,
                          name, bonus);
}

static void add_problems(struct statement *statement)
{
    SCOPED_QUERY struct query *problem =
        store_query_positional(statement->store, "score_problems", "ll", statement->submission_id,
                               query_int(statement->student, "run_id"));
    while (query_next(problem)) {
        add_base(statement, problem);
        if (query_int(problem, "contests") && query_real(problem, "max_bonus") > 0)
            add_bonus(statement, problem);
    }
}

static void add_deductions(struct statement *statement)
{
    int late_days = (int)query_int(statement->student, "late_days");
    SCOPED_QUERY struct query *finding =
        store_query_positional(statement->store, "score_deductions", "tl", statement->student_id,
                               statement->submission_id);
    while (query_next(finding)) {
        const char *rule = query_text(finding, "rule");
        struct cost cost = scorer_cost(statement->scorer, rule, late_days);
        double taken = account_charge(&statement->account, cost);
        SCOPED_FREE char *text = xasprintf("%s (costs %g%s)", query_text(finding, "detail"),
                                           cost.amount, cost.percent ? "%" : "");
        add_line(statement, "deduction", rule, 0 - taken, text);
        store_exec_positional(statement->store, "score_set_deduction", "tlttd",
                              statement->student_id, statement->submission_id,
                              query_text(finding, "problem"), rule, taken);
    }
}

static void add_marks(struct statement *statement)
{
    SCOPED_QUERY struct query *mark =
        store_query_positional(statement->store, "score_marks", "t", statement->student_id);
    while (query_next(mark)) {
        double points = query_real(mark, "points");
        add_line(statement, "mark", query_text(mark, "label"),
                 isnan(points) ? NAN : account_mark(&statement->account, points),
                 query_text(mark, "comment"));
    }
}

static void add_up(const struct scorer *scorer, struct query *student)
{
    struct statement statement = {
        .scorer = scorer,
        .store = scorer->store,
        .student = student,
        .student_id = query_text(student, "student_id"),
        .submission_id = query_int(student, "judged_id"),
    };
    const struct account *account = &statement.account;
    if (query_int(student, "has_total")) {
        add_problems(&statement);
        add_deductions(&statement);
        add_marks(&statement);
        store_exec_positional(scorer->store, "score_set_total", "tdddd", statement.student_id,
                              account->base, account->bonus, account->deductions,
                              account_total(account));
    }
    add_notes(&statement);
}

void scorer_total(const struct scorer *scorer)
{
    store_exec(scorer->store, "score_mark_provisional");
    SCOPED_QUERY struct query *student = store_query(scorer->store, "score_students");
    while (query_next(student))
        add_up(scorer, student);
    store_exec(scorer->store, "score_rank_totals");
}
