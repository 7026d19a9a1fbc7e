/* The seven rules of docs/scoring.md, as properties of what the views show. They use the history's
 * facts and none of the model's grades, so a mistake that the two share still breaks a rule. */
#include "tests/model/play.h"

#define REQUIRE(play, rule, student, holds, words)                                                 \
    ((holds) ? (void)0 : play_fail(play, "rule %d: %s %s", rule, COURSE_STUDENTS[student], words))

void rules_check_same(struct play *play, int rule, const struct table *earlier)
{
    EACH_STUDENT (student, EVERYBODY) {
        const struct table_row *was = &earlier->rows[student], *is = &play->seen.rows[student];
        struct label what = {"row"};
        if (was->is_shown && (!is->is_shown || table_grades_differ(was, is, &what))) {
            table_print("At first", earlier);
            play_fail(play, "rule %d: %s's %s is not as it was", rule, COURSE_STUDENTS[student],
                      what.text);
        }
    }
}

/* A total that is away for a while, as when it is pending, is held against the last one. */
static void check_no_fall(struct play *play, struct step step, int student)
{
    const struct table_row *was = &play->before.rows[student], *is = &play->seen.rows[student];
    int *last = &play->released_totals[student];
    if (!play->history.released_at) {
        *last = is->total;
        return;
    }
    if (step.concerns & (BIT(student) | was->team | is->team))
        play->may_fall |= BIT(student);
    bool may_fall = play->may_fall & BIT(student);
    REQUIRE(play, 2, student, may_fall || table_worth(is) >= *last || is->is_excused,
            "has lost points since the release");
    if (is->total != NONE) {
        *last = is->total;
        play->may_fall &= ~BIT(student);
    }
}

static void check_unchecked(struct play *play, struct step step, int student)
{
    const struct table_row *was = &play->before.rows[student], *is = &play->seen.rows[student];
    if (is->run == NONE)
        return;
    bool is_emulated = play->history.runs[is->run].testbed == EMULATOR;
    for (int problem = 0; problem < PROBLEMS; problem++) {
        double earned = 0, passed = 0, all = 0;
        for (int i = 0; i < CASES; i++)
            if (is->has_case[i] && COURSE_CASES[i].problem == problem) {
                earned += is->points[i];
                passed += is->has_passed[i] * COURSE_CASES[i].weight;
                all += is_emulated && COURSE_CASES[i].is_timed ? 0 : COURSE_CASES[i].weight;
            }
        REQUIRE(play, 3, student, earned <= PROBLEM_POINTS * passed / all + 0.01,
                "earns more than if the unchecked cases had failed");
    }
    REQUIRE(play, 3, student,
            !(is_emulated && step.only_runs && was->run != NONE &&
              play->history.runs[was->run].testbed != EMULATOR),
            "has an emulated run in place of a GPU's");
}

/* Such a rank comes from the field that it had when it was given. */
static bool is_held(const struct play *play, int run, int test)
{
    return play->history.released_at && play->ranked_at[run][test] >= play->history.ranked_at;
}

static void check_fields(struct play *play, int student, int test)
{
    const struct table_row *own = &play->seen.rows[student];
    if (!own->ranks[test].rank)
        return;
    const struct model_run *run = &play->history.runs[own->run];
    int field = 0;
    unsigned counted = 0;
    EACH_STUDENT (rival, EVERYBODY & ~counted) {
        const struct table_row *other = &play->seen.rows[rival];
        if (!other->ranks[test].rank)
            continue;
        const struct model_run *rivals = &play->history.runs[other->run];
        REQUIRE(play, 4, student,
                (run->testbed == rivals->testbed &&
                 run->cases.shape[test] == rivals->cases.shape[test]) ||
                    (is_held(play, own->run, test) && is_held(play, other->run, test)),
                "is ranked with a time from another testbed or version of the case");
        counted |= other->team;
        field++;
    }
    REQUIRE(play, 6, student, play->history.released_at || own->ranks[test].field == field,
            "is in a field with somebody who has no rank");
}

/* The upload of the attempt that the views say counts, or NULL if it has only just come. */
static const struct model_upload *counting_upload(const struct play *play, int student)
{
    const struct table_row *row = &play->seen.rows[student];
    for (int i = 0; row->attempt && i < play->history.upload_count; i++)
        if (!play->history.uploads[i].is_replaced &&
            play->history.uploads[i].submission_id == row->submission_ids[row->attempt - 1])
            return &play->history.uploads[i];
    return NULL;
}

static void check_rulings(struct play *play, int student)
{
    const struct history *history = &play->history;
    const struct table_row *row = &play->seen.rows[student];
    if (row->run == NONE)
        return;
    const struct model_run *run = &history->runs[row->run];
    const struct model_ruling *newest = NULL;
    enum level dismissed = CLEAR;
    for (int i = 0; i < history->ruling_count; i++) {
        const struct model_ruling *ruling = &history->rulings[i];
        if (ruling->topic != LIBRARY ||
            history->uploads[ruling->upload].file.work != history->uploads[run->upload].file.work ||
            !(row->team & BIT(model_owner(&history->uploads[ruling->upload]))))
            continue;
        newest = ruling;
        if (ruling->action == DISMISS && ruling->level > dismissed)
            dismissed = ruling->level;
    }
    REQUIRE(play, 5, student, run->library <= dismissed || row->findings[LIBRARY] >= run->library,
            "has a finding hidden that is worse than what staff dismissed");
    REQUIRE(play, 5, student,
            !newest || newest->action != CONFIRM || row->findings[LIBRARY] == VIOLATION,
            "has lost a confirmed violation of the same bytes");
}

static void check_no_rank(struct play *play, int student)
{
    const struct table_row *row = &play->seen.rows[student];
    const struct model_upload *upload = counting_upload(play, student);
    bool has_rank = row->rank;
    for (int i = 0; i < CASES; i++)
        has_rank |= row->ranks[i].rank != 0;
    REQUIRE(play, 6, student,
            !has_rank ||
                (!play->history.students[student].is_excused && row->attempt &&
                 !(upload && upload->is_withdrawn) && model_is_enrolled(&play->history, student)),
            "holds a rank, though excused, withdrawn or not on the roster");
}

static bool was_ever_judged(const struct history *history, int work)
{
    for (int i = 0; i < history->run_count; i++)
        if (history->runs[i].upload != NONE &&
            history->uploads[history->runs[i].upload].file.work == work)
            return true;
    return false;
}

static void check_pending(struct play *play, int student)
{
    const struct history *history = &play->history;
    const struct table_row *row = &play->seen.rows[student];
    const struct model_upload *counting = counting_upload(play, student);
    bool is_pending = row->status == PENDING && row->total == NONE;
    REQUIRE(play, 7, student,
            is_pending || !counting || was_ever_judged(history, counting->file.work),
            "is not pending, though the attempt that counts was never judged");
    for (int i = 0; i < history->upload_count; i++) {
        const struct model_upload *upload = &history->uploads[i];
        if (upload->is_replaced || upload->is_withdrawn || model_owner(upload) != student)
            continue;
        REQUIRE(play, 7, student, row->status != MISSING, "is missing, though an upload came");
        REQUIRE(play, 7, student,
                history->policy.attempt != BEST || row->total == NONE || row->base ||
                    was_ever_judged(history, upload->file.work),
                "has 0, though an attempt that may be better was never judged");
    }
}

void rules_check(struct play *play, struct step step)
{
    EACH_STUDENT (student, EVERYBODY) {
        check_no_fall(play, step, student);
        check_unchecked(play, step, student);
        for (int test = 0; test < CASES; test++)
            check_fields(play, student, test);
        check_rulings(play, student);
        check_no_rank(play, student);
        check_pending(play, student);
    }
    EACH_STUDENT (student, EVERYBODY)
        for (int test = 0; test < CASES; test++)
            if (play->seen.rows[student].ranks[test].rank)
                play->ranked_at[play->seen.rows[student].run][test] = play->history.now;
}
