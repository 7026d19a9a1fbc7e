#include "score/totals.h"

#include <math.h>

#include "score/copying.h"
#include "score/entrant.h"
#include "score/findings.h"

/* One student's lines so far. */
struct statement {
    struct arena *arena;
    const struct policy *policy;
    const struct grade *grade;
    struct student_grade *student;
};

static void add_line(const struct statement *statement, const char *kind, const char *subject,
                     double points, const char *text)
{
    struct student_grade *student = statement->student;
    *ARENA_ADD(statement->arena, student->lines, student->line_count) =
        (struct grade_line){kind, subject, text, points};
}

static void add_note(const struct statement *statement, const char *subject, const char *text)
{
    add_line(statement, "note", subject, NAN, text);
}

static void describe_base(const struct problem_grade *grade, struct buffer *text)
{
    const struct case_tally *tally = &grade->tally;
    int checked = grade->passed + grade->failed, waiting = grade->unchecked - grade->left_out;
    if (grade->unchecked && !grade->failed && !grade->withheld && !tally->passed_ordinary) {
        buffer_printf(text, "its %g points wait for the %d case%s that could not be checked yet",
                      grade->problem->points, grade->unchecked, text_plural(grade->unchecked));
        return;
    }
    buffer_printf(
        text, "passed %d of %d case%s, or %g of %g by weight, for that share of %g points",
        grade->passed, checked + waiting, text_plural(checked + waiting),
        tally->ordinary_weight + tally->trivial_weight, tally->weight, grade->problem->points);
    if (waiting)
        buffer_printf(text, "; %d of them could not be checked yet, and earn%s nothing until then",
                      waiting, waiting == 1 ? "s" : "");
    if (grade->left_out)
        buffer_printf(text, "; %d more could not be checked yet, which costs nothing",
                      grade->left_out);
    if (grade->withheld)
        buffer_add_text(text, "; a violation withholds them");
    else if (grade->passed && !tally->passed_ordinary)
        buffer_add_text(text, "; trivial cases score only beside a passed ordinary one");
}

double totals_bonus(const struct grade *grade, const struct student_grade *student, size_t problem)
{
    double bonus = 0;
    for (size_t i = 0; student->has_bonus && i < grade->rank_count; i++)
        if (grade->ranks[i].problem == &grade->counting->problems[problem])
            bonus += grade->ranks[i].bonus;
    return points_round(bonus);
}

const char *totals_unranked(const struct grade *grade, const struct student_grade *student,
                            size_t problem)
{
    bool is_personal = *student->unranked && !grade->counting->problems[problem].withheld;
    return is_personal ? student->unranked : grade->unranked[problem];
}

static void add_bonus(const struct statement *statement, size_t position)
{
    const struct grade *grade = statement->grade;
    const struct case_set *cases = grade->counting->cases;
    const struct problem_grade *problem = &grade->counting->problems[position];
    const char *name = problem->problem->name, *text;
    int timed = 0, ranks = 0, bonuses = 0;
    for (size_t i = 0; i < cases->count; i++)
        timed += cases->cases[i].ranked && text_equal(cases->cases[i].problem, name);
    for (size_t i = 0; i < grade->rank_count; i++) {
        ranks += grade->ranks[i].problem == problem && grade->ranks[i].rank;
        bonuses += grade->ranks[i].problem == problem && grade->ranks[i].bonus > 0;
    }
    if (!timed || !(problem->problem->bonus > 0))
        return;
    double bonus = totals_bonus(grade, statement->student, position);
    const char *unranked = totals_unranked(grade, statement->student, position);
    if (statement->policy->curve == CURVE_SPEED && (bonus > 0 || !*unranked))
        text = arena_printf(statement->arena,
                            "timed in %d of %d case%s, for a share of %g points by speed against "
                            "the staff solution",
                            bonuses, timed, text_plural(timed), problem->problem->bonus);
    else if (*unranked)
        text = arena_printf(statement->arena, "not ranked: %s%s", unranked,
                            bonus > 0 ? "; the bonus stays" : "");
    else
        text = arena_printf(statement->arena,
                            "ranked in %d of %d timed case%s, for a share of %g points by rank",
                            ranks, timed, text_plural(timed), problem->problem->bonus);
    struct account *account = &statement->student->account;
    account->bonus = points_round(account->bonus + bonus);
    add_line(statement, "bonus", name, bonus, text);
}

static void add_problem(const struct statement *statement, size_t position)
{
    const struct problem_grade *problem = &statement->grade->counting->problems[position];
    struct account *account = &statement->student->account;
    SCOPED_BUFFER struct buffer text = {0};
    describe_base(problem, &text);
    account->base = points_round(account->base + problem->earning.base);
    add_line(statement, "base", problem->problem->name, problem->earning.base,
             arena_text(statement->arena, text.data));
    add_bonus(statement, position);
    account->earned = account->base + account->bonus;
}

static void add_deductions(const struct statement *statement)
{
    struct student_grade *student = statement->student;
    for (size_t i = 0; i < student->findings.count; i++) {
        struct finding_grade *finding = &student->findings.items[i];
        if (finding->standing.severity != SEVERITY_DEDUCTION || finding_is_dismissed(finding))
            continue;
        struct amount cost = score_cost(statement->policy, student, finding);
        finding->points = account_charge(&student->account, cost);
        add_line(statement, "deduction", finding->standing.rule, 0 - finding->points,
                 arena_printf(statement->arena, "%s (costs %g%s)", finding->standing.detail,
                              cost.value, cost.unit == UNIT_PERCENT ? "%" : ""));
    }
}

/* Losses follow gains, so that the floor of zero does not depend on the order of the decisions. */
enum mark_turn { GAINS, LOSSES, FACTORS, COMMENTS, TURN_COUNT };

static enum mark_turn turn_of(struct amount amount)
{
    if (isnan(amount.value))
        return COMMENTS;
    return amount.unit == UNIT_FACTOR ? FACTORS : amount.value < 0 ? LOSSES : GAINS;
}

/* Returns what it changed. */
static double add_mark(const struct statement *statement, const struct mark_facts *mark)
{
    struct amount amount = mark->amount;
    const char *text = mark->comment;
    double most =
        mark->is_adjustment ? INFINITY : policy_mark_maximum(statement->policy, mark->label);
    if (amount.unit != UNIT_POINTS || amount.value > most) {
        SCOPED_FREE char *given = amount_text(amount);
        text = arena_printf(statement->arena, "%s%s(%s%s)", text, *text ? " " : "", given,
                            amount.unit == UNIT_POINTS ? " is past the maximum" : "");
    }
    if (amount.unit == UNIT_POINTS && amount.value > most)
        amount.value = most;
    double points = isnan(amount.value) ? NAN : account_mark(&statement->student->account, amount);
    add_line(statement, "mark", mark->label, points, text);
    return points;
}

static void add_marks(const struct statement *statement)
{
    const struct student_facts *facts = statement->student->facts;
    double *points = ARENA_NEW(statement->arena, double, facts->mark_count);
    statement->student->mark_points = points;
    for (enum mark_turn turn = GAINS; turn < TURN_COUNT; turn++)
        for (size_t i = 0; i < facts->mark_count; i++)
            if (turn_of(facts->marks[i].amount) == turn)
                points[i] = add_mark(statement, &facts->marks[i]);
}

static void note_finding(const struct statement *statement, const struct finding_grade *finding)
{
    const struct evidence_facts *standing = &finding->standing;
    const struct ruling_facts *ruling = finding->ruling;
    SCOPED_BUFFER struct buffer text = {0};
    if (ruling)
        buffer_printf(&text, "%s ", ruling_name(ruling));
    buffer_printf(&text, "%s%s%s: %s", severity_name(standing->severity),
                  *standing->problem ? " in " : "", standing->problem, standing->detail);
    if (ruling && *ruling->reason && !text_equal(ruling->reason, standing->detail))
        buffer_printf(&text, " (staff: %s)", ruling->reason);
    add_note(statement, standing->rule, arena_text(statement->arena, text.data));
}

static void note_attempts(const struct statement *statement)
{
    const struct grade *grade = statement->grade;
    const struct attempt_facts *counting = grade->counting ? grade->counting->facts : NULL;
    if (counting && grade_run(grade) && grade->facts->attempt_count > 1)
        add_note(statement, "attempt",
                 arena_printf(statement->arena, "number %d of %zu counts, by the rule \"%s\"",
                              counting->number, grade->facts->attempt_count,
                              policy_attempt_words(statement->policy)));
    for (size_t i = 0; i < grade->facts->attempt_count; i++) {
        const struct attempt_facts *attempt = &grade->facts->attempts[i];
        if (attempt->withdrawal)
            add_note(statement, "withdrawn",
                     arena_printf(statement->arena, "attempt %d does not count: %s",
                                  attempt->number, attempt->withdrawal));
    }
    if (counting && counting->submission_id != counting->upload_id)
        add_note(statement, "patched",
                 "staff mended a copy, which counts as handed in with the original");
}

static void add_notes(const struct statement *statement)
{
    const struct grade *grade = statement->grade;
    const struct student_grade *student = statement->student;
    if (student->facts->excuse)
        add_note(statement, "excused", student->facts->excuse);
    if (text_equal(grade->status, "missing"))
        add_note(statement, "missing", "nothing was handed in");
    else if (text_equal(grade->status, "pending"))
        add_note(statement, "pending",
                 grade->counting ? "the work has not been judged yet" : grade->detail);
    else if (!text_equal(grade->status, "graded"))
        add_note(statement, grade->status, grade->detail);
    if (*grade->provisional)
        add_note(statement, "provisional", grade->provisional);
    note_attempts(statement);
    for (size_t i = 0; i < student->findings.count; i++) {
        const struct finding_grade *finding = &student->findings.items[i];
        if (copying_is_unconfirmed(finding))
            continue;
        if (finding->standing.severity != SEVERITY_DEDUCTION || finding_is_dismissed(finding))
            note_finding(statement, finding);
    }
}

void totals_add_up(struct arena *arena, const struct assignment_facts *assignment,
                   const struct grade *grade, struct student_grade *student)
{
    const struct statement statement = {arena, assignment->policy, grade, student};
    student->has_total = !student->facts->excuse && !text_equal(grade->status, "pending");
    if (student->has_total) {
        for (size_t i = 0; grade_run(grade) && i < assignment->problem_count; i++)
            add_problem(&statement, i);
        add_deductions(&statement);
        add_marks(&statement);
    }
    add_notes(&statement);
}
