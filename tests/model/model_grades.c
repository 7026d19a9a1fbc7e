/* The model's grades: from the history to a row for each student. */
#include "tests/model/model.h"

#include <math.h>

static bool is_compared(const struct history *history, const struct model_entrant *entrant,
                        int upload)
{
    int run =
        model_could_count(history, entrant, upload) ? model_counting_run(history, upload) : NONE;
    for (int problem = 0; run != NONE && problem < PROBLEMS; problem++)
        if (model_base(history, &history->runs[run], problem))
            return true;
    return false;
}

static void find_identical(const struct history *history, struct model_entrant *own,
                           const struct model_entrant *other)
{
    for (int i = 0; i < own->attempt_count; i++)
        for (int j = 0; j < other->attempt_count; j++) {
            int a = own->attempts[i], b = other->attempts[j];
            own->is_identical[a] |=
                history->uploads[a].file.work == history->uploads[b].file.work &&
                is_compared(history, own, a) && is_compared(history, other, b);
        }
}

static void form_class(const struct history *history, struct model_class *class)
{
    unsigned placed = 0;
    class->count = 0;
    EACH_STUDENT (student, EVERYBODY & ~placed) {
        struct model_entrant *entrant = &class->entrants[class->count++];
        *entrant = model_entrant(history, student);
        placed |= entrant->members;
        entrant->upload = model_counting_upload(history, entrant);
        if (entrant->upload != NONE)
            entrant->run = model_counting_run(history, entrant->upload);
    }
    for (int i = 0; i < class->count; i++)
        for (int j = 0; j < class->count; j++)
            if (i != j)
                find_identical(history, &class->entrants[i], &class->entrants[j]);
}

/* 0 if there is none to go by. */
static int staff_ms(const struct history *history, int run, int test)
{
    const struct model_run *own = &history->runs[run];
    while (run-- > 0) {
        const struct model_run *staff = &history->runs[run];
        if (staff->upload == NONE && staff->testbed == own->testbed &&
            staff->cases.shape[test] == own->cases.shape[test])
            return staff->ms[test];
    }
    return 0;
}

static double share_by_rank(const struct model_policy *policy, struct model_rank rank)
{
    int places = policy->bonus_places;
    if (!rank.rank || (places && rank.rank > places))
        return 0;
    double field = places && places < rank.field ? places : rank.field;
    double linear = (field - rank.rank + 1) / field;
    return policy->curve == LINEAR      ? linear
           : policy->curve == QUADRATIC ? linear * linear
                                        : 1.0 / rank.rank;
}

static double bonus_share(const struct history *history, const struct model_entrant *entrant,
                          int student, int test)
{
    const struct model_run *run = &history->runs[entrant->run];
    if (!model_may_rank(history, entrant, test) ||
        model_is_too_late(history, entrant, student, entrant->upload))
        return 0;
    if (history->policy.curve == SPEED)
        return fmin(1, (double)staff_ms(history, entrant->run, test) / run->ms[test]);
    /* Who is dropped after the release loses the ranks, and keeps the bonus. */
    return share_by_rank(&history->policy, entrant->ranks[test]);
}

static double bonus(const struct history *history, const struct model_entrant *entrant, int student,
                    int problem)
{
    struct model_cases cases = model_scored_on(history, &history->runs[entrant->run]);
    double weight = 0, earned = 0;
    for (int i = 0; i < CASES; i++)
        if (cases.shape[i] && COURSE_CASES[i].is_timed && COURSE_CASES[i].problem == problem) {
            weight += COURSE_CASES[i].weight;
            earned += COURSE_CASES[i].weight * bonus_share(history, entrant, student, i);
        }
    return weight ? PROBLEM_BONUS * earned / weight : 0;
}

/* NONE where the docs leave it open: for a time that is in no field anyway. */
static int is_provisional(const struct history *history, const struct model_entrant *entrant)
{
    const struct model_run *run = &history->runs[entrant->run];
    struct model_cases cases = model_scored_on(history, run);
    bool by_speed = history->policy.curve == SPEED;
    if (model_awaits_ranking(history, entrant->run))
        return true;
    for (int i = 0; i < CASES; i++)
        if ((cases.shape[i] && run->outcomes[i] == UNCHECKED) ||
            (by_speed && model_may_rank(history, entrant, i) &&
             !staff_ms(history, entrant->run, i)))
            return true;
    for (int i = 0; history->policy.attempt == BEST && i < entrant->attempt_count; i++) {
        int other = model_counting_run(history, entrant->attempts[i]);
        if (!history->uploads[entrant->attempts[i]].is_withdrawn &&
            (other == NONE || history->runs[other].testbed == EMULATOR))
            return true;
    }
    if (run->testbed == EMULATOR || by_speed)
        return run->testbed == EMULATOR;
    EACH_STUDENT (student, entrant->members)
        if (model_competes(history, entrant, student))
            return entrant->is_incomparable;
    return NONE;
}

static void list_attempts(const struct history *history, const struct model_entrant *entrant,
                          struct table_row *row)
{
    row->attempt_count = entrant->attempt_count;
    for (int i = 0; i < entrant->attempt_count; i++) {
        const struct model_upload *upload = &history->uploads[entrant->attempts[i]];
        row->attempts[i] = (struct table_attempt){course_file_name(upload->file.name), upload->time,
                                                  upload->is_withdrawn};
        if (entrant->attempts[i] == entrant->upload)
            row->attempt = i + 1;
    }
}

static void grade_student(const struct history *history, const struct model_entrant *entrant,
                          int student, struct table_row *row)
{
    *row = (struct table_row){
        .is_shown = model_is_in_class(history, student),
        .id = model_id(history, student),
        .team = entrant->members,
        .status = entrant->upload == NONE ? MISSING : PENDING,
        .is_excused = history->students[student].is_excused,
        .run = entrant->run,
    };
    list_attempts(history, entrant, row);
    for (enum topic topic = 0; topic < TOPICS; topic++)
        row->findings[topic] =
            model_finding(history, entrant, student, entrant->upload, topic).standing;
    double bonuses[PROBLEMS] = {0};
    if (entrant->run != NONE) {
        const struct model_run *run = &history->runs[entrant->run];
        row->status = run->is_built ? GRADED : BUILD_FAILED;
        row->is_provisional = is_provisional(history, entrant);
        row->is_outdated = !model_same_cases(run->cases, history->cases);
        for (int problem = 0; problem < PROBLEMS; problem++)
            bonuses[problem] = bonus(history, entrant, student, problem);
        for (int i = 0; i < CASES && model_competes(history, entrant, student); i++)
            row->ranks[i] = entrant->ranks[i];
    }
    model_add_up(history, entrant, student, entrant->upload, bonuses, row);
    model_add_marks(history, student, row);
    if (row->status == PENDING || row->is_excused)
        row->total = NONE;
}

void model_grade(struct history *history, struct model_class *class, struct table *table)
{
    form_class(history, class);
    model_rank_cases(history, class);
    for (int i = 0; i < class->count; i++)
        EACH_STUDENT (student, class->entrants[i].members)
            grade_student(history, &class->entrants[i], student, &table->rows[student]);
    model_rank_totals(history, class, table);
}
