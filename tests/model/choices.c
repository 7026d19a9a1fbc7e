/* Random choices, from few enough things that steps often meet. */
#include "tests/model/play.h"

static int choose_bit(struct play *play, uint64_t bits)
{
    if (!bits)
        return NONE;
    for (int skip = dice_roll(&play->dice, __builtin_popcountll(bits)); skip > 0; skip--)
        bits &= bits - 1;
    return __builtin_ctzll(bits);
}

int choose_student(struct play *play)
{
    uint64_t bits = 0;
    EACH_STUDENT (student, EVERYBODY)
        bits |= model_is_in_class(&play->history, student) ? BIT(student) : 0;
    return choose_bit(play, bits);
}

int choose_upload(struct play *play)
{
    uint64_t bits = 0;
    for (int i = 0; i < play->history.upload_count; i++)
        bits |= (uint64_t)!play->history.uploads[i].is_replaced << i;
    return choose_bit(play, bits);
}

int choose_file(struct play *play)
{
    uint64_t bits = 0;
    for (int i = 0; i < play->history.file_count; i++)
        bits |= (uint64_t)(play->history.folder[i].work != 0) << i;
    return choose_bit(play, bits);
}

bool may_change_hands(const struct play *play, int file)
{
    for (int i = 0; i < play->history.upload_count; i++)
        if (play->history.uploads[i].identifies &&
            play->history.uploads[i].file.date == play->history.folder[file].date)
            return false;
    return true;
}

int choose_finding(struct play *play, int student)
{
    const struct model_entrant *entrant = play_entrant(play, student);
    uint64_t bits = 0;
    for (enum topic topic = 0; topic < TOPICS; topic++)
        if (model_finding(&play->history, entrant, student, entrant->upload, topic).found)
            bits |= BIT(topic);
    return choose_bit(play, bits);
}

int choose_testbed(struct play *play)
{
    return dice_one_in(&play->dice, 3) ? dice_roll(&play->dice, TESTBEDS) : play->testbed;
}

/* From two days early to four days late, and sometimes on the very second of a deadline. */
int choose_time(struct play *play)
{
    return FIRST_DUE + (dice_roll(&play->dice, 13) - 4) * 12 * HOUR;
}

struct model_name choose_name(struct play *play, int student)
{
    struct model_name name = {.first = student, .second = NONE};
    int mate = dice_roll(&play->dice, 8 * STUDENTS);
    if (mate < STUDENTS && mate != student && mate != ANN && student != ANN)
        name.second = mate;
    name.tag = dice_roll(&play->dice, 2);
    name.is_archive = !dice_one_in(&play->dice, 4);
    return name;
}

struct model_cases choose_cases(struct play *play)
{
    struct model_cases cases = play->history.cases;
    int test = dice_roll(&play->dice, CASES), shape = (unsigned char)cases.shape[test];
    if (COURSE_CASES[test].is_public || (shape && !dice_one_in(&play->dice, 3)))
        cases.shape[test] = (char)(3 - shape);
    else
        cases.shape[test] = (char)(shape ? 0 : 1 + dice_roll(&play->dice, 2));
    return cases;
}

struct model_policy choose_policy(struct play *play)
{
    struct dice *dice = &play->dice;
    struct model_policy policy = play->history.policy;
    switch (dice_roll(dice, 8)) {
    case 0:
        policy.attempt = BEST;
        break;
    case 1:
    case 2:
        policy.attempt = dice_roll(dice, LAST_ON_TIME + 1);
        break;
    case 3:
    case 4:
        policy.curve = dice_one_in(dice, 3) ? SPEED : dice_roll(dice, SPEED);
        break;
    case 5:
        policy.bonus_places = dice_roll(dice, 3);
        policy.rank_complete_only = dice_roll(dice, 2);
        policy.mark_maximum = 3 + dice_roll(dice, 3);
        break;
    case 6:
        policy.due = dice_one_in(dice, 4) ? 0 : FIRST_DUE + (dice_roll(dice, 3) - 1) * DAY;
        policy.late_percent = 10 * dice_roll(dice, 3);
        policy.max_late_days = 1 + dice_roll(dice, 3);
        break;
    default:
        /* An extension could name only one of Ann's two ids. */
        EACH_STUDENT (student, EVERYBODY & ~BIT(ANN))
            policy.extension_days[student] = dice_one_in(dice, 2) ? dice_roll(dice, 3) : 0;
    }
    return policy;
}

struct model_roster choose_roster(struct play *play)
{
    const struct history *history = &play->history;
    struct dice *dice = &play->dice;
    if (history->roster_count > 1 && dice_one_in(dice, 4))
        return history->rosters[dice_roll(dice, history->roster_count)];
    struct model_roster roster = {.earlier = NONE};
    if (history->roster != NONE)
        roster = history->rosters[history->roster];
    roster.has_teams ^= dice_one_in(dice, 3);
    int listed = dice_roll(dice, STUDENTS); /* a roster must list somebody */
    EACH_STUDENT (student, EVERYBODY) {
        if (student == listed || dice_one_in(dice, 3))
            roster.zeros[student] = student == ANN ? 0 : dice_roll(dice, 3);
        if (student != listed && dice_one_in(dice, 7))
            roster.zeros[student] = NONE;
        if (dice_one_in(dice, 2))
            roster.team[student] = dice_roll(dice, 3);
        if (!roster.has_teams || roster.zeros[student] == NONE)
            roster.team[student] = 0;
    }
    return roster;
}

struct model_mark choose_adjustment(struct play *play)
{
    static const struct model_mark ADJUSTMENTS[] = {
        {POINTS, .value = 3},   {POINTS, .value = -2.5}, {POINTS, .value = -200},
        {PERCENT, .value = 10}, {PERCENT, .value = -20}, {FACTOR, .value = 0.8},
        {FACTOR, .value = 2},
    };
    return ADJUSTMENTS[dice_roll(&play->dice, COUNT(ADJUSTMENTS))];
}
