#include <stdio.h>

#include "base/files.h"
#include "cli/grading_options.h"
#include "dispatch/planner.h"
#include "dispatch/submission.h"
#include "judge/fixture.h"
#include "judge/show.h"
#include "sandbox/jail.h"

static int plan_replay(struct cli *cli, struct results *results, struct tasks *tasks,
                       const struct testcase **test)
{
    const char *name = cli->operands.items[1];
    SCOPED_FREE char *problem = path_parent(name);
    *test = assignment_case(&cli->assignment, problem, path_name(name));
    if (!*test)
        return error_set(&cli->err, "%s has no case '%s'", cli->assignment.name, name);
    SCOPED_FREE char *id = decision_find_student(results->store, cli->operands.items[0], &cli->err);
    struct gradebook gradebook = cli_gradebook(cli, results);
    if (!id || planner_replay(&gradebook, id, tasks, &cli->err))
        return -1;
    struct task *task = &tasks->items[0];
    task->rounds = 1;
    list_add(&task->cases, name);
    return 0;
}

static int save_inputs(const struct judging *judging, const struct testcase *test,
                       const char *folder, struct error *err)
{
    void *inputs[PROBLEM_MAX_BUFFERS];
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++)
        inputs[i] = xcalloc(test->plan.input_bytes[i], 1);
    SCOPED_FIXTURE struct fixture fixture = {0};
    int status =
        fixture_open(&fixture, judging, test, err) || fixture_write(&fixture, 0, inputs, err);
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++) {
        SCOPED_FREE char *path = xasprintf("%s/input-%d.bin", folder, i);
        if (!status && test->plan.input_bytes[i] &&
            !(status = file_write(path, inputs[i], test->plan.input_bytes[i], err)))
            printf("Wrote %s\n", path);
        free(inputs[i]);
    }
    return status ? -1 : 0;
}

static int replay(struct cli *cli)
{
    struct grading_options given = {0};
    const char *folder = NULL;
    const struct cli_option options[] = {
        RESULTS_OPTION(given.results),
        BACKEND_OPTION(given.backend),
        {"save", "DIR", "also write the case's inputs there, as raw arrays", &folder, NULL},
        NO_SANDBOX_OPTION(given.no_sandbox),
        {0},
    };
    SCOPED_RESULTS struct results results = {0};
    SCOPED_TASKS struct tasks tasks = {0};
    SCOPED_JAIL struct jail jail = {0};
    SCOPED_WORKER_ENV struct worker_env env = {0};
    const struct testcase *test = NULL;
    struct grading grading;
    if (cli_parse(cli, options, 2, 2) ||
        cli_open_results(cli, given.results, RESULTS_CHANGE, &results) ||
        plan_replay(cli, &results, &tasks, &test) ||
        cli_plan_grading(cli, &given, &results, NULL, &jail, &grading) ||
        worker_env_open(&env, &cli->course, &cli->assignment, results.path, given.backend,
                        grading.jail, &cli->err) ||
        worker_env_prepare(&env, &cli->err))
        return -1;

    SCOPED_RUN_RESULT struct run_result result = {0};
    run_result_init(&result, &cli->assignment);
    SCOPED_SLOT struct gpu_slot slot = {0};
    slot_open(&slot, &env.machine, 0);
    if (submission_judge(&env, &slot, &tasks.items[0], NULL, NULL, &result, &cli->err))
        return -1;
    fputs(buffer_text(&result.build_log), stdout);
    SCOPED_BUFFER struct buffer text = {0};
    show_result(&text, &result, (struct show_options){.verbose = true, .emulated = !slot.gpu});
    fputs(buffer_text(&text), stdout);
    struct judging judging = worker_env_judging(&env, &slot, tasks.items[0].student_id);
    if (folder && save_inputs(&judging, test, folder, &cli->err))
        return -1;
    return run_result_count_failures(&result) > 0;
}

COMMAND(replay, "replay", "ID PROBLEM/CASE", "run one case of one student again, storing nothing")
