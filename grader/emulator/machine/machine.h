/* Runs a decoded kernel.
 *
 * Workers, one a core, take blocks in order. A block runs each of its warps until that has to wait.
 * A warp is a set of paths: groups of lanes at the same place in the same call. It always runs the
 * path that is furthest behind, so diverged lanes meet again as early as they can. A path that
 * keeps reading the same value is waiting for someone, and steps aside: for the warp's other paths,
 * then for the other warps, and at last for a block that has not started. That is what lets spin
 * locks and grid-wide barriers finish. */
#ifndef CUGRADE_EMULATOR_MACHINE_H
#define CUGRADE_EMULATOR_MACHINE_H

#include "emulator/findings.h"

#include <setjmp.h>

enum {
    BARRIERS = 16,
    MAX_WARPS = MAX_BLOCK_THREADS / WARP_LANES,
    RECENT_REGIONS = 16,
    RECENT_POLLS = 4,
    BLOCK_NOTES = 5,
    /* How far beside its shared or local memory a thread may reach with only a warning. */
    SHARED_MARGIN = 1024,
    LOCAL_MARGIN = 512,
};

struct launch {
    const struct kernel *kernel;
    const char *name; /* as the student wrote it */
    struct extent grid, block;
    uint32_t shared_bytes, dynamic_shared_bytes; /* all of it, and the launch's part */
    char *parameters;
    uint64_t grid_workspace; /* of a cooperative launch, or 0 */
    uintptr_t stream;        /* its timeline */

    _Atomic uint64_t next_block, thread_instructions;
    _Atomic enum status status;
    _Atomic uint64_t progress; /* grows while any worker does more than wait */
    _Atomic bool waits_for_host;
    _Atomic bool is_host_free; /* to write what the grid waits for, while that goes on */
};

/* Runs the grid to its end or to its first fault, which is then in status. One at a time. Returns
 * false if it has come to wait for the host instead; then any thread may run the rest. */
bool launch_run(struct launch *launch);
void launch_resume(struct launch *launch);

struct worker {
    struct launch *launch;
    struct pool pool;
    jmp_buf escape;
    uint64_t steps, paid_steps; /* warp-instructions */
    uint64_t thread_instructions;
    bool has_recruited;
    uint64_t polled_addresses[RECENT_POLLS]; /* the latest, in turn */
    unsigned poll_count;
    const struct region *recent_regions[RECENT_REGIONS];
};

struct frame {
    const struct function *function;
    char *registers;
    struct frame *caller; /* or the next spare frame */
    const struct basic_block *call_site;
    uint32_t local_start, depth;
    lanes users;
};

enum path_state { PATH_READY, PATH_YIELDED, PATH_MEETING, PATH_AT_BARRIER };

/* A path that waits for others is at the block whose ending made it wait. */
struct path {
    const struct basic_block *at;
    struct frame *frame;
    lanes mask;
    enum path_state state;
};

struct warp {
    _Alignas(64) uint32_t thread_index[3][WARP_LANES];
    struct block *block;
    struct worker *worker;
    uint32_t number;
    lanes present, live; /* those that the block has, and those of them that have not exited */
    uint32_t path_count;
    uint32_t rival_rank; /* the lowest of a ready path in the running one's frame */
    struct frame root, *running_frame, *spare_frames;
    /* Word by word, each a row, so that one offset in all lanes is one vector. */
    char *local;
    uint32_t local_bytes, local_capacity;
    uint64_t polled, last_polled; /* digests of what was read in this turn of a loop and the last */
    uint32_t same_polls;
    bool is_watched; /* somebody listens */
    bool is_traced;  /* a listener has asked for every instruction, until the block ends */
    struct path paths[WARP_LANES];
};

struct barrier {
    lanes arrived[MAX_WARPS];
    uint32_t threads, votes;
    const struct instruction *first;
};

struct block {
    struct worker *worker;
    struct extent index;
    uint64_t number;
    struct warp *warps;
    uint32_t warp_count;
    char *shared;
    bool uses_reserved_shared; /* as cooperative groups do for tiles wider than a warp */
    uint32_t open_barriers;    /* one bit each */
    struct barrier barriers[BARRIERS];
    void *notes[BLOCK_NOTES]; /* listeners' own; they pass to the worker's next block */
};

enum progress { PROGRESS_WAITING, PROGRESS_SPINNING, PROGRESS_WORKING, PROGRESS_DONE };

/* block.c */
struct block *block_create(struct worker *worker);
void block_start(struct block *block, uint64_t number);
/* Runs until the block is done, or has had its turn. */
enum progress block_run(struct block *block);
/* Returns whether the path has to wait. */
bool barrier_arrive(struct warp *warp, const struct path *path);

/* warp.c */
enum progress warp_run(struct warp *warp);
/* Adds a path that is not running, or joins it to one at the same place. */
void warp_park(struct warp *warp, struct path path);
struct path warp_take(struct warp *warp, uint32_t index);

/* meeting.c: runs the shuffles and votes whose lanes have all come, by whatever way. */
bool meetings_complete(struct warp *warp);

/* call.c */
void frame_reserve_local(struct warp *warp, const struct frame *frame);
/* Both move the path on; a call may leave some of its lanes parked. */
void path_call(struct warp *warp, struct path *path);
void path_return(struct warp *warp, struct path *path);

/* builtin.c: printf, assert, malloc and free, for one lane. */
uint64_t builtin_call(struct warp *warp, const struct instruction *op, unsigned lane,
                      struct text name, const uint64_t *arguments);

/* grid.c: charges the worker's steps to the budget, and leaves if another worker has faulted. */
void worker_pay(struct warp *warp, const struct instruction *op, unsigned lane);

/* fault.c. Each text goes on from "kernel K, FILE:LINE, thread T of block B". */
PRINTF_LIKE(5)
_Noreturn void thread_fault(struct warp *warp, const struct instruction *op, unsigned lane,
                            enum status status, const char *format, ...);
PRINTF_LIKE(4)
void thread_warn(struct warp *warp, unsigned lane, const struct finding *finding,
                 const char *format, ...);
PRINTF_LIKE(4)
_Noreturn void thread_needs_gpu(struct warp *warp, const struct instruction *op, unsigned lane,
                                const char *format, ...);
struct place thread_place(const struct warp *warp, const struct instruction *op);
_Noreturn void block_report_deadlock(struct block *block);

#endif
