#include "score/rescore.h"

#include <string.h>

#include "score/entrant.h"
#include "score/score.h"
#include "score/standings.h"
#include "score/totals.h"

enum { SMALL_CLASS = 24 };

struct rival {
    const struct grade *grade;
    const struct time_facts *time;
};

/* The field of one case. */
struct rivals {
    const struct case_facts *test;
    struct rival *items;
    size_t count;
};

static bool same_case(const struct case_facts *a, const struct case_facts *b)
{
    return a == b || (text_equal(a->name, b->name) && text_equal(a->problem, b->problem));
}

static bool competes(const struct grade *grade)
{
    for (size_t i = 0; i < grade->facts->student_count; i++)
        if (!*grade->students[i].unranked)
            return true;
    return false;
}

static const struct rivals *rivals_in(struct rescorer *rescorer, const struct case_facts *test)
{
    for (size_t i = 0; i < rescorer->case_count; i++)
        if (same_case(rescorer->rivals[i].test, test))
            return &rescorer->rivals[i];
    struct rivals *rivals = ARENA_ADD(rescorer->arena, rescorer->rivals, rescorer->case_count);
    *rivals = (struct rivals){.test = test};
    for (size_t i = 0; i < rescorer->class->entrant_count; i++) {
        const struct grade *grade = &rescorer->grades->entrants[i];
        for (size_t j = 0; j < grade->rank_count; j++)
            if (grade->ranks[j].rank && same_case(grade->ranks[j].test, test) && competes(grade))
                *ARENA_ADD(rescorer->arena, rivals->items, rivals->count) =
                    (struct rival){grade, grade->ranks[j].time};
    }
    return rivals;
}

static void rank_among_rivals(struct rescorer *rescorer, const struct grade *before,
                              struct case_rank *rank)
{
    for (size_t i = 0; i < before->rank_count; i++)
        if (before->ranks[i].time == rank->time && before->ranks[i].rank && competes(before)) {
            rank->rank = before->ranks[i].rank;
            rank->field = before->ranks[i].field;
            return;
        }
    const struct rivals *rivals = rivals_in(rescorer, rank->test);
    int faster = 0, others = 0;
    for (const struct rival *rival = rivals->items; rival < rivals->items + rivals->count;
         rival++) {
        if (rival->grade == before)
            continue;
        if (!others++ && !text_equal(rival->time->test->version, rank->time->test->version))
            return;
        faster += timing_clearly_faster(&rival->time->timing, &rank->time->timing);
    }
    rank->rank = 1 + faster;
    rank->field = 1 + others;
}

static void rank_in_cases(struct rescorer *rescorer, const struct grade *before,
                          struct grade *grade)
{
    const struct assignment_facts *assignment = &rescorer->class->assignment;
    struct class_grades grades = *rescorer->grades;
    standings_enter(rescorer->arena, assignment, &grades, grade);
    if (!grade_run(grade))
        return;
    bool is_comparable = competes(grade) && grades.ranked_on &&
                         testbed_equal(&grade_run(grade)->testbed, grades.ranked_on);
    for (size_t i = 0; is_comparable && i < grade->rank_count; i++)
        if (!grade->ranks[i].rank)
            rank_among_rivals(rescorer, before, &grade->ranks[i]);
    standings_award(rescorer->arena, assignment, &grades, grade);
}

static const struct grade *score_alone(struct rescorer *rescorer, const struct grade *before,
                                       const struct entrant_facts *facts)
{
    struct arena *arena = rescorer->arena;
    const struct assignment_facts *assignment = &rescorer->class->assignment;
    struct entrant_facts *kept = ARENA_NEW(arena, struct entrant_facts, 1);
    struct grade *grade = ARENA_NEW(arena, struct grade, 1);
    *kept = *facts;
    score_entrant(arena, assignment, kept, grade);
    grade->students = ARENA_NEW(arena, struct student_grade, kept->student_count);
    for (size_t i = 0; i < kept->student_count; i++)
        score_student(arena, assignment->policy, kept, kept->students[i], grade->counting,
                      &grade->students[i]);
    rank_in_cases(rescorer, before, grade);
    for (size_t i = 0; i < kept->student_count; i++)
        totals_add_up(arena, assignment, grade, &grade->students[i]);
    return grade;
}

const struct grade *rescore(struct rescorer *rescorer, const struct grade *grade,
                            const struct entrant_facts *facts)
{
    struct class_facts class = *rescorer->class;
    if (class.entrant_count > SMALL_CLASS)
        return score_alone(rescorer, grade, facts);
    size_t index = grade - rescorer->grades->entrants;
    class.entrants = ARENA_NEW(rescorer->arena, struct entrant_facts, class.entrant_count);
    memcpy(class.entrants, rescorer->class->entrants, class.entrant_count * sizeof *facts);
    class.entrants[index] = *facts;
    struct class_grades grades;
    score_class(rescorer->arena, &class, &grades);
    return &grades.entrants[index];
}
