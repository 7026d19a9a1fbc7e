#include "score/score.h"

#include "score/copying.h"
#include "score/entrant.h"
#include "score/standings.h"
#include "score/totals.h"

void score_class(struct arena *arena, const struct class_facts *class, struct class_grades *out)
{
    const struct assignment_facts *assignment = &class->assignment;
    struct grade *grades = ARENA_NEW(arena, struct grade, class->entrant_count);
    struct grade *end = grades + class->entrant_count;
    *out = (struct class_grades){.entrants = grades};
    for (size_t i = 0; i < class->entrant_count; i++)
        score_entrant(arena, assignment, &class->entrants[i], &grades[i]);
    copying_add_findings(arena, grades, class->entrant_count, assignment->problem_count);

    for (struct grade *grade = grades; grade < end; grade++) {
        const struct entrant_facts *entrant = grade->facts;
        grade->students = ARENA_NEW(arena, struct student_grade, entrant->student_count);
        for (size_t i = 0; i < entrant->student_count; i++)
            score_student(arena, assignment->policy, entrant, entrant->students[i], grade->counting,
                          &grade->students[i]);
    }
    standings_rank_cases(arena, class, out);
    for (struct grade *grade = grades; grade < end; grade++)
        for (size_t i = 0; i < grade->facts->student_count; i++)
            totals_add_up(arena, assignment, grade, &grade->students[i]);
    standings_rank_totals(arena, grades, class->entrant_count);
}
