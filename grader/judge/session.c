#include "judge/session.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "judge/program.h"

enum { POISON = 0xFF, GLIMPSES = 32, GLIMPSE_BYTES = 32 };

/* A few spots of each output, as they were the moment that the clock stopped. Threads are stopped
 * only a little later, and copies in flight not at all: what they still write is late. */
struct glimpse {
    const char *spots[PROBLEM_MAX_BUFFERS * GLIMPSES];
    char seen[PROBLEM_MAX_BUFFERS * GLIMPSES][GLIMPSE_BYTES];
    size_t count;
};

/* Buffers are padded, so a spot may reach past the end of one. */
static void glimpse_aim(struct glimpse *glimpse, const char *output, size_t bytes)
{
    uint64_t state = (uint64_t)(clock_ms() * 1e6);
    for (size_t i = 0; bytes && i < GLIMPSES; i++) {
        state = state * UINT64_C(6364136223846793005) + 1;
        size_t at = i ? (state >> 24) % bytes : bytes - 1;
        glimpse->spots[glimpse->count++] = output + at - at % GLIMPSE_BYTES;
    }
}

static void glimpse_take(void *context)
{
    struct glimpse *glimpse = context;
    for (size_t i = 0; i < glimpse->count; i++)
        memcpy(glimpse->seen[i], glimpse->spots[i], GLIMPSE_BYTES);
}

static bool glimpse_holds(const struct glimpse *glimpse)
{
    for (size_t i = 0; i < glimpse->count; i++)
        if (memcmp(glimpse->seen[i], glimpse->spots[i], GLIMPSE_BYTES) != 0)
            return false;
    return true;
}

int session_open(struct session *session, const struct station *station,
                 const struct exercise *exercise, const char *program, const struct list *tool,
                 struct error *err)
{
    *session = (struct session){0};
    return runner_open(&session->runner, station, exercise, program, tool, err);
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

/* Students read what is printed in public cases, so no hidden data may be within reach then. */
static void keep_secrets(struct session *session, const struct testcase *test)
{
    if (session->saw_hidden && !test->hidden) {
        session_restart(session);
        memset(session->runner.memory, 0, session->runner.memory_bytes);
    }
    session->saw_hidden = test->hidden;
}

static int prepare(struct session *session, const struct call *call, struct judgement *judgement,
                   struct error *err)
{
    struct runner *runner = &session->runner;
    const struct station *station = runner->station;
    const struct testcase *test = call->fixture->test;
    keep_secrets(session, test);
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
    runner_lay_out(&test->plan, request);
    request->action = ACTION_PREPARE;
    /* A whole program has no vectors to pin, and no earlier call whose memory it could recycle. */
    request->conditions = call->conditions & ~(runner->made_folder ? CONDITION_TIMED : 0);
    request->instruction_budget = station->assignment->limits.emulator_instructions;
    struct patience patience = {.limit_ms = station->assignment->limits.startup_s * 1000};
    return runner_ask(runner, request, &patience, err);
}

static int call_on_the_clock(struct session *session, const struct call *call,
                             struct glimpse *glimpse, struct error *err)
{
    struct runner *runner = &session->runner;
    const struct cores *cores = &runner->station->cores;
    struct patience patience = {call->limit_ms, runner->on_timing_cores, glimpse_take, glimpse};
    session->request.action = ACTION_CALL;
    if (patience.exact)
        cores_move_to(&cores->clock);
    int status = runner_ask(runner, &session->request, &patience, err);
    if (patience.exact)
        cores_move_to(&cores->timing);
    return status;
}

static bool is_right(const struct session *session, const struct fixture *fixture,
                     const struct glimpse *glimpse, char *why, char *remark)
{
    const void *outputs[PROBLEM_MAX_BUFFERS];
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++) {
        const struct span *span = &session->request.outputs[i];
        uint64_t bytes = session->runner.reply.output_bytes[i];
        outputs[i] = session->runner.memory + span->offset;
        if (bytes != span->bytes) {
            snprintf(why, PROBLEM_WHY_BYTES,
                     "the output vector was left with %" PRIu64 " bytes, expected %" PRIu64, bytes,
                     span->bytes);
            return false;
        }
    }
    fixture_remark(fixture, outputs, remark);
    if (!fixture_check(fixture, outputs, why))
        return false;
    snprintf(why, PROBLEM_WHY_BYTES, "the output was still being written after the call returned");
    return glimpse_holds(glimpse);
}

static struct observation observe(const struct runner *runner)
{
    return (struct observation){.ending = runner->ending,
                                .how_it_ended = runner->how_it_ended,
                                .reply = &runner->reply,
                                .emulated = !runner->station->gpu,
                                .is_program = runner->made_folder};
}

static int call_function(struct session *session, const struct call *call,
                         struct judgement *judgement, struct error *err)
{
    struct runner *runner = &session->runner;
    const struct request *request = &session->request;
    struct glimpse glimpse = {.count = 0};
    void *inputs[PROBLEM_MAX_BUFFERS];
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++) {
        char *output = runner->memory + request->outputs[i].offset;
        inputs[i] = runner->memory + request->inputs[i].offset;
        memset(output, POISON, request->outputs[i].bytes);
        glimpse_aim(&glimpse, output, request->outputs[i].bytes);
    }
    if (fixture_write(call->fixture, call->input, inputs, err) ||
        call_on_the_clock(session, call, &glimpse, err))
        return -1;

    char why[PROBLEM_WHY_BYTES] = "";
    struct observation seen = observe(runner);
    if (runner->alive && !is_right(session, call->fixture, &glimpse, why, judgement->remark))
        seen.mistake = why;
    verdict_decide(&seen, judgement);
    return 0;
}

/* A program answers when its main is over. If the output is not right by then, a global's
 * destructor may yet flush it: the program goes on to its end, and so does its clock. */
static int call_program(struct session *session, const struct call *call,
                        struct judgement *judgement, struct error *err)
{
    struct runner *runner = &session->runner;
    const char *folder = runner->folder.path;
    char why[PROBLEM_WHY_BYTES];
    if (program_write_input(folder, call->fixture, call->input, err) ||
        call_on_the_clock(session, call, &(struct glimpse){.count = 0}, err) ||
        program_check_output(folder, call->fixture, why, err))
        return -1;
    if (runner->alive && (*why || runner->under_tool) &&
        (runner_let_exit(runner, call->limit_ms, err) ||
         program_check_output(folder, call->fixture, why, err)))
        return -1;

    struct observation seen = observe(runner);
    seen.mistake = *why ? why : NULL;
    if (seen.ending == ENDING_EXITED && (!*why || outcome_succeeded(&runner->child.outcome)))
        seen.ending = ENDING_NONE;
    verdict_decide(&seen, judgement);
    return 0;
}

static int call_once(struct session *session, const struct call *call, struct judgement *judgement,
                     struct error *err)
{
    struct runner *runner = &session->runner;
    *judgement = (struct judgement){0};
    if (prepare(session, call, judgement, err))
        return -1;
    if (!runner->alive) {
        struct observation seen = observe(runner);
        verdict_decide(&seen, judgement);
    } else if ((runner->made_folder ? call_program : call_function)(session, call, judgement,
                                                                    err)) {
        return -1;
    }
    judgement->ms = runner->ms;

    size_t kept = sizeof judgement->output - 1;
    SCOPED_FREE char *printed = text_from_bytes(
        runner->printed.data, runner->printed.length < kept ? runner->printed.length : kept);
    snprintf(judgement->output, sizeof judgement->output, "%s", printed);
    if (runner->reply.broken || runner->made_folder)
        session_restart(session);
    return 0;
}

int session_call(struct session *session, const struct call *call, struct judgement *judgement,
                 struct error *err)
{
    const struct runner *runner = &session->runner;
    if (call_once(session, call, judgement, err))
        return -1;
    /* A jailed runner cannot send itself that signal: it was the kernel, or somebody's kill. */
    bool was_killed = runner->ending == ENDING_SIGNALLED && runner->child.outcome.code == SIGKILL;
    return was_killed ? call_once(session, call, judgement, err) : 0;
}
