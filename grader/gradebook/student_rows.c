/* student_rows_put: every derived row of one student. */
#include "gradebook/save.h"

#include <math.h>

#include "base/fingerprint.h"
#include "score/copying.h"
#include "score/entrant.h"
#include "score/lateness.h"
#include "score/runs.h"
#include "score/totals.h"

#define PUT(rows, query, ...)                                                                      \
    put(rows, query, BINDINGS(BIND("student_id", (rows)->student->facts.id), __VA_ARGS__))

static void put(struct student_rows *rows, const char *query, const struct binding *values)
{
    if (rows->store) {
        store_exec_with(rows->store, query, values);
        return;
    }
    for (; values->name; values++)
        if (values->type != BINDING_TEXT)
            rows->fingerprint =
                fingerprint_bytes(rows->fingerprint, &values->integer, sizeof values->integer);
        else if (values->text)
            rows->fingerprint = fingerprint_text(rows->fingerprint, values->text);
}

/* A moment that may be absent, as a query takes it. */
static double moment_if(bool is_known, int64_t moment)
{
    return is_known ? (double)moment : NAN;
}

static int64_t id_of(const struct run_facts *run)
{
    return run ? run->id : 0;
}

/* The upload by which a decision can find the student again: the one that counts, if that is theirs
 * alone and was not moved to them. */
static int64_t own_upload(const struct student_rows *rows)
{
    const struct people *people = &rows->class->people;
    const struct attempt_grade *counting = rows->grade->counting;
    const struct upload_record *upload =
        counting ? records_upload(people->records, counting->facts->upload_id) : NULL;
    const struct students *owners =
        upload ? &people->owners[upload - people->records->uploads] : NULL;
    bool is_own =
        owners && owners->count == 1 && owners->items[0] == rows->student && !upload->move;
    return is_own ? upload->id : rows->student->own_upload_id;
}

static void put_student(struct student_rows *rows)
{
    const struct student *student = rows->student;
    const struct entrant_facts *entrant = rows->grade->facts;
    PUT(rows, "save_student", BIND("name", student->facts.name), BIND("pseudonym", rows->pseudonym),
        BIND("on_roster", student->on_roster), BIND("platform", student->platform),
        BIND("platform_id", student->platform_id), BIND("team", entrant->team),
        BIND("entrant", entrant->students[0]->id), BIND("own_upload_id", own_upload(rows)));
}

static void put_score(struct student_rows *rows)
{
    static const struct attempt_facts NO_ATTEMPT;
    const struct assignment_facts *assignment = &rows->class->facts.assignment;
    const struct grade *grade = rows->grade;
    const struct student_grade *own = rows->own;
    const struct run_facts *run = grade_run(grade);
    const struct attempt_facts *attempt = grade->counting ? grade->counting->facts : &NO_ATTEMPT;
    const struct case_set *cases = run ? grade->counting->cases : assignment->cases;
    int passed = 0, unchecked = 0;
    for (size_t i = 0; run && i < assignment->problem_count; i++) {
        passed += grade->counting->problems[i].passed;
        unchecked += grade->counting->problems[i].unchecked;
    }
    const struct decision_record *share = rows->student->entrant->share;
    int64_t due_at = own->facts->has_extension ? own->facts->due_at : assignment->policy->due_at;
    bool has_work = grade->counting && !own->facts->excuse;
    PUT(rows, "save_score", BIND("revision", rows->store ? (int64_t)rows->fingerprint : 0),
        BIND("status", grade->status), BIND("detail", grade->detail),
        BIND("submission_id", attempt->submission_id), BIND("run_id", id_of(run)),
        BIND("attempt", run ? attempt->number : 0), BIND("file_name", attempt->file_name),
        BIND("submitted_at", moment_if(attempt->has_time, attempt->submitted_at)),
        BIND("cases_version", cases->version), BIND("cases_passed", passed),
        BIND("cases_unchecked", unchecked), BIND("cases_total", cases->count),
        BIND("outdated", run && run->cases != assignment->cases),
        BIND("provisional", grade->provisional), BIND("excuse", own->facts->excuse),
        BIND("late_days", own->lateness.days),
        BIND("free_late_days", own->has_total ? own->lateness.free_days : 0),
        BIND("late_budget", own->facts->free_late_days), BIND("has_total", own->has_total),
        BIND("base", own->account.base), BIND("bonus", own->account.bonus),
        BIND("deductions", own->account.deductions), BIND("total", account_total(&own->account)),
        BIND("due_at", moment_if(assignment->policy->has_deadline, due_at)),
        BIND("marker", share ? share->decision.subject : ""),
        BIND("unmarked", has_work ? rows->student->unmarked : -1));
}

static void put_findings(struct student_rows *rows, int attempt, const struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding_grade *finding = &findings->items[i];
        const struct evidence_facts *standing = &finding->standing;
        PUT(rows, "save_finding", BIND("attempt", attempt), BIND("problem", standing->problem),
            BIND("rule", standing->rule), BIND("severity", severity_name(standing->severity)),
            BIND("found_severity", severity_name(finding->found.severity)),
            BIND("detail", standing->detail), BIND("staff_detail", finding->staff_detail),
            BIND("points", finding->points), BIND("staff_only", copying_is_unconfirmed(finding)),
            BIND("ruling_id", finding->ruling ? finding->ruling->id : 0));
    }
}

static void put_runs(struct student_rows *rows, int attempt, const struct run_list *runs)
{
    for (size_t i = 0; i < runs->count; i++)
        PUT(rows, "save_run", BIND("run_id", runs->items[i]->id), BIND("attempt", attempt),
            BIND("state", run_state_name(run_state(&rows->class->facts.assignment, runs, i))));
}

static void put_attempt(struct student_rows *rows, const struct attempt_grade *attempt)
{
    struct scored_class *class = rows->class;
    const struct attempt_facts *facts = attempt->facts;
    struct lateness lateness = lateness_of(&class->policy, rows->own->facts, facts);
    PUT(rows, "save_attempt", BIND("number", facts->number), BIND("original_id", facts->upload_id),
        BIND("original_run_id", id_of(runs_choose(&class->facts.assignment, &facts->upload_runs))),
        BIND("submission_id", facts->submission_id), BIND("run_id", id_of(attempt->run)),
        BIND("file_name", facts->file_name),
        BIND("origin", records_upload(&class->records, facts->upload_id)->upload.name.origin),
        BIND("submitted_at", moment_if(facts->has_time, facts->submitted_at)),
        BIND("time_source", facts->time_source),
        BIND("due_at", moment_if(class->policy.has_deadline, lateness.due_at)),
        BIND("on_time", lateness.on_time),
        BIND("preference", attempt->is_wanted ? attempt->preference : 0),
        BIND("withdrawn", facts->withdrawal != NULL));
    put_runs(rows, facts->number, &facts->runs);
    if (facts->submission_id != facts->upload_id)
        put_runs(rows, facts->number, &facts->upload_runs);
    if (attempt == rows->grade->counting || !attempt->problems)
        return;
    struct student_grade other;
    score_student(&class->arena, &class->policy, rows->grade->facts, rows->own->facts, attempt,
                  &other);
    put_findings(rows, facts->number, &other.findings);
}

static void put_problems(struct student_rows *rows)
{
    const struct grade *grade = rows->grade;
    for (size_t i = 0; i < rows->class->facts.assignment.problem_count; i++) {
        const struct problem_grade *problem = &grade->counting->problems[i];
        PUT(rows, "save_problem", BIND("problem", problem->problem->name),
            BIND("passed", problem->passed), BIND("failed", problem->failed),
            BIND("unchecked", problem->unchecked), BIND("withheld", problem->withheld),
            BIND("base", problem->earning.base), BIND("bonus", totals_bonus(grade, rows->own, i)),
            BIND("per_weight", problem->earning.per_weight),
            BIND("per_trivial_weight", problem->earning.per_trivial_weight),
            BIND("unranked", totals_unranked(grade, rows->own, i)));
    }
    for (size_t i = 0; rows->own->has_bonus && i < grade->rank_count; i++) {
        const struct case_rank *rank = &grade->ranks[i];
        PUT(rows, "save_case_rank", BIND("problem", rank->test->problem),
            BIND("case_name", rank->test->name),
            BIND("rank", *rows->own->unranked ? 0 : rank->rank), BIND("field", rank->field),
            BIND("bonus", rank->bonus), BIND("unranked", rank->unranked),
            BIND("ranked_ms", timing_ranked_ms(&rank->time->timing)),
            BIND("reach_ms", timing_reach_ms(&rank->time->timing)), BIND("faster", rank->faster),
            BIND("tied", rank->tied), BIND("next_ms", rank->next_ms),
            BIND("full_ms", rank->full_ms), BIND("full_bonus", rank->full_bonus),
            BIND("rounded_bonus", rank->rounded_bonus));
    }
}

/* The views also show these, straight from the facts. */
static void fingerprint_facts(struct student_rows *rows)
{
    const struct attempt_grade *attempt = rows->grade->counting;
    for (size_t i = 0; i < attempt->run->time_count; i++) {
        const struct timing *timing = &attempt->run->times[i].timing;
        const double figures[] = {timing->median_ms, timing->low_ms, timing->high_ms,
                                  timing->rounds};
        rows->fingerprint = fingerprint_bytes(rows->fingerprint, figures, sizeof figures);
    }
    for (size_t i = 0; i < attempt->cases->count; i++) {
        const struct case_facts *test = &attempt->cases->cases[i];
        double weight = test->trivial ? -test->weight : test->weight;
        rows->fingerprint = fingerprint_bytes(rows->fingerprint, &weight, sizeof weight);
    }
}

static void put_decisions(struct student_rows *rows, const struct decision_record *const *records,
                          size_t count)
{
    const struct student_facts *facts = rows->own->facts;
    for (size_t i = 0; i < count; i++) {
        size_t mark = 0;
        while (mark < facts->mark_count && facts->marks[mark].id != records[i]->id)
            mark++;
        bool stands = mark < facts->mark_count;
        bool has_items = stands && facts->marks[mark].has_items;
        PUT(rows, "save_decision", BIND("decision_id", records[i]->id), BIND("is_mark", stands),
            BIND("points", stands && rows->own->has_total ? rows->own->mark_points[mark] : NAN),
            BIND("given", has_items ? facts->marks[mark].amount.value : NAN),
            BIND("text", has_items ? facts->marks[mark].comment : NULL));
    }
}

void student_rows_put(struct student_rows *rows)
{
    const struct grade *grade = rows->grade;
    const struct entrant *entrant = rows->student->entrant;
    const struct run_facts *run = grade_run(grade);
    put_student(rows);
    put_score(rows);
    for (size_t i = 0; i < grade->facts->attempt_count; i++)
        put_attempt(rows, &grade->attempts[i]);
    put_findings(rows, run ? grade->counting->facts->number : 0, &rows->own->findings);
    if (run)
        put_problems(rows);
    if (run && !rows->store)
        fingerprint_facts(rows);
    put_decisions(rows, rows->student->decisions, rows->student->decision_count);
    put_decisions(rows, entrant->decisions, entrant->decision_count);
    for (size_t i = 0; i < rows->own->line_count; i++) {
        const struct grade_line *line = &rows->own->lines[i];
        PUT(rows, "save_line", BIND("position", i), BIND("kind", line->kind),
            BIND("subject", line->subject), BIND("points", line->points), BIND("text", line->text));
    }
}
