/* The grader's end of harness/protocol.h: one runner at a time, and the memory shared with it.
 *
 * Between requests the runner is stopped, every thread of it. That is when the grader writes the
 * input and reads the output, so no work on an input can begin before its clock does. */
#ifndef CUGRADE_RUNNER_H
#define CUGRADE_RUNNER_H

#include "base/scratch.h"
#include "harness/protocol.h"
#include "judge/judging.h"

struct runner {
    const struct judging *judging;
    const char *program; /* borrowed from the binaries */
    struct list argv;
    bool under_tool; /* argv starts with a profiler, which must not be stopped */

    /* For the next start: in the slot's light environment, and on its timing cores. */
    bool light, on_timing_cores;
    unsigned listeners; /* likewise: CONDITION_CHECKED, CONDITION_COUNTED or 0 */

    int memory_fd;
    char *memory; /* starts with the struct mailbox */
    size_t memory_bytes;

    bool alive;
    uint32_t asked;
    struct scratch folder; /* it outlasts the process, until runner_stop or the next start */
    char *input_path;      /* its standard input, if the style gives it one */
    struct child child;

    /* About the last request. The reply is a private copy, whose texts are safe to print. */
    struct reply reply;
    struct buffer printed;
    double ms, excused_ms; /* the second is the part of it in emulated kernels */
    enum ending ending;    /* ENDING_NONE if it answered */
    char *how_it_ended;
};

/* The memory that a case's calls need. Less of it is quicker to pin. */
size_t runner_bytes_for(const struct testcase *test);

/* `tool` is NULL, or a command such as a profiler to run the program under. */
int runner_open(struct runner *runner, const struct judging *judging, size_t memory_bytes,
                const char *program, const struct list *tool, struct error *err);

/* Only between processes. The first time is slow, since the kernel must find the pages. */
void runner_wipe_memory(struct runner *runner);
void runner_close(struct runner *runner);

/* Sets where a plan's buffers lie in the shared memory, and returns where the last ends. */
size_t runner_lay_out(const struct plan *plan, struct request *request);

/* What happens at the two ends of a request's time. Either function may be NULL. */
struct clock_hooks {
    /* Resumes the runner, and returns the moment from which the time counts. */
    double (*start)(void *context, const struct child *runner);

    /* Called the moment that the answer comes, before the runner is stopped. */
    void (*at_answer)(void *context);
    void *context;
};

/* How to wait for an answer. */
struct waiting {
    double limit_ms;
    bool exact; /* spin, for a time that is right to the microsecond */
    struct clock_hooks hooks;
};

/* Both return 0 even if the runner dies or is killed: see runner->alive. */
int runner_start(struct runner *runner, struct error *err);
int runner_ask(struct runner *runner, const struct request *request, const struct waiting *waiting,
               struct error *err);

/* Lets a whole program that has answered go on to its very end, as a part of the same request. */
int runner_let_exit(struct runner *runner, double limit_ms, struct error *err);

void runner_stop(struct runner *runner);

#endif
