/* Makes single calls of one exercise's runner and judges each. It starts a runner when there is
 * none, so a crash costs the call that caused it and no other. A whole program is a runner that
 * serves one call, of its main. */
#ifndef CUGRADE_SESSION_H
#define CUGRADE_SESSION_H

#include "judge/fixture.h"
#include "judge/runner.h"
#include "judge/verdict.h"

struct session {
    struct runner runner;
    struct request request;
    const struct testcase *bound; /* the case that the runner has vectors for; NULL if it is new */
    bool saw_hidden;
    double
        fastest_ms; /* of the calls since its user set it, as far as the time limit counts them */
};

#define SCOPED_SESSION SCOPED(session_close)

struct call {
    struct fixture *fixture;
    uint32_t input;      /* which of the case's inputs */
    unsigned conditions; /* of enum condition */
    double limit_ms;
    uint64_t instruction_budget; /* for the emulator; 0 is the assignment's */
    bool is_repeat;              /* of the last call, input and all; its output is not checked */
    struct batch *batch; /* NULL, or it stands for all the calls in this, whose inputs are made */
};

/* As runner_open. */
int session_open(struct session *session, const struct judging *judging, size_t memory_bytes,
                 const char *program, const struct list *tool, struct error *err);
void session_close(struct session *session);

/* Returns 0 and fills *judgement whatever the student's code does. Its trace, if one was asked
 * for, is in session->runner.reply. */
int session_call(struct session *session, const struct call *call, struct judgement *judgement,
                 struct error *err);

/* Whether the next call will be the first in its process. */
bool session_is_fresh(const struct session *session);

/* Ends the runner, so that the next call gets a new process. */
void session_restart(struct session *session);

/* Also wipes the shared memory, so that the next process can learn nothing from this one. */
void session_forget(struct session *session);

/* The rest is for a style's `call`. */

/* Has the runner make the call, on the clock. */
int session_time_call(struct session *session, const struct call *call, struct clock_hooks hooks,
                      struct error *err);

/* Has the runner let go of the last batch's memory, or ends it. */
int session_let_go(struct session *session, struct error *err);

/* How the last request ended. The caller adds any mistake in the output. */
struct observation session_observe(const struct session *session);

#endif
