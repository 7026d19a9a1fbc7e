/* One sequence. A step is one command: it is done to the product and to the history alike, and
 * then play_check compares the two and checks the rules. The first failure ends the process. */
#ifndef MODEL_PLAY_H
#define MODEL_PLAY_H

#include "tests/model/fake_executor.h"
#include "tests/model/model.h"

struct play {
    uint64_t seed;
    struct dice dice;
    struct product *product;
    bool uses_inbox;
    int testbed; /* of the last grading */
    int last_date;
    struct buffer story;

    struct history history;
    struct model_class class;
    struct table expected, seen;
    struct table before; /* what was seen after the step before */

    int released_totals[STUDENTS];   /* the last that each had, since the release; or NONE */
    int ranked_at[MOST_RUNS][CASES]; /* the last step after which each was seen with a rank */
    unsigned may_fall;               /* who has had cause to fall since then */
};

/* What the rules must know of a step. */
struct step {
    unsigned concerns; /* the students whose total it may lower after the release */
    bool only_runs;    /* it adds or settles runs, and does nothing else */
};

/* play.c */
void play_sequence(struct product *product, uint64_t seed);

/* Starts a step, in words. play_add goes on with them. */
void play_tell(struct play *play, const char *format, ...) PRINTF_LIKE(2);
#define play_add(play, ...) buffer_printf(&(play)->story, __VA_ARGS__)

/* Holds the status that a command returned against what should have come of it. */
void play_expect(struct play *play, int status, bool should_succeed);
void play_check(struct play *play, struct step step);
_Noreturn void play_fail(struct play *play, const char *format, ...) PRINTF_LIKE(2);

/* rules.c: the seven rules, from the views and the bare facts. Rules 1 and 5 also need steps chosen
 * for them, after which rules_check_same holds the grades against those from before. */
void rules_check(struct play *play, struct step step);
void rules_check_same(struct play *play, int rule, const struct table *earlier);

/* steps_intake.c. Changes to the drop folder are a part of the step that step_scan ends. */
void folder_put(struct play *play, struct model_name name, int work);
void folder_rename(struct play *play, struct model_name from, struct model_name to);
void folder_empty(struct play *play);
bool folder_has(const struct play *play, struct model_name name);
void step_scan(struct play *play);
void step_roster(struct play *play, struct model_roster roster, bool has_reason);

/* steps_grading.c. `student` may be NONE for all. */
void step_cases(struct play *play, struct model_cases cases);
void step_policy(struct play *play, struct model_policy policy);
void step_grade(struct play *play, int testbed, enum trouble trouble);
void step_regrade(struct play *play, int student, int testbed, enum trouble trouble);
void step_settle(struct play *play, int student, bool accept);
void step_release(struct play *play);

/* The runs that wait for the student's entrant, or for all. Returns how many. */
int waiting_runs(const struct play *play, int student, int runs[MOST_RUNS]);

/* steps_staff.c. An attempt is named by its upload. */
void staff_begin(struct play *play);
void staff_finish(struct play *play, int status, bool should_succeed, struct step step);
extern const struct actor STAFF;
const struct model_entrant *play_entrant(const struct play *play, int student);

void step_adjust(struct play *play, int student, bool whole_team, struct model_mark mark);
void step_unadjust(struct play *play, int student, bool whole_team);
void step_mark(struct play *play, int student, int points);
enum { TICK_CHOICES = 4 }; /* of the rubric's items; 0 takes the mark away */
void step_tick(struct play *play, int student, bool whole_team, int choice);
/* With NONE it takes the latest back. Returns whether that could be done. */
bool step_extend(struct play *play, int student, int days);
void step_excuse(struct play *play, int student, bool excused);
void step_raise(struct play *play, int student, enum topic topic, enum level level);
void step_rule(struct play *play, int student, int upload, enum topic topic, bool confirm);
void step_withdraw(struct play *play, int upload, bool undo);
void step_move(struct play *play, int upload, int to); /* NONE to undo */
void step_received(struct play *play, int upload, int time);

/* choices.c: what a step is done with. Those that return a number return NONE if there is none. */
int choose_student(struct play *play);
int choose_upload(struct play *play);
int choose_file(struct play *play);

/* The model knows no student by their upload alone, so such an upload must keep its owner. */
bool may_change_hands(const struct play *play, int file);
int choose_finding(struct play *play, int student);
int choose_testbed(struct play *play);
int choose_time(struct play *play);
struct model_name choose_name(struct play *play, int student);
struct model_cases choose_cases(struct play *play);
struct model_policy choose_policy(struct play *play);
struct model_roster choose_roster(struct play *play);
struct model_mark choose_adjustment(struct play *play);

/* events.c and round_trips.c: each does one of its kind at random, in a step or a few. */
void events_play_one(struct play *play);
void round_trips_play_one(struct play *play);

#endif
