/* Steps that change the assignment, make runs, or decide which of them count. */
#include "tests/model/play.h"

#include "gradebook/proposals.h"
#include "gradebook/release.h"

static void score_anew(struct play *play, unsigned concerns)
{
    product_set_assignment(play->product, &play->history);
    staff_begin(play);
    staff_finish(play, 0, true, (struct step){.concerns = concerns});
}

void step_cases(struct play *play, struct model_cases cases)
{
    static const char *const SHAPES[] = {"is gone", "has its first shape", "has its second shape"};
    play_tell(play, "The cases are edited:");
    for (int i = 0; i < CASES; i++)
        if (cases.shape[i] != play->history.cases.shape[i])
            play_add(play, " %s/%s %s;", COURSE_PROBLEMS[COURSE_CASES[i].problem],
                     COURSE_CASES[i].name, SHAPES[(int)cases.shape[i]]);
    play->history.cases = cases;
    score_anew(play, 0);
}

void step_policy(struct play *play, struct model_policy policy)
{
    play_tell(play, "The policy is: %s, %s, %d places, %s, marks up to %d",
              COURSE_ATTEMPT_RULES[policy.attempt], COURSE_CURVES[policy.curve],
              policy.bonus_places, policy.rank_complete_only ? "complete only" : "all ranked",
              policy.mark_maximum);
    if (policy.due)
        play_add(play, ", due at hour %d, %d%% for each of %d days",
                 (policy.due - FIRST_DUE) / HOUR, policy.late_percent, policy.max_late_days);
    EACH_STUDENT (student, EVERYBODY)
        if (policy.due && policy.extension_days[student])
            play_add(play, ", %s +%d", COURSE_STUDENTS[student], policy.extension_days[student]);
    play->history.policy = policy;
    score_anew(play, EVERYBODY);
}

/* A grading without trouble leaves nothing that could count without a run from its kind of
 * machine, or a better one. */
static void check_all_judged(struct play *play, int testbed)
{
    const struct history *history = &play->history;
    for (int i = 0; i < play->class.count; i++) {
        const struct model_entrant *entrant = &play->class.entrants[i];
        for (int j = 0; j < entrant->attempt_count; j++) {
            int upload = entrant->attempts[j], runs[MOST_RUNS];
            bool is_done =
                !model_could_count(history, entrant, upload) || !history->uploads[upload].file.work;
            for (int k = model_runs(history, upload, runs); k-- > 0;) {
                const struct model_run *run = &history->runs[runs[k]];
                is_done |= testbed == EMULATOR && run->testbed != EMULATOR;
                is_done |= run->testbed == testbed && model_same_cases(run->cases, history->cases);
            }
            if (!is_done)
                play_fail(play, "the grading has left out '%s'",
                          course_file_name(history->uploads[upload].file.name).text);
        }
    }
}

static void judge(struct play *play, int testbed, enum trouble trouble, const struct list *regraded)
{
    static const char *const TROUBLES[] = {"", ", where workers die", ", which may abort",
                                           ", which cannot be opened"};
    struct history *history = &play->history;
    play_add(play, " on %s with %s%s", COURSE_TESTBEDS[testbed].gpu,
             COURSE_TESTBEDS[testbed].toolkit, TROUBLES[trouble]);
    if (!regraded && trouble != TROUBLE_NO_MACHINE && !history->released_at)
        history->gradings[history->grading_count++] =
            (struct model_grading){testbed, history->cases};
    int first_run = history->run_count;
    struct fake_grading grading = {testbed,          trouble,     regraded,
                                   play->uses_inbox, &play->dice, .story = &play->story};
    int status = fake_executor_grade(play->product, history, &grading);
    if (grading.mistake)
        play_fail(play, "%s", grading.mistake);
    play_expect(play, status, !grading.has_failed);
    for (int i = 0; !regraded && !grading.has_stopped && i < history->run_count; i++)
        history->runs[i].is_open = false;

    /* An attempt is new until it has been judged once. */
    struct step step = {.only_runs = true};
    for (int i = first_run, runs[MOST_RUNS]; i < history->run_count; i++) {
        int upload = history->runs[i].upload;
        if (upload != NONE && model_runs(history, upload, runs) && runs[0] == i)
            step.concerns |= BIT(model_owner(&history->uploads[upload]));
    }
    play_check(play, step);
    if (!status && !regraded)
        check_all_judged(play, testbed);
}

void step_grade(struct play *play, int testbed, enum trouble trouble)
{
    play_tell(play, "Grade");
    play->testbed = testbed;
    judge(play, testbed, trouble, NULL);
}

static const char *name_students(const struct play *play, int student, struct list *ids)
{
    if (student == NONE)
        return "everybody";
    list_add(ids, play->seen.rows[student].id.text);
    return COURSE_STUDENTS[student];
}

void step_regrade(struct play *play, int student, int testbed, enum trouble trouble)
{
    SCOPED_LIST struct list ids = {0};
    play_tell(play, "Regrade %s", name_students(play, student, &ids));
    judge(play, testbed, trouble, &ids);
}

int waiting_runs(const struct play *play, int student, int runs[MOST_RUNS])
{
    const struct history *history = &play->history;
    int count = 0;
    for (int i = 0; i < history->run_count; i++) {
        int upload = history->runs[i].upload;
        if (upload != NONE && model_is_waiting(history, upload, i) &&
            (student == NONE ||
             model_team(history, student) & BIT(model_owner(&history->uploads[upload]))))
            runs[count++] = i;
    }
    return count;
}

void step_settle(struct play *play, int student, bool accept)
{
    struct history *history = &play->history;
    SCOPED_LIST struct list ids = {0};
    play_tell(play, "%s for %s", accept ? "Accept" : "Discard", name_students(play, student, &ids));
    struct step step = {.only_runs = true};
    int runs[MOST_RUNS], count = waiting_runs(play, student, runs);
    for (int i = 0; i < count; i++) {
        struct model_run *run = &history->runs[runs[i]];
        run->accepted_at = accept ? history->now : 0;
        run->is_discarded = !accept;
        step.concerns |= accept ? BIT(model_owner(&history->uploads[run->upload])) : 0;
    }
    struct product *product = play->product;
    staff_begin(play);
    staff_finish(play, proposals_settle(&product->gradebook, &STAFF, &ids, accept, &product->err),
                 count, step);
}

/* Once the grades are released, this ranks them afresh. */
void step_release(struct play *play)
{
    struct history *history = &play->history;
    struct product *product = play->product;
    bool is_rerank = history->released_at;
    play_tell(play, is_rerank ? "Rerank" : "Release");
    if (is_rerank) {
        model_let_ranks_go(history);
    } else {
        history->released_at = history->ranked_at = history->now;
        history->released_cases = history->cases;
    }
    staff_begin(play);
    int status =
        (is_rerank ? release_rerank : release_grades)(&product->gradebook, &STAFF, &product->err);
    staff_finish(play, status, true, (struct step){.concerns = is_rerank ? EVERYBODY : 0});
}
