#include "tests/model/play.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum { FEWEST_STEPS = 12, MOST_STEPS = 36, INBOX_ONE_IN = 50 };

void play_tell(struct play *play, const char *format, ...)
{
    va_list arguments;
    char words[256];
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    play_add(play, "\n%4d. %s", ++play->history.now, words);
}

void play_fail(struct play *play, const char *format, ...)
{
    va_list arguments;
    char words[1280];
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    fprintf(stderr, "Sequence %llu:%s\n", (unsigned long long)play->seed,
            buffer_text(&play->story));
    table_print("Before the last step", &play->before);
    table_print("The model", &play->expected);
    table_print("The views", &play->seen);
    fprintf(stderr, "FAILED: %s\nTo replay it: make test-model SEED=%llu SEQUENCES=1\n", words,
            (unsigned long long)play->seed);
    fflush(stderr);
    _exit(1);
}

void play_expect(struct play *play, int status, bool should_succeed)
{
    if (status)
        play_add(play, " (%.100s)", play->product->err.text);
    if (status && should_succeed)
        play_fail(play, "the command failed: %s", play->product->err.text);
    if (!status && !should_succeed)
        play_fail(play, "the command should have failed");
}

static void compare(struct play *play)
{
    EACH_STUDENT (student, EVERYBODY) {
        const struct table_row *expected = &play->expected.rows[student];
        const struct table_row *seen = &play->seen.rows[student];
        struct label what = {"row"};
        if (seen->is_shown != expected->is_shown ||
            (seen->is_shown && (table_sources_differ(expected, seen, &what) ||
                                table_grades_differ(expected, seen, &what))))
            play_fail(play, "the model and the views differ in %s's %s", COURSE_STUDENTS[student],
                      what.text);
    }
}

static void learn_submission_ids(struct play *play)
{
    for (int i = 0; i < play->class.count; i++) {
        const struct model_entrant *entrant = &play->class.entrants[i];
        for (int j = 0; j < entrant->attempt_count; j++) {
            struct model_upload *upload = &play->history.uploads[entrant->attempts[j]];
            upload->submission_id = play->seen.rows[model_owner(upload)].submission_ids[j];
        }
    }
}

void play_check(struct play *play, struct step step)
{
    play->before = play->seen;
    model_grade(&play->history, &play->class, &play->expected);
    const char *mistake = views_read(play->product, &play->seen);
    if (mistake)
        play_fail(play, "the views show %s", mistake);
    rules_check(play, step);
    compare(play);
    learn_submission_ids(play);
}

/* Most of what can go wrong needs a class that has been graded. */
static void open_class(struct play *play)
{
    for (int i = dice_roll(&play->dice, 3); i > 0; i--)
        step_policy(play, choose_policy(play));
    if (dice_one_in(&play->dice, 2))
        step_roster(play, choose_roster(play), false);
    play_tell(play, "Intake:");
    EACH_STUDENT (student, EVERYBODY)
        if (!dice_one_in(&play->dice, 4))
            folder_put(play, choose_name(play, student), 1 + dice_roll(&play->dice, 9999));
    step_scan(play);
    if (!dice_one_in(&play->dice, 4))
        step_grade(play, choose_testbed(play), TROUBLE_NONE);
}

/* For one more event: a few uploads and their returns, or three gradings of everything. */
static bool has_room(const struct history *history)
{
    int uploads = history->upload_count + 2 * STUDENTS + 2;
    return uploads <= MOST && history->run_count + 3 * (uploads + 1) <= MOST_RUNS;
}

void play_sequence(struct product *product, uint64_t seed)
{
    struct play *play = xcalloc(1, sizeof *play);
    play->seed = seed;
    play->dice = (struct dice){seed << 32};
    play->product = product;
    play->uses_inbox = seed % INBOX_ONE_IN == 1;
    play->testbed = dice_roll(&play->dice, TESTBEDS);
    play->history.roster = NONE;
    play->history.cases = (struct model_cases){{1, 1, 1, 1, 1, 1, 0}};
    play->history.policy = (struct model_policy){
        .mark_maximum = 5, .due = FIRST_DUE, .late_percent = 10, .max_late_days = 2};
    product_start(product, &play->history);
    int steps = FEWEST_STEPS + dice_roll(&play->dice, MOST_STEPS - FEWEST_STEPS + 1);
    open_class(play);
    while (play->history.now < steps && has_room(&play->history))
        if (dice_one_in(&play->dice, 7))
            round_trips_play_one(play);
        else
            events_play_one(play);
    product_stop(product);
    buffer_free(&play->story);
    free(play);
}
