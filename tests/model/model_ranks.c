/* The model of ranks: docs/scoring.md, "Bonus and ranks", and appeals.md, "Releasing grades".
 * Made-up times are equal or far apart, so "clearly faster" is just "faster". */
#include "tests/model/model.h"

#include <string.h>

bool model_competes(const struct history *history, const struct model_entrant *entrant, int student)
{
    return model_is_enrolled(history, student) && !history->students[student].is_excused &&
           !model_is_too_late(history, entrant, student, entrant->upload);
}

bool model_awaits_ranking(const struct history *history, int number)
{
    const struct model_run *run = &history->runs[number];
    return history->released_at && run->made_at > history->released_at && run->is_open &&
           !run->accepted_at;
}

bool model_may_rank(const struct history *history, const struct model_entrant *entrant, int test)
{
    if (entrant->run == NONE || model_awaits_ranking(history, entrant->run))
        return false;
    const struct model_run *run = &history->runs[entrant->run];
    struct model_cases cases = model_scored_on(history, run);
    int problem = COURSE_CASES[test].problem;
    for (int i = 0; history->policy.rank_complete_only && i < CASES; i++)
        if (cases.shape[i] && COURSE_CASES[i].problem == problem && run->outcomes[i] == FAILED)
            return false;
    return cases.shape[test] && run->ms[test] &&
           !model_is_withheld(history, entrant, entrant->upload, problem);
}

/* The entrant's run if it has a time for the case's field, and otherwise NULL. */
static struct model_run *entry(struct history *history, const struct model_entrant *entrant,
                               int test)
{
    if (model_may_rank(history, entrant, test))
        EACH_STUDENT (student, entrant->members)
            if (model_competes(history, entrant, student))
                return &history->runs[entrant->run];
    return 0;
}

static int choose_testbed(struct history *history, const struct model_class *class)
{
    int chosen = 0, most = 0;
    for (int testbed = 1; testbed < TESTBEDS; testbed++) {
        int timed = 0, grading = 0, newest = 0;
        for (int i = 0; i < class->count; i++)
            for (int test = 0; test < CASES; test++) {
                const struct model_run *run = entry(history, &class->entrants[i], test);
                if (!run || run->testbed != testbed)
                    continue;
                timed++;
                int last = model_last_grading(history, testbed, &run->cases);
                grading = last > grading ? last : grading;
                newest = class->entrants[i].run > newest ? class->entrants[i].run : newest;
                break;
            }
        int weight = (timed * (MOST + 1) + grading) * MOST_RUNS + newest;
        if (weight > most) {
            most = weight;
            chosen = testbed;
        }
    }
    return chosen;
}

static int choose_shape(struct history *history, const struct model_class *class, int testbed,
                        int test)
{
    int timed[3] = {0}, newest[3] = {0};
    for (int i = 0; i < class->count; i++) {
        const struct model_run *run = entry(history, &class->entrants[i], test);
        if (!run || run->testbed != testbed)
            continue;
        int shape = (unsigned char)run->cases.shape[test];
        timed[shape]++;
        if (class->entrants[i].run > newest[shape])
            newest[shape] = class->entrants[i].run;
    }
    if (timed[1] != timed[2])
        return timed[1] > timed[2] ? 1 : 2;
    if (history->cases.shape[test])
        return history->cases.shape[test];
    return newest[1] > newest[2] ? 1 : 2;
}

/* Of the runs that count for some attempt, the first to have held a rank in the case on the
 * testbed, or with NONE for both in any; or NULL. */
static const struct model_run *first_held(const struct history *history, int testbed, int test)
{
    const struct model_run *first = 0;
    int since = history->now + 1;
    for (int upload = 0; history->released_at && upload < history->upload_count; upload++) {
        int number = model_counting_run(history, upload);
        for (int i = 0; number != NONE && i < CASES; i++) {
            const struct model_run *run = &history->runs[number];
            if (run->held[i].rank && run->held_at[i] < since &&
                (test == NONE || (i == test && run->testbed == testbed))) {
                first = run;
                since = run->held_at[i];
            }
        }
    }
    return first;
}

/* Outside the field a run keeps its rank, unless the class is on another model of GPU. One that
 * came after the class's also ends once its entrant does not compete. */
static bool keep_held_rank(const struct history *history, struct model_entrant *entrant,
                           int testbed, int test, bool competes)
{
    const struct model_run *run = &history->runs[entrant->run];
    if (strcmp(COURSE_TESTBEDS[run->testbed].gpu, COURSE_TESTBEDS[testbed].gpu) == 0 &&
        (competes || run->held_at[test] == history->ranked_at))
        entrant->ranks[test] = run->held[test];
    return entrant->ranks[test].rank;
}

static void rank_case(struct history *history, struct model_class *class, int testbed, int test)
{
    const struct model_run *held = first_held(history, testbed, test);
    int shape = held ? held->cases.shape[test] : choose_shape(history, class, testbed, test);
    struct model_run *field[STUDENTS] = {0};
    for (int i = 0; i < class->count; i++) {
        struct model_run *run = entry(history, &class->entrants[i], test);
        if (run && run->testbed == testbed && run->cases.shape[test] == shape)
            field[i] = run;
        else if (model_may_rank(history, &class->entrants[i], test) &&
                 !keep_held_rank(history, &class->entrants[i], testbed, test, run) && run)
            class->entrants[i].is_incomparable = true;
    }
    for (int i = 0; i < class->count; i++) {
        if (!field[i])
            continue;
        struct model_rank rank = {1, 0};
        for (int j = 0; j < class->count; j++)
            if (field[j]) {
                rank.field++;
                rank.rank += field[j]->ms[test] < field[i]->ms[test];
            }
        if (history->released_at && !field[i]->held[test].rank) {
            field[i]->held[test] = rank;
            field[i]->held_at[test] = history->now;
        }
        class->entrants[i].ranks[test] = history->released_at ? field[i]->held[test] : rank;
    }
}

void model_rank_cases(struct history *history, struct model_class *class)
{
    const struct model_run *held = first_held(history, NONE, NONE);
    int testbed = held ? held->testbed : choose_testbed(history, class);
    for (int test = 0; test < CASES; test++)
        if (COURSE_CASES[test].is_timed)
            rank_case(history, class, testbed, test);
}

static bool has_place(const struct history *history, const struct table *table, int student)
{
    const struct table_row *row = &table->rows[student];
    return row->total != NONE && row->status != MISSING && model_is_enrolled(history, student);
}

static int hold_place(struct history *history, struct model_place place)
{
    for (int i = 0; i < history->place_count; i++)
        if (history->places[i].run == place.run && history->places[i].total == place.total)
            return history->places[i].rank;
    history->places[history->place_count++] = place;
    return place.rank;
}

void model_rank_totals(struct history *history, const struct model_class *class,
                       struct table *table)
{
    int totals[STUDENTS];
    for (int i = 0; i < class->count; i++) {
        totals[i] = NONE;
        EACH_STUDENT (student, class->entrants[i].members)
            if (has_place(history, table, student) && table->rows[student].total > totals[i])
                totals[i] = table->rows[student].total;
    }
    for (int i = 0; i < class->count; i++) {
        int rank = 1;
        for (int j = 0; j < class->count; j++)
            rank += totals[j] > totals[i];
        if (history->released_at && totals[i] != NONE &&
            !model_awaits_ranking(history, class->entrants[i].run))
            rank =
                hold_place(history, (struct model_place){class->entrants[i].run, totals[i], rank});
        EACH_STUDENT (student, class->entrants[i].members)
            table->rows[student].rank = has_place(history, table, student) ? rank : 0;
    }
}

void model_let_ranks_go(struct history *history)
{
    for (int i = 0; i < history->run_count; i++)
        memset(history->runs[i].held, 0, sizeof history->runs[i].held);
    history->place_count = 0;
    history->ranked_at = history->now;
}
