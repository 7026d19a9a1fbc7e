/* What the emulator offers beyond the CUDA runtime's own API. The harness is its only caller.
 *
 * A program that never calls emulator_observe has no budget and gets the reports on stderr. */
#ifndef CUGRADE_EMULATOR_H
#define CUGRADE_EMULATOR_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum emulator_event {
    /* Something that a real GPU would probably let pass. The program goes on. */
    EMULATOR_WARNING,
    /* A mistake that is fatal on a real GPU too. What follows is what a GPU does: a sticky CUDA
     * error, or SIGSEGV for a device pointer used on the host. */
    EMULATOR_FAULT,
    /* The emulator cannot go on without guessing, or the budget is spent. The process exits with
     * EMULATOR_EXIT_NEEDS_GPU once the report returns. */
    EMULATOR_NEEDS_GPU,
};

enum { EMULATOR_EXIT_NEEDS_GPU = 77 };

/* A mistake that a GPU would probably let pass. The strings hold only during the call. */
struct emulator_finding {
    /* race, uninitialised, out_of_bounds, barrier, warp_mask, bad_call, lost_output or leak */
    const char *rule;
    const char *cause; /* the same for one mistake in any case: "race sum.cu:12 sum.cu:15" */
    const char *text;  /* what happened, with its lines and threads */
    const char *cure;  /* what usually mends it; may be empty */
    /* A correct program may do this too, so it is worth showing only beside a wrong answer. */
    int is_hint;
};

/* Calls never overlap, but may come from any thread or from a signal handler. */
struct emulator_observer {
    /* text is one sentence that names kernel, source line and thread where there are such. */
    void (*report)(enum emulator_event event, const char *text);
    void (*kernel_began)(void);
    /* name is mangled. */
    void (*kernel_ended)(const char *name, uint64_t thread_instructions);
    /* Without this, a finding that is no hint is reported as a warning. */
    void (*found)(const struct emulator_finding *finding);
};

void emulator_observe(const struct emulator_observer *observer);

/* Turns on listeners, by names with a space between them; "checks" names all that look for
 * mistakes. It counts only before the first call of the runtime. So does $CUGRADE_LISTEN. */
void emulator_listen(const char *names);

/* Says that the program, or one call of the student's function, is over: the time to find leaks. */
void emulator_finish(void);

/* Says that an allocation is the caller's and not the student's: it is no leak, and the caller's
 * copies of it are no use of its values. Unless is_written, what it holds counts as uninitialised.
 */
void emulator_adopt(const void *device, int is_written);

/* Allows that many thread-instructions from now on, over all kernels together, and lets findings
 * that were already reported be reported again. A warp pays for all of its 32 lanes, busy or idle,
 * so that the budget bounds the time of a one-thread loop too. */
void emulator_set_budget(uint64_t thread_instructions);
uint64_t emulator_budget_spent(void);

/* Since the budget was last set, if the listener "work" is on. */
struct emulator_work {
    uint64_t launches;
    uint64_t read_bytes;           /* by kernels and by copies on the device; each time anew */
    uint64_t up_bytes, down_bytes; /* copied to the device; copied or stored back */
    uint64_t host_ns;              /* outside the runtime */
    uint64_t host_steps;           /* basic blocks of code that has -fsanitize-coverage=trace-pc */
    uint64_t late_up_bytes, late_host_steps; /* those of them after the first copy back */
};

struct emulator_work emulator_work_done(void);

/* In the place of nvcc -dlink: an object of -rdc hands over its PTX, to be linked with the rest. */
void emulator_link(void (*register_contents)(void *image), const void *wrapper);

/* The body of a stub for a runtime or library call that the emulator does not define. */
__attribute__((noreturn)) void emulator_lacks(const char *name);

#ifdef __cplusplus
}
#endif

#endif
