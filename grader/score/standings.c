#include "score/standings.h"

#include <math.h>

#include "score/field.h"
#include "score/runs.h"

struct times {
    struct ranked_time *items;
    size_t count;
};

static const char *why_student_is_unranked(const struct student_grade *student)
{
    if (student->lateness.too_late)
        return "the work came too late to count";
    if (student->facts->excuse)
        return "the student is excused";
    return student->facts->is_enrolled ? "" : "the student is not on the roster";
}

static const char *why_problem_is_unranked(const struct assignment_facts *assignment,
                                           const struct run_facts *run,
                                           const struct problem_grade *problem)
{
    if (problem->withheld)
        return "a violation withholds it";
    if (run_is_emulated(run))
        return "the emulator does not measure speed";
    if (assignment->policy->rank_complete_only && problem->failed)
        return "only those who pass the whole problem are ranked";
    return run_awaits_ranking(assignment, run) ? "its grading has not ended" : "";
}

/* Sets who of the entrant's students is ranked, and returns whether any is. */
static bool admit_students(struct grade *grade)
{
    bool any = false;
    for (size_t i = 0; i < grade->facts->student_count; i++) {
        struct student_grade *student = &grade->students[i];
        student->unranked = why_student_is_unranked(student);
        student->has_bonus = !student->lateness.too_late && !student->facts->excuse;
        any |= !*student->unranked;
    }
    return any;
}

static void list_ranked_cases(struct arena *arena, const struct assignment_facts *assignment,
                              struct grade *grade)
{
    const struct attempt_grade *attempt = grade->counting;
    grade->unranked = ARENA_NEW(arena, const char *, assignment->problem_count);
    for (size_t i = 0; i < assignment->problem_count; i++) {
        const struct problem_grade *problem = &attempt->problems[i];
        grade->unranked[i] = why_problem_is_unranked(assignment, attempt->run, problem);
        for (size_t j = 0; !*grade->unranked[i] && j < attempt->cases->count; j++) {
            const struct case_facts *test = &attempt->cases->cases[j];
            if (!test->ranked || !text_equal(test->problem, problem->problem->name))
                continue;
            const struct time_facts *time = run_time(attempt->run, test);
            bool is_unsteady = time && !time->timing.rounds && !time->held.id;
            if (problem->problem->bonus > 0 && !*grade->provisional &&
                (is_unsteady || run_awaits_time(attempt->run, test)))
                grade->provisional = is_unsteady ? "the machine was unsteady while it was timed"
                                                 : "some cases have not been timed";
            if (time && !is_unsteady)
                *ARENA_ADD(arena, grade->ranks, grade->rank_count) = (struct case_rank){
                    .problem = problem, .test = test, .time = time, .unranked = ""};
        }
    }
}

/* Every rank that could come back into the field keeps the class on its testbed and version. */
static void add_held_times(struct arena *arena, const struct run_facts *run, struct times *times)
{
    for (size_t i = 0; run && i < run->time_count; i++)
        if (run->times[i].held.id)
            *ARENA_ADD(arena, times->items, times->count) =
                (struct ranked_time){.run = run, .time = &run->times[i]};
}

static void add_times(struct arena *arena, const struct assignment_facts *assignment,
                      struct grade *grade, struct times *times)
{
    bool competes = admit_students(grade);
    const struct run_facts *run = grade_run(grade);
    if (run)
        list_ranked_cases(arena, assignment, grade);
    for (size_t i = 0; run && i < grade->rank_count; i++)
        *ARENA_ADD(arena, times->items, times->count) =
            (struct ranked_time){run, grade->ranks[i].time, competes, &grade->ranks[i]};
    for (size_t i = 0; assignment->release.id && i < grade->facts->attempt_count; i++) {
        const struct attempt_facts *attempt = &grade->facts->attempts[i];
        add_held_times(arena, grade->attempts[i].run, times);
        if (attempt->submission_id != attempt->upload_id)
            add_held_times(arena, runs_choose(assignment, &attempt->upload_runs), times);
    }
}

/* A rank that came after the class's ends with its place in the field, or undoing what gave it
 * would leave its bonus behind. */
static void keep_held_ranks(const char *gpu, const struct times *times)
{
    for (size_t i = 0; i < times->count; i++) {
        const struct ranked_time *one = &times->items[i];
        const struct held_rank *held = &one->time->held;
        if (one->out && held->id && (one->competes || !held->is_later) &&
            text_equal(one->run->testbed.gpu, gpu)) {
            one->out->rank = held->rank;
            one->out->field = held->field;
        }
    }
}

static bool same_case(const struct ranked_time *a, const struct ranked_time *b)
{
    return text_equal(a->time->test->name, b->time->test->name) &&
           text_equal(a->time->test->problem, b->time->test->problem);
}

static void rank_each_case(const struct assignment_facts *assignment, const struct testbed *testbed,
                           struct times *times)
{
    size_t left = 0;
    for (size_t i = 0; testbed && i < times->count; i++)
        if (testbed_equal(&times->items[i].run->testbed, testbed))
            times->items[left++] = times->items[i];
    SCOPED_FREE struct ranked_time *field = xcalloc(left + 1, sizeof *field);
    while (left) {
        size_t count = 0, others = 0;
        for (size_t i = 0; i < left; i++)
            if (!i || same_case(&times->items[i], &field[0]))
                field[count++] = times->items[i];
            else
                times->items[others++] = times->items[i];
        left = others;
        const struct case_facts *test = field[0].time->test;
        const struct case_facts *today =
            case_set_find(assignment->cases, test->problem, test->name);
        rank_case(today ? today->version : "", field, count);
    }
}

/* NULL if the run is from the class's testbed. */
static const char *describe_other_testbed(struct arena *arena, const struct class_grades *grades,
                                          const struct testbed *own)
{
    const struct testbed *class = grades->ranked_on;
    if (*grades->ranking_gpu && !text_equal(own->gpu, grades->ranking_gpu))
        return arena_printf(arena, "it was timed on %s, and the class on %s", own->gpu,
                            grades->ranking_gpu);
    if (class && !testbed_equal(own, class))
        return "it was built with another toolkit or other flags than the class";
    return NULL;
}

double standings_case_bonus(const struct case_set *cases, const struct problem_facts *problem,
                            const struct case_facts *test)
{
    double weight = 0;
    for (size_t i = 0; i < cases->count; i++)
        if (cases->cases[i].ranked && text_equal(cases->cases[i].problem, test->problem))
            weight += cases->cases[i].weight;
    return weight > 0 ? problem->bonus / weight * test->weight : 0;
}

/* Returns why the bonus could not be settled, or NULL. */
static const char *award_by_speed(const struct assignment_facts *assignment,
                                  const struct attempt_grade *attempt, struct case_rank *rank)
{
    const char *model = assignment->policy->gpu;
    rank->full_ms = 0;
    if (*model && !text_equal(model, attempt->run->testbed.gpu))
        return "it was timed on another model of GPU than the class";
    const struct time_facts *staff = run_staff_time(assignment, attempt->run, rank->time);
    if (!staff)
        return "the staff solution has no time to measure it against";
    rank->bonus = rank->full_bonus * points_speed_share(&rank->time->timing, &staff->timing);
    if (timing_clearly_faster(&staff->timing, &rank->time->timing))
        rank->full_ms = timing_reach_ms(&staff->timing);
    return NULL;
}

static const char *award_by_rank(const struct class_grades *grades, const struct policy *policy,
                                 const struct attempt_grade *attempt, struct case_rank *rank)
{
    if (rank->rank)
        rank->bonus = rank->full_bonus * points_bonus_share(policy, rank->rank, rank->field);
    if (!*rank->unranked)
        return rank->is_unsettled && rank->full_bonus > 0
                   ? "a close rank rests on one round of timing"
                   : NULL;
    return text_equal(attempt->run->testbed.gpu, grades->ranking_gpu)
               ? rank->unranked
               : "it was timed on another model of GPU than the class";
}

static bool has_any_rank(const struct grade *grade)
{
    for (size_t i = 0; i < grade->rank_count; i++)
        if (grade->ranks[i].rank)
            return true;
    return false;
}

/* Rounding the running sum leaves no hundredth over. */
static void round_bonuses(struct grade *grade)
{
    double sum = 0;
    for (size_t i = 0; i < grade->rank_count; i++) {
        struct case_rank *rank = &grade->ranks[i];
        double before = i && rank[-1].problem == rank->problem ? sum : 0;
        sum = before + rank->bonus;
        rank->rounded_bonus = points_round(points_round(sum) - points_round(before));
    }
}

void standings_award(struct arena *arena, const struct assignment_facts *assignment,
                     const struct class_grades *grades, struct grade *grade)
{
    const struct attempt_grade *attempt = grade->counting;
    const char *other =
        has_any_rank(grade) ? NULL : describe_other_testbed(arena, grades, &attempt->run->testbed);
    for (size_t i = 0; other && i < assignment->problem_count; i++)
        if (!*grade->unranked[i])
            grade->unranked[i] = other;
    for (struct case_rank *rank = grade->ranks; rank < grade->ranks + grade->rank_count; rank++) {
        rank->unranked = other ? other : rank->unranked;
        rank->full_bonus = standings_case_bonus(attempt->cases, rank->problem->problem, rank->test);
        const char *doubt = assignment->policy->curve == CURVE_SPEED
                                ? award_by_speed(assignment, attempt, rank)
                                : award_by_rank(grades, assignment->policy, attempt, rank);
        if (doubt && !*grade->provisional)
            grade->provisional = doubt;
    }
    round_bonuses(grade);
}

static const char *ranking_gpu(const struct class_facts *class, const struct class_grades *grades)
{
    if (*class->assignment.policy->gpu)
        return class->assignment.policy->gpu;
    if (grades->ranked_on)
        return grades->ranked_on->gpu;
    for (size_t i = 0; i < class->entrant_count; i++) {
        const struct run_facts *run = grade_run(&grades->entrants[i]);
        if (run && !run_is_emulated(run))
            return run->testbed.gpu;
    }
    return "";
}

void standings_rank_cases(struct arena *arena, const struct class_facts *class,
                          struct class_grades *grades)
{
    const struct assignment_facts *assignment = &class->assignment;
    struct times times = {0};
    for (size_t i = 0; i < class->entrant_count; i++)
        add_times(arena, assignment, &grades->entrants[i], &times);
    grades->ranked_on = field_testbed(assignment->policy, times.items, times.count);
    grades->ranking_gpu = ranking_gpu(class, grades);
    keep_held_ranks(grades->ranking_gpu, &times);
    rank_each_case(assignment, grades->ranked_on, &times);
    for (size_t i = 0; i < class->entrant_count; i++)
        if (grade_run(&grades->entrants[i]))
            standings_award(arena, assignment, grades, &grades->entrants[i]);
}

void standings_enter(struct arena *arena, const struct assignment_facts *assignment,
                     struct class_grades *grades, struct grade *grade)
{
    struct times times = {0};
    add_times(arena, assignment, grade, &times);
    if (!grades->ranked_on &&
        (grades->ranked_on = field_testbed(assignment->policy, times.items, times.count)))
        grades->ranking_gpu = grades->ranked_on->gpu;
    keep_held_ranks(grades->ranking_gpu, &times);
}

static bool has_place(const struct grade *grade, const struct student_grade *student)
{
    return grade_run(grade) && student->has_total && student->facts->is_enrolled;
}

static int by_falling_total(const void *a, const void *b)
{
    double x = (*(struct grade *const *)a)->total, y = (*(struct grade *const *)b)->total;
    return (x < y) - (x > y);
}

static void give_place(struct grade *grade, int rank)
{
    const struct run_facts *run = grade_run(grade);
    grade->rank = rank;
    for (size_t i = 0; i < run->place_count; i++)
        if (run->places[i].total == grade->total) {
            grade->rank = run->places[i].rank;
            grade->rank_is_held = true;
        }
    for (size_t i = 0; i < grade->facts->student_count; i++)
        if (has_place(grade, &grade->students[i]))
            grade->students[i].rank = grade->rank;
}

void standings_rank_totals(struct arena *arena, struct grade *grades, size_t count)
{
    struct grade **ranked = ARENA_NEW(arena, struct grade *, count);
    size_t field = 0;
    for (struct grade *grade = grades; grade < grades + count; grade++) {
        grade->total = NAN;
        for (size_t i = 0; i < grade->facts->student_count; i++)
            if (has_place(grade, &grade->students[i]))
                grade->total = fmax(grade->total, account_total(&grade->students[i].account));
        if (!isnan(grade->total))
            ranked[field++] = grade;
    }
    qsort(ranked, field, sizeof(struct grade *), by_falling_total);
    for (size_t i = 0, first_equal = 0; i < field; i++) {
        if (ranked[i]->total != ranked[first_equal]->total)
            first_equal = i;
        give_place(ranked[i], (int)first_equal + 1);
    }
}
