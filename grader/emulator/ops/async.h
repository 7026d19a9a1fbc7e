/* cp.async, and the barriers in shared memory that cuda::barrier and cuda::pipeline are made of. */
#ifndef CUGRADE_EMULATOR_ASYNC_H
#define CUGRADE_EMULATOR_ASYNC_H

#include "emulator/ptx/code.h"

/* Copies in[3] bytes from in[1] + in[2] to shared memory at in[0] + offset, and fills up to `bytes`
 * with zeros. It is done at once, which is one of the timings that a GPU may choose. */
handler op_copy_async;
/* So these only tell the listeners. The second waits for all but `offset` groups. */
handler op_commit_copies, op_wait_for_copies;

/* The barrier is at in[0] + offset. in[1] is a count, and out[0] gets a token of the phase. */
handler op_mbarrier_init, op_mbarrier_invalidate, op_mbarrier_arrive, op_mbarrier_leave;
/* For the thread's copies, which either count among the expected arrivals or come on top. */
handler op_mbarrier_copies_arrive, op_mbarrier_await_copies;
/* in[1] is a token if it is wide, and else the parity of a phase. */
handler op_mbarrier_test;
/* Of the token in in[0]. */
handler op_mbarrier_pending;

#endif
