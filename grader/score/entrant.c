#include "score/entrant.h"

#include <math.h>

#include "score/findings.h"
#include "score/lateness.h"
#include "score/runs.h"

static const char RULE_ARCHIVE_FORMAT[] = "archive_format", RULE_REPORT[] = "report";

/* A team's attempt is chosen for its worst-placed student, so that one's extension never costs
 * another. */
static bool is_on_time(const struct policy *policy, const struct entrant_facts *entrant,
                       const struct attempt_facts *attempt)
{
    for (size_t i = 0; i < entrant->student_count; i++)
        if (!lateness_of(policy, entrant->students[i], attempt).on_time)
            return false;
    return true;
}

static void set_preferences(const struct policy *policy, struct grade *grade)
{
    size_t count = grade->facts->attempt_count;
    int given = 0;
    for (int only_on_time = policy->attempt == ATTEMPT_LAST_ON_TIME; only_on_time >= 0;
         only_on_time--)
        for (size_t i = 0; i < count; i++) {
            struct attempt_grade *attempt =
                &grade->attempts[policy->attempt == ATTEMPT_FIRST ? i : count - 1 - i];
            if (attempt->preference || attempt->facts->withdrawal ||
                (only_on_time && !is_on_time(policy, grade->facts, attempt->facts)))
                continue;
            attempt->preference = ++given;
            attempt->is_wanted = given == 1 || policy->attempt == ATTEMPT_BEST;
        }
}

/* How staff packed a patched copy is not the student's doing, so the upload's format counts.
 * A run sees only the upload, and not a report that came beside it. */
static void gather_evidence(struct arena *arena, const struct assignment_facts *assignment,
                            const struct entrant_facts *entrant, struct attempt_grade *attempt)
{
    const struct run_facts *run = attempt->run;
    for (size_t i = 0; i < run->evidence_count; i++)
        if (!text_equal(run->evidence[i].rule, RULE_ARCHIVE_FORMAT) &&
            !(entrant->has_report && text_equal(run->evidence[i].rule, RULE_REPORT)))
            findings_add(arena, &attempt->findings, run->evidence[i]);
    run = runs_choose(assignment, &attempt->facts->upload_runs);
    for (size_t i = 0; run && i < run->evidence_count; i++)
        if (text_equal(run->evidence[i].rule, RULE_ARCHIVE_FORMAT))
            findings_add(arena, &attempt->findings, run->evidence[i]);
}

static void count_case(const struct assignment_facts *assignment, const struct run_facts *run,
                       const struct case_facts *test, struct problem_grade *grade)
{
    enum case_outcome outcome = run_outcome(run, test);
    grade->passed += outcome == CASE_PASSED;
    grade->failed += outcome == CASE_FAILED;
    grade->unchecked += outcome == CASE_UNCHECKED;
    bool is_left_out = run_leaves_out(assignment, run, test);
    if (outcome == CASE_UNCHECKED)
        grade->awaits_check |=
            !is_left_out || case_set_find(assignment->cases, test->problem, test->name);
    if (is_left_out)
        grade->left_out++;
    else
        grade->tally.weight += test->weight;
    if (outcome != CASE_PASSED)
        return;
    *(test->trivial ? &grade->tally.trivial_weight : &grade->tally.ordinary_weight) += test->weight;
    grade->tally.passed_ordinary |= !test->trivial;
}

static void weigh_attempt(struct arena *arena, const struct assignment_facts *assignment,
                          const struct entrant_facts *entrant, struct attempt_grade *attempt)
{
    gather_evidence(arena, assignment, entrant, attempt);
    findings_apply_rulings(arena, &attempt->findings, entrant, attempt->facts);
    attempt->cases = run_scored_on(assignment, attempt->run);
    attempt->problems = ARENA_NEW(arena, struct problem_grade, assignment->problem_count);
    for (size_t i = 0; i < assignment->problem_count; i++) {
        struct problem_grade *grade = &attempt->problems[i];
        const struct problem_facts *problem = grade->problem = &assignment->problems[i];
        for (size_t j = 0; j < attempt->cases->count; j++)
            if (text_equal(attempt->cases->cases[j].problem, problem->name))
                count_case(assignment, attempt->run, &attempt->cases->cases[j], grade);
        grade->withheld = findings_withhold(&attempt->findings, problem->name);
        grade->earning = points_earned(grade->withheld ? 0 : problem->points, &grade->tally);
    }
}

void score_student(struct arena *arena, const struct policy *policy,
                   const struct entrant_facts *entrant, const struct student_facts *student,
                   const struct attempt_grade *attempt, struct student_grade *out)
{
    *out = (struct student_grade){.facts = student, .unranked = ""};
    if (!attempt || !attempt->run) {
        findings_apply_rulings(arena, &out->findings, entrant, NULL);
        return;
    }
    for (size_t i = 0; i < attempt->findings.count; i++)
        *ARENA_ADD(arena, out->findings.items, out->findings.count) = attempt->findings.items[i];
    out->lateness = lateness_of(policy, student, attempt->facts);
    struct evidence_facts late = lateness_evidence(arena, policy, attempt->facts, &out->lateness);
    if (!late.severity)
        return;
    findings_add(arena, &out->findings, late);
    findings_apply_rulings(arena, &out->findings, entrant, attempt->facts);
    for (size_t i = 0; i < out->findings.count; i++)
        if (text_equal(out->findings.items[i].found.rule, RULE_LATE) &&
            finding_is_dismissed(&out->findings.items[i]))
            out->lateness =
                (struct lateness){.due_at = out->lateness.due_at, .days = out->lateness.days};
}

struct amount score_cost(const struct policy *policy, const struct student_grade *student,
                         const struct finding_grade *finding)
{
    if (finding->standing.severity != SEVERITY_DEDUCTION || finding_is_dismissed(finding))
        return (struct amount){0};
    if (text_equal(finding->standing.rule, RULE_LATE))
        return lateness_cost(policy, &student->lateness);
    return policy_deduction(policy, finding->standing.rule);
}

/* It leaves the bonus out, so that which attempt is best never depends on the rest of the class.
 * Speed only settles a tie. */
struct merit {
    bool on_gpu;
    double points, sum; /* the least that it gives a member, and what it gives them all */
    int times;
    double log_product; /* of those times */
};

static double points_of(struct arena *arena, const struct assignment_facts *assignment,
                        const struct entrant_facts *entrant, const struct student_facts *facts,
                        const struct attempt_grade *attempt)
{
    struct student_grade student;
    score_student(arena, assignment->policy, entrant, facts, attempt, &student);
    for (size_t i = 0; i < assignment->problem_count; i++)
        student.account.earned = student.account.base += attempt->problems[i].earning.base;
    for (size_t i = 0; i < student.findings.count; i++)
        account_charge(&student.account,
                       score_cost(assignment->policy, &student, &student.findings.items[i]));
    return account_total(&student.account);
}

static struct merit merit_of(struct arena *arena, const struct assignment_facts *assignment,
                             const struct entrant_facts *entrant,
                             const struct attempt_grade *attempt)
{
    struct merit merit = {.on_gpu = !run_is_emulated(attempt->run), .points = INFINITY};
    for (size_t i = 0; i < entrant->student_count; i++) {
        double points = points_of(arena, assignment, entrant, entrant->students[i], attempt);
        merit.points = fmin(merit.points, points);
        merit.sum = points_round(merit.sum + points);
    }
    for (size_t i = 0; i < attempt->cases->count; i++) {
        const struct case_facts *test = &attempt->cases->cases[i];
        const struct time_facts *time = test->ranked ? run_time(attempt->run, test) : NULL;
        merit.times += time != NULL;
        merit.log_product += time ? log(time->timing.median_ms) : 0;
    }
    return merit;
}

static bool is_better(struct arena *arena, const struct assignment_facts *assignment,
                      const struct entrant_facts *entrant, const struct attempt_grade *attempt,
                      const struct attempt_grade *other)
{
    if (!attempt->run || !other->run)
        return attempt->run || (!other->run && attempt->preference < other->preference);
    struct merit a = merit_of(arena, assignment, entrant, attempt);
    struct merit b = merit_of(arena, assignment, entrant, other);
    if (a.on_gpu != b.on_gpu)
        return a.on_gpu;
    if (a.points != b.points)
        return a.points > b.points;
    if (a.sum != b.sum)
        return a.sum > b.sum;
    if (a.times != b.times)
        return a.times > b.times;
    if (a.log_product != b.log_product)
        return a.log_product < b.log_product;
    return attempt->preference < other->preference;
}

/* Under `best` a grade may stand while another attempt awaits its run, but a 0 may not. */
static void await_better(struct arena *arena, const struct assignment_facts *assignment,
                         struct grade *grade)
{
    for (size_t i = grade->facts->attempt_count; grade_run(grade) && i-- > 0;)
        if (grade->attempts[i].is_wanted && !grade->attempts[i].run &&
            merit_of(arena, assignment, grade->facts, grade->counting).points <= 0)
            grade->counting = &grade->attempts[i];
}

static const char *why_provisional(const struct assignment_facts *assignment,
                                   const struct grade *grade)
{
    if (run_is_emulated(grade->counting->run))
        return "it was checked in the emulator, not on a GPU";
    if (run_awaits_ranking(assignment, grade->counting->run))
        return "its grading has not ended";
    for (size_t i = 0; i < assignment->problem_count; i++)
        if (grade->counting->problems[i].awaits_check)
            return "some cases have not been checked";
    for (size_t i = 0; i < grade->facts->attempt_count; i++) {
        const struct attempt_grade *attempt = &grade->attempts[i];
        if (attempt->is_wanted && !attempt->run)
            return "another attempt has yet to be judged";
        if (attempt->is_wanted && run_is_emulated(attempt->run))
            return "another attempt has yet to be judged on a GPU";
    }
    return "";
}

/* Staff's word covers only what they could see. */
static const char *open_doubt(const struct entrant_facts *entrant)
{
    int64_t dispelled = 0;
    for (size_t i = 0; i < entrant->student_count; i++)
        if (entrant->students[i]->dispelled > dispelled)
            dispelled = entrant->students[i]->dispelled;
    for (size_t i = 0; i < entrant->doubt_count; i++)
        if (entrant->doubts[i].arrival > dispelled)
            return entrant->doubts[i].reason;
    return NULL;
}

static void set_status(const struct assignment_facts *assignment, struct grade *grade)
{
    const struct run_facts *run = grade_run(grade);
    const char *doubt = open_doubt(grade->facts);
    if (run) {
        grade->status = run->status;
        grade->detail = run->detail;
        grade->provisional = why_provisional(assignment, grade);
    } else if (grade->counting || doubt) {
        grade->status = "pending";
        grade->detail = grade->counting ? grade->counting->facts->trouble : doubt;
    }
}

void score_entrant(struct arena *arena, const struct assignment_facts *assignment,
                   const struct entrant_facts *entrant, struct grade *out)
{
    *out = (struct grade){
        .facts = entrant,
        .attempts = ARENA_NEW(arena, struct attempt_grade, entrant->attempt_count),
        .status = "missing",
        .detail = "",
        .provisional = "",
    };
    for (size_t i = 0; i < entrant->attempt_count; i++) {
        out->attempts[i].facts = &entrant->attempts[i];
        out->attempts[i].run = runs_choose(assignment, &entrant->attempts[i].runs);
    }
    set_preferences(assignment->policy, out);
    for (size_t i = 0; i < entrant->attempt_count; i++) {
        struct attempt_grade *attempt = &out->attempts[i];
        if (attempt->is_wanted && attempt->run)
            weigh_attempt(arena, assignment, entrant, attempt);
        if (attempt->is_wanted &&
            (!out->counting || is_better(arena, assignment, entrant, attempt, out->counting)))
            out->counting = attempt;
    }
    await_better(arena, assignment, out);
    set_status(assignment, out);
}
