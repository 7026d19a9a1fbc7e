#include "judge/session.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "judge/batch.h"
#include "judge/style.h"

int session_open(struct session *session, const struct judging *judging, size_t memory_bytes,
                 const char *program, const struct list *tool, struct error *err)
{
    *session = (struct session){0};
    return runner_open(&session->runner, judging, memory_bytes, program, tool, err);
}

void session_close(struct session *session)
{
    runner_close(&session->runner);
}

bool session_is_fresh(const struct session *session)
{
    return !session->runner.alive || !session->bound;
}

void session_restart(struct session *session)
{
    runner_stop(&session->runner);
}

void session_forget(struct session *session)
{
    session_restart(session);
    runner_wipe_memory(&session->runner);
}

/* Students read what is printed in public cases, so no hidden data may be within reach then. */
static void wipe_hidden_data(struct session *session, const struct testcase *test)
{
    if (session->saw_hidden && !test->hidden)
        session_forget(session);
    session->saw_hidden = test->hidden;
}

static int prepare(struct session *session, const struct call *call, struct judgement *judgement,
                   struct error *err)
{
    struct runner *runner = &session->runner;
    const struct machine *machine = runner->judging->machine;
    const struct testcase *test = call->fixture->test;
    wipe_hidden_data(session, test);
    if (!runner->alive) {
        session->bound = NULL;
        if (runner_start(runner, err))
            return -1;
        judgement->never_started = !runner->alive;
        if (!runner->alive)
            return 0;
    }
    struct request *request = &session->request;
    if (session->bound != test || (request->conditions ^ call->conditions) & CONDITION_TIMED)
        request->binding++;
    session->bound = test;
    if (runner_lay_out(&test->plan, request) > runner->memory_bytes)
        return error_set(err, "the runner has no room for %s", test->name);
    request->batch = call->batch ? call->batch->shared : (struct shared_batch){0};
    request->action = ACTION_PREPARE;
    request->conditions = (call->conditions | machine->style->conditions) &
                          ~(machine->style->has_timed_condition ? 0 : CONDITION_TIMED);
    request->instruction_budget = call->instruction_budget
                                      ? call->instruction_budget
                                      : (uint64_t)machine->assignment->limits.emulator_instructions;
    struct waiting waiting = {.limit_ms = machine->assignment->limits.startup_s * 1000};
    return runner_ask(runner, request, &waiting, err);
}

int session_time_call(struct session *session, const struct call *call, struct clock_hooks hooks,
                      struct error *err)
{
    struct runner *runner = &session->runner;
    const struct cores *cores = &runner->judging->slot->cores;
    struct waiting waiting = {call->limit_ms, runner->on_timing_cores, hooks};
    session->request.action = ACTION_CALL;
    if (waiting.exact)
        cores_move_to(&cores->clock);
    int status = runner_ask(runner, &session->request, &waiting, err);
    if (waiting.exact)
        cores_move_to(&cores->timing);
    return status;
}

int session_let_go(struct session *session, struct error *err)
{
    struct runner *runner = &session->runner;
    struct waiting waiting = {.limit_ms =
                                  runner->judging->machine->assignment->limits.startup_s * 1000};
    session->request.action = ACTION_LET_GO;
    return runner->alive ? runner_ask(runner, &session->request, &waiting, err) : 0;
}

struct observation session_observe(const struct session *session)
{
    const struct runner *runner = &session->runner;
    return (struct observation){.ending = runner->ending,
                                .how_it_ended = runner->how_it_ended,
                                .reply = &runner->reply,
                                .emulated = !runner->judging->slot->gpu,
                                .early_end = runner->judging->machine->style->early_end};
}

static int call_once(struct session *session, const struct call *call, struct judgement *judgement,
                     struct error *err)
{
    struct runner *runner = &session->runner;
    const struct call_style *style = runner->judging->machine->style;
    *judgement = (struct judgement){0};
    if (prepare(session, call, judgement, err))
        return -1;
    if (!runner->alive) {
        struct observation seen = session_observe(session);
        verdict_decide(&seen, judgement);
    } else if (style->call(session, call, judgement, err)) {
        return -1;
    }
    judgement->ms = runner->ms;
    session->fastest_ms = fmin(session->fastest_ms, runner->ms - runner->excused_ms);

    size_t kept = sizeof judgement->output - 1;
    SCOPED_FREE char *printed = text_from_bytes(
        runner->printed.data, runner->printed.length < kept ? runner->printed.length : kept);
    snprintf(judgement->output, sizeof judgement->output, "%s", printed);
    if (runner->reply.broken || style->one_call_per_process)
        session_restart(session);
    return 0;
}

int session_call(struct session *session, const struct call *call, struct judgement *judgement,
                 struct error *err)
{
    const struct runner *runner = &session->runner;
    if (call_once(session, call, judgement, err))
        return -1;
    /* A jailed runner cannot send itself SIGKILL, so the kernel or another process did. */
    bool was_killed = runner->ending == ENDING_SIGNALLED && runner->child.outcome.code == SIGKILL;
    return was_killed ? call_once(session, call, judgement, err) : 0;
}
