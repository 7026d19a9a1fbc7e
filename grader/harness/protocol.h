/* The first pages of the memory that grader and runner share. The buffers follow them.
 *
 * The runner is stopped except while it serves a request. The grader writes the request, raises
 * `asked` and resumes it; the runner writes the reply and sets `answered` to `asked`. Starting up
 * is request 1.
 *
 * The student's code can write all of this. So nothing in a reply can make a case pass or a time
 * shorter: it only chooses among the words for a failure, and feeds feedback and audits. */
#ifndef CUGRADE_PROTOCOL_H
#define CUGRADE_PROTOCOL_H

#include <stdbool.h>
#include <stdint.h>

#include "kit/problem.h"

enum {
    PROTOCOL_FD = 3,
    PROTOCOL_TEXT_BYTES = 512,
    PROTOCOL_MAX_KERNELS = 32,
    PROTOCOL_MAX_MISTAKES = 16 /* all that the emulator reports for one call */
};

/* Every whole program that has the harness in it holds this text. */
#define PROTOCOL_PROGRAM_MARK "a whole program, linked for cugrade"

enum action {
    ACTION_PREPARE, /* off the clock, before the input is there: build the vectors */
    ACTION_CALL,    /* call the student's function, and wait until the device is idle */
    ACTION_LET_GO,  /* unmap a batch's memory, which the grader is about to free */
    ACTION_QUIT,    /* exit, so that a profiler prints its report */
};

enum condition {
    CONDITION_TIMED = 1,       /* vectors lie pinned in the shared memory; cudaMalloc is pooled */
    CONDITION_NO_LAUNCHES = 2, /* every way to launch a kernel does nothing */
    CONDITION_TRACED = 4,      /* the reply has a trace */
    CONDITION_ON_DEVICE = 8,   /* the function gets device pointers */
    CONDITION_CHECKED = 16,    /* of the start: the emulator's checks are on in this process */
    CONDITION_COUNTED = 32,    /* likewise: the emulator counts each call's work */
};

struct span {
    uint64_t offset, bytes;
};

/* Calls in a row, whose buffers lie in a block of the grader's device memory. */
struct shared_batch {
    uint32_t calls;  /* 0 for a single call, whose buffers are in the shared memory */
    char handle[64]; /* a cudaIpcMemHandle_t */
    struct span inputs[PROBLEM_MAX_BUFFERS], outputs[PROBLEM_MAX_BUFFERS]; /* of the first call */
};

enum { PROTOCOL_ALIGNMENT = 4096 };

/* From one call's buffer to the next's. The gap takes a small overrun. */
static inline uint64_t protocol_stride(uint64_t bytes)
{
    return bytes ? (bytes / PROTOCOL_ALIGNMENT + 2) * PROTOCOL_ALIGNMENT : 0;
}

static inline uint64_t protocol_offset(const struct span *first, uint64_t call)
{
    return first->offset + call * protocol_stride(first->bytes);
}

struct request {
    uint32_t action, conditions;
    uint64_t binding; /* changes whenever the vectors must be built anew */
    uint64_t instruction_budget;
    int64_t args[PROBLEM_MAX_ARGS];
    struct span inputs[PROBLEM_MAX_BUFFERS], outputs[PROBLEM_MAX_BUFFERS];
    bool starts_filled[PROBLEM_MAX_BUFFERS]; /* the output holds an input, to be changed in place */
    struct shared_batch batch;
};

struct traced_kernel {
    char name[PROTOCOL_TEXT_BYTES]; /* mangled */
    uint64_t cost;                  /* nanoseconds, or the emulator's instructions */
};

/* Each moment of the call counts once, for the first of these that was going on. */
struct trace {
    uint32_t taken, has_times;
    uint64_t kernel_ns, copy_ns, allocation_ns, host_ns;
    uint64_t call_ns, own_code_ns; /* the second is the host's time outside all CUDA functions */
    uint64_t copied_bytes;
    uint32_t launches, kernel_count;
    struct traced_kernel kernels[PROTOCOL_MAX_KERNELS]; /* the costliest first */
};

/* As in struct emulator_work. */
struct counted_work {
    uint64_t launches, read_bytes, up_bytes, down_bytes, host_ns, host_steps;
    uint64_t late_up_bytes, late_host_steps;
};

/* As in struct emulator_finding. */
struct reported_mistake {
    uint32_t is_hint;
    char rule[16], cause[128], text[PROTOCOL_TEXT_BYTES], cure[256];
};

struct reply {
    uint32_t out_of_memory; /* an allocation failed, on the host or on the device */
    uint32_t broken;        /* the CUDA error is sticky: this process is of no more use */
    uint64_t output_bytes[PROBLEM_MAX_BUFFERS];
    char cuda_error[PROTOCOL_TEXT_BYTES];
    char exception[PROTOCOL_TEXT_BYTES];
    char warning[PROTOCOL_TEXT_BYTES], fault[PROTOCOL_TEXT_BYTES], needs_gpu[PROTOCOL_TEXT_BYTES];
    struct trace trace;
    uint64_t instructions; /* of the budget */
    struct counted_work work;
    uint32_t mistake_count;
    struct reported_mistake mistakes[PROTOCOL_MAX_MISTAKES];
};

struct mailbox {
    uint32_t asked;
    struct request request;
    uint32_t answered;
    uint32_t emulating; /* while set, time passes that a GPU would not have needed */
    struct reply reply;
};

#endif
