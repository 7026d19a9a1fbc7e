#include "tests/model/fake_executor.h"

#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "dispatch/grading.h"
#include "dispatch/inbox.h"
#include "tests/model/model.h"

/* An executor is given no argument of its caller's own. */
static struct fake {
    struct product *product;
    struct history *history;
    struct fake_grading *grading;
    struct testbed testbed;
    struct task_listener listener;
} current;

/* The same code mostly does the same on the same case, but not always: a regrade must be able to
 * change something. */
static void make_up_case(struct model_run *run, int work, int test, struct dice *luck)
{
    struct dice usual = {(work * CASES + test) * 4 + run->cases.shape[test]};
    struct dice *dice = dice_one_in(luck, 6) ? luck : &usual;
    bool passes = run->upload == NONE || (run->is_built && !dice_one_in(dice, 6));
    run->outcomes[test] = passes ? PASSED : FAILED;
    /* The emulator gives up on an endless loop. */
    if (run->testbed == EMULATOR && run->is_built &&
        (COURSE_CASES[test].is_timed || dice_one_in(dice, 8)))
        run->outcomes[test] = UNCHECKED;
    if (run->outcomes[test] == PASSED && COURSE_CASES[test].is_timed)
        run->ms[test] = COURSE_CASES[test].ms[(dice_roll(dice, 4) + run->testbed) % 4];
}

static struct model_run make_up_run(const struct fake *fake, int upload)
{
    const struct history *history = fake->history;
    struct dice *luck = fake->grading->dice;
    int work = upload == NONE ? 0 : history->uploads[upload].file.work;
    struct dice nature = {work};
    struct model_run run = {
        .upload = upload,
        .testbed = fake->grading->testbed,
        .made_at = history->now,
        .cases = history->cases,
        .is_open = true,
        .is_built = !work || !dice_one_in(&nature, 10),
        .is_regrade =
            work && fake->grading->regraded && model_counting_run(history, upload) != NONE,
    };
    if (work && run.is_built && dice_one_in(&nature, 3))
        run.library = run.testbed == EMULATOR ? REVIEW
                      : dice_one_in(luck, 5)  ? CLEAR
                                              : REVIEW + dice_roll(luck, 2);
    for (int test = 0; test < CASES; test++)
        if (run.cases.shape[test])
            make_up_case(&run, work, test, luck);
    return run;
}

static void describe_case(const struct model_run *run, int number, int rounds,
                          struct case_result *out)
{
    static const enum verdict VERDICTS[] = {VERDICT_NEEDS_GPU, VERDICT_PASSED,
                                            VERDICT_WRONG_ANSWER};
    int test = course_case(out->test->exercise->name, out->test->name);
    out->judgement.verdict = run->is_built ? VERDICTS[run->outcomes[test]] : VERDICT_NOT_BUILT;
    snprintf(out->judgement.output, sizeof out->judgement.output, "%d", number);
    for (int round = 1; run->ms[test] && round <= rounds; round++)
        *ARRAY_ADD(out->samples, out->sample_count) =
            (struct sample){.round = round, .ms = run->ms[test], .steady = true};
}

static void describe_run(const struct fake *fake, int number, int rounds, struct run_result *result)
{
    const struct model_run *run = &fake->history->runs[number];
    run_result_init(result, &fake->product->assignment);
    result->status = run->is_built ? "graded" : "build_failed";
    for (size_t i = 0; i < result->case_count; i++)
        describe_case(run, number, rounds, &result->cases[i]);
    if (run->upload == NONE)
        return;
    const struct model_upload *upload = &fake->history->uploads[run->upload];
    if (run->library)
        run_result_add_finding(result, COURSE_PROBLEMS[COURSE_TOPICS[LIBRARY].problem], "library",
                               COURSE_LEVELS[run->library], xstrdup("It calls a library."));
    if (!upload->came_as_archive)
        run_result_add_finding(result, "", "archive_format", "deduction", xstrdup("No archive."));
    struct source_file *source = ARRAY_ADD(result->sources, result->source_count);
    source->path = xstrdup("src/kernels.cu");
    buffer_add_text(&source->content, product_bytes(upload->file.work).text);
}

static void tell_run(const struct fake *fake, int number)
{
    const struct model_run *run = &fake->history->runs[number];
    struct buffer *story = fake->grading->story;
    buffer_printf(story, "\n      run %d of %s:", number,
                  run->upload == NONE
                      ? "the staff solution"
                      : course_file_name(fake->history->uploads[run->upload].file.name).text);
    for (int i = 0; i < CASES; i++)
        if (run->ms[i])
            buffer_printf(story, " %dms", run->ms[i]);
        else
            buffer_printf(story, " %c", run->cases.shape[i] ? "?+-"[run->outcomes[i]] : '.');
    buffer_printf(story, " %s", run->is_built ? COURSE_LEVELS[run->library] : "not built");
}

/* NONE unless the task names a known upload, whose kept copy has the right bytes. */
static int find_upload(const struct fake *fake, const struct task *task)
{
    SCOPED_FREE char *path = intake_upload_path(&fake->product->results, task->sha256);
    SCOPED_BUFFER struct buffer bytes = {0};
    struct error unread;
    for (int i = 0; i < fake->history->upload_count; i++) {
        const struct model_upload *upload = &fake->history->uploads[i];
        if (upload->submission_id == task->submission_id && !upload->is_replaced &&
            !file_read(path, 64, &bytes, &unread) &&
            text_equal(buffer_text(&bytes), product_bytes(upload->file.work).text))
            return i;
    }
    return NONE;
}

static int judge(struct fake *fake, const struct task *task, struct error *err)
{
    int upload = task->submission_id ? find_upload(fake, task) : NONE;
    if (task->submission_id && upload == NONE)
        return error_set(err, "%s", fake->grading->mistake = "a task has the wrong bytes");
    struct model_run run = make_up_run(fake, upload);
    int number = fake->history->run_count++;
    fake->history->runs[number] = run;
    tell_run(fake, number);
    SCOPED_RUN_RESULT struct run_result result = {0};
    describe_run(fake, number, task->rounds, &result);
    struct product *product = fake->product;
    if (fake->grading->uses_inbox)
        return inbox_write(product->results.path, product->assignment.version, &fake->testbed, task,
                           &result, err);
    shortcut_store(product, &fake->testbed, task, &result);
    return 0;
}

/* The worker says that it is done, and what it leaves in the inbox is cut short or no result. */
static int spoil(struct fake *fake, const struct task *task, struct error *err)
{
    SCOPED_FREE char *path = inbox_path(fake->product->results.path, task);
    SCOPED_FREE char *inbox = path_parent(path);
    const char *bytes = dice_one_in(fake->grading->dice, 2) ? "SQLite" : "no result";
    return folder_make(inbox, err) ? -1 : file_write(path, bytes, strlen(bytes), err);
}

static int fake_run(void *state, enum stage stage, const struct tasks *tasks,
                    const struct control_case *control, struct error *err)
{
    (void)control;
    struct fake *fake = state;
    struct fake_grading *grading = fake->grading;
    if (stage == STAGE_TIMING)
        return error_set(err, "%s", grading->mistake = "a firm time is timed further");
    for (size_t i = 0; i < tasks->count; i++) {
        bool fails = grading->trouble && dice_one_in(grading->dice, stage == STAGE_STAFF ? 8 : 3);
        grading->has_failed |= fails;
        grading->has_stopped |=
            fails && (grading->trouble == TROUBLE_ABORT || stage == STAGE_STAFF);
        if (fails && grading->trouble == TROUBLE_ABORT)
            return error_set(err, "the card is gone");
        const struct task *task = &tasks->items[i];
        bool dies = fails && !grading->uses_inbox;
        if ((!dies && (fails ? spoil : judge)(fake, task, err)) ||
            fake->listener.task_ended(fake->listener.context, task, !dies,
                                      dies ? "the worker died" : "done", err))
            return -1;
    }
    return 0;
}

static int fake_open(void **state, const struct executor_settings *settings,
                     struct executor_status *status, struct error *err)
{
    *state = &current;
    current.listener = settings->listener;
    status->testbed = current.testbed;
    current.grading->has_stopped = current.grading->trouble == TROUBLE_NO_MACHINE;
    current.grading->has_failed = current.grading->has_stopped;
    return current.grading->has_failed ? error_set(err, "there is no such machine") : 0;
}

static void fake_close(void *state)
{
    (void)state;
}

int fake_executor_grade(struct product *product, struct history *history,
                        struct fake_grading *grading)
{
    static const struct executor FAKE = {fake_open, fake_run, fake_close};
    const struct course_testbed *testbed = &COURSE_TESTBEDS[grading->testbed];
    current = (struct fake){product, history, grading,
                            .testbed = {testbed->gpu, testbed->toolkit, "-O2"}};
    int status = grading_run(&(struct grading){.course = &product->course,
                                               .assignment = &product->assignment,
                                               .results = &product->results,
                                               .executor = &FAKE,
                                               .rounds = ROUNDS,
                                               .regraded = grading->regraded},
                             &product->err);
    current = (struct fake){0};
    return status;
}
