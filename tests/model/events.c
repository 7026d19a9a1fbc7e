/* What can happen next, and how often. An event that finds nothing to act on does nothing. */
#include "tests/model/play.h"

static void hand_in(struct play *play)
{
    struct dice *dice = &play->dice;
    struct model_name name = choose_name(play, dice_roll(dice, STUDENTS));
    int work = 1 + dice_roll(dice, 9999), known = choose_upload(play), kind = dice_roll(dice, 10);
    if (kind < 6 && known != NONE) {
        struct model_file earlier = play->history.uploads[known].file;
        /* The same name, the same student under any name, or else a classmate. */
        name = kind < 3 ? earlier.name : kind < 5 ? choose_name(play, earlier.name.first) : name;
        work = kind >= 2 && earlier.work ? earlier.work : work;
    }
    folder_put(play, name, dice_one_in(dice, 12) ? 0 : work);
}

static void upload(struct play *play)
{
    play_tell(play, "Intake:");
    if (dice_one_in(&play->dice, 10))
        folder_empty(play);
    for (int i = dice_one_in(&play->dice, 10) ? 0 : 1 + dice_one_in(&play->dice, 4); i > 0; i--)
        hand_in(play);
    step_scan(play);
    if (dice_one_in(&play->dice, 2))
        step_grade(play, choose_testbed(play), TROUBLE_NONE);
}

static void rename_file(struct play *play)
{
    int file = choose_file(play);
    struct model_name to = choose_name(play, dice_roll(&play->dice, STUDENTS));
    if (file == NONE || folder_has(play, to) || !may_change_hands(play, file))
        return;
    play_tell(play, "Intake:");
    folder_rename(play, play->history.folder[file].name, to);
    step_scan(play);
}

static void load_roster(struct play *play)
{
    struct model_roster roster = choose_roster(play);
    step_roster(play, roster, dice_one_in(&play->dice, 2));
}

static void edit_cases(struct play *play)
{
    step_cases(play, choose_cases(play));
}

static void change_policy(struct play *play)
{
    step_policy(play, choose_policy(play));
}

static enum trouble choose_trouble(struct play *play)
{
    static const enum trouble TROUBLES[12] = {TROUBLE_UNDONE, TROUBLE_UNDONE, TROUBLE_ABORT,
                                              TROUBLE_NO_MACHINE};
    return TROUBLES[dice_roll(&play->dice, COUNT(TROUBLES))];
}

static void grade(struct play *play)
{
    int testbed = choose_testbed(play);
    step_grade(play, testbed, choose_trouble(play));
}

static int choose_one_or_all(struct play *play)
{
    return dice_one_in(&play->dice, 2) ? NONE : choose_student(play);
}

static void settle(struct play *play)
{
    int student = choose_one_or_all(play), runs[MOST_RUNS];
    if (waiting_runs(play, student, runs) || dice_one_in(&play->dice, 8))
        step_settle(play, student, !dice_one_in(&play->dice, 4));
}

static void regrade(struct play *play)
{
    int student = choose_one_or_all(play), testbed = choose_testbed(play);
    step_regrade(play, student, testbed, choose_trouble(play));
    settle(play);
}

static void release(struct play *play)
{
    if (play->history.run_count && (!play->history.released_at || dice_one_in(&play->dice, 3)))
        step_release(play);
}

static void decide_about_student(struct play *play)
{
    struct dice *dice = &play->dice;
    int student = choose_student(play), kind = dice_roll(dice, 12);
    bool whole_team = dice_one_in(dice, 2);
    if (student == NONE)
        return;
    if (kind < 3)
        step_adjust(play, student, whole_team, choose_adjustment(play));
    else if (kind < 4)
        step_unadjust(play, student, false);
    else if (kind < 6)
        step_mark(play, student, dice_roll(dice, 9) - 2);
    else if (kind < 8)
        step_tick(play, student, whole_team, dice_roll(dice, TICK_CHOICES));
    else if (kind < 10)
        step_extend(play, student, dice_roll(dice, 4) - 1);
    else
        step_excuse(play, student, !play->history.students[student].is_excused);
}

static void rule(struct play *play)
{
    struct dice *dice = &play->dice;
    int student = choose_student(play);
    int topic = student == NONE ? NONE : choose_finding(play, student);
    if (topic != NONE) {
        step_rule(play, student, play_entrant(play, student)->upload, topic, dice_one_in(dice, 2));
    } else if (student != NONE && dice_one_in(dice, 2)) {
        topic = COPYING + dice_roll(dice, 2);
        step_raise(play, student, topic, DEDUCTION + dice_roll(dice, 3));
    }
}

static void raise_again(struct play *play)
{
    int student = choose_student(play), topic = COPYING + dice_roll(&play->dice, 2);
    if (student != NONE)
        step_raise(play, student, topic, DEDUCTION + dice_roll(&play->dice, 3));
}

static void amend(struct play *play)
{
    int upload = choose_upload(play), to = choose_student(play), kind = dice_roll(&play->dice, 5);
    if (upload == NONE)
        return;
    const struct model_upload *own = &play->history.uploads[upload];
    if (kind < 3)
        step_received(play, upload, choose_time(play));
    else if (kind < 4)
        step_withdraw(play, upload, own->is_withdrawn);
    else if (own->identifies)
        return;
    else if (own->move_count && dice_one_in(&play->dice, 2))
        step_move(play, upload, NONE);
    else if (to != model_owner(own))
        step_move(play, upload, to);
}

static const struct {
    void (*play)(struct play *play);
    int weight;
} EVENTS[] = {
    {upload, 12},       {rename_file, 4}, {load_roster, 7}, {edit_cases, 6},
    {change_policy, 6}, {grade, 10},      {regrade, 6},     {decide_about_student, 10},
    {settle, 5},        {release, 5},     {rule, 12},       {raise_again, 1},
    {amend, 11},
};

void events_play_one(struct play *play)
{
    int weight = 0;
    for (size_t i = 0; i < COUNT(EVENTS); i++)
        weight += EVENTS[i].weight;
    int roll = dice_roll(&play->dice, weight);
    size_t i = 0;
    while ((roll -= EVENTS[i].weight) >= 0)
        i++;
    EVENTS[i].play(play);
}
