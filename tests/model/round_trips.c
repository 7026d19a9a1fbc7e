/* Steps that must leave every grade as it was: a change and its undoing (rule 1), or a new name for
 * the same student or bytes (rule 5). Each returns the rule, or 0 if it found nothing to do. One
 * that needs a step to get ready renews *earlier after it. */
#include "tests/model/play.h"

#include <string.h>

/* Grades, and returns whether that has left nothing for a later grading on the testbed to do. It
 * may have, where a regrade of today's cases waits or was discarded. */
static bool bring_up_to_date(struct play *play, int testbed, struct table *earlier)
{
    const struct history *history = &play->history;
    step_grade(play, testbed, TROUBLE_NONE);
    *earlier = play->seen;
    for (int i = 0; i < history->run_count && !history->released_at; i++) {
        const struct model_run *run = &history->runs[i];
        if (!run->is_regrade || run->accepted_at || run->testbed != testbed ||
            !model_same_cases(run->cases, history->cases))
            continue;
        const struct model_run *counting = &history->runs[model_counting_run(history, run->upload)];
        if (counting->testbed != testbed || !model_same_cases(counting->cases, history->cases))
            return false;
    }
    return true;
}

static int edit_cases(struct play *play, struct table *earlier)
{
    bool grades = !dice_one_in(&play->dice, 4);
    if (grades && !bring_up_to_date(play, play->testbed, earlier))
        return 0;
    struct model_cases cases = play->history.cases;
    for (int leg = 0; leg < 2; leg++) {
        step_cases(play, leg ? cases : choose_cases(play));
        if (grades)
            step_grade(play, play->testbed, TROUBLE_NONE);
    }
    return 1;
}

static int change_machine(struct play *play, struct table *earlier)
{
    int home = 1 + dice_roll(&play->dice, TESTBEDS - 1);
    if (!bring_up_to_date(play, home, earlier))
        return 0;
    step_grade(play, dice_roll(&play->dice, TESTBEDS), TROUBLE_NONE);
    step_grade(play, home, TROUBLE_NONE);
    return 1;
}

static int discard_regrade(struct play *play, struct table *earlier)
{
    int runs[MOST_RUNS];
    if (!bring_up_to_date(play, play->testbed, earlier))
        return 0;
    step_regrade(play, NONE, choose_testbed(play), TROUBLE_NONE);
    if (waiting_runs(play, NONE, runs))
        step_settle(play, NONE, false);
    return 1;
}

static int change_policy(struct play *play)
{
    struct model_policy policy = play->history.policy;
    step_policy(play, choose_policy(play));
    step_policy(play, policy);
    return 1;
}

static int change_roster(struct play *play)
{
    if (play->history.roster == NONE)
        return 0;
    struct model_roster roster = play->history.rosters[play->history.roster];
    step_roster(play, choose_roster(play), true);
    step_roster(play, roster, true);
    return 1;
}

static int change_ids(struct play *play)
{
    const struct history *history = &play->history;
    struct model_roster roster = {.earlier = NONE};
    if (history->roster != NONE)
        roster = history->rosters[history->roster];
    EACH_STUDENT (student, EVERYBODY & ~BIT(ANN))
        if (roster.zeros[student] != NONE)
            roster.zeros[student] = dice_roll(&play->dice, 3);
    /* An earlier roster would bring its teams back. */
    for (int i = 0; i < history->roster_count; i++)
        if (memcmp(roster.zeros, history->rosters[i].zeros, sizeof roster.zeros) == 0)
            return 0;
    step_roster(play, roster, false);
    return 5;
}

/* A copy under a name that its upload had before is no upload, and under any other a new one. */
static bool is_upload(const struct history *history, int file)
{
    for (int i = 0; i < history->upload_count; i++)
        if (history->uploads[i].file.date == history->folder[file].date)
            return true;
    return false;
}

static int rename_file(struct play *play)
{
    int file = choose_file(play);
    if (file == NONE || !is_upload(&play->history, file))
        return 0;
    struct model_name from = play->history.folder[file].name, to = from;
    bool stays = dice_one_in(&play->dice, 2) || !may_change_hands(play, file);
    if (stays) {
        to.tag = 2;
        to.is_archive = dice_roll(&play->dice, 2);
    } else {
        to = choose_name(play, dice_roll(&play->dice, STUDENTS));
    }
    if (folder_has(play, to))
        return 0;
    for (int leg = 0; leg < 2 - stays; leg++) {
        play_tell(play, "Intake:");
        folder_rename(play, leg ? to : from, leg ? from : to);
        step_scan(play);
    }
    return stays ? 5 : 1;
}

static int decide_about_student(struct play *play)
{
    int student = choose_student(play), kind = dice_roll(&play->dice, 4);
    if (student == NONE)
        return 0;
    if (kind == 3) {
        if (step_extend(play, student, dice_roll(&play->dice, 3)))
            step_extend(play, student, NONE);
    } else if (kind) {
        step_adjust(play, student, kind == 2, choose_adjustment(play));
        step_unadjust(play, student, kind == 2);
    } else {
        bool was = play->history.students[student].is_excused;
        step_excuse(play, student, !was);
        step_excuse(play, student, was);
    }
    return 1;
}

/* To confirm a review does more than undo its dismissal. */
static int dismiss(struct play *play)
{
    int student = choose_student(play);
    int topic = student == NONE ? NONE : choose_finding(play, student);
    if (topic == NONE || play->seen.rows[student].findings[topic] == REVIEW)
        return 0;
    bool stands = play->seen.rows[student].findings[topic];
    int upload = play_entrant(play, student)->upload;
    step_rule(play, student, upload, topic, !stands);
    step_rule(play, student, upload, topic, stands);
    return 1;
}

static int amend(struct play *play)
{
    int upload = choose_upload(play), to = choose_student(play), kind = dice_roll(&play->dice, 3);
    if (upload == NONE)
        return 0;
    const struct model_upload *own = &play->history.uploads[upload];
    int time = own->time;
    if (kind == 0 && time) {
        step_received(play, upload, choose_time(play));
        step_received(play, upload, time);
    } else if (kind == 1 && !own->identifies && to != model_owner(own)) {
        step_move(play, upload, to);
        step_move(play, upload, NONE);
    } else {
        step_withdraw(play, upload, own->is_withdrawn);
        step_withdraw(play, upload, own->is_withdrawn);
    }
    return 1;
}

void round_trips_play_one(struct play *play)
{
    static int (*const WITH_GRADING[])(struct play *, struct table *) = {
        edit_cases, edit_cases, change_machine, discard_regrade};
    static int (*const OTHERS[])(struct play *) = {
        change_policy,        change_roster, change_ids, rename_file, rename_file,
        decide_about_student, dismiss,       amend,      amend};
    struct table earlier = play->seen;
    size_t roll = dice_roll(&play->dice, COUNT(WITH_GRADING) + COUNT(OTHERS));
    int rule = roll < COUNT(OTHERS) ? OTHERS[roll](play)
                                    : WITH_GRADING[roll - COUNT(OTHERS)](play, &earlier);
    if (rule)
        rules_check_same(play, rule, &earlier);
}
