/* What the core announces, and who listens. Each check in checks/ is one listener.
 *
 * The listeners are chosen before the first kernel is decoded. A kernel that has none runs in an
 * inner loop without a trace of them. One that has runs on a single worker, so a listener needs no
 * locks and a run repeats exactly. Listeners only look: they never change what a program computes.
 */
#ifndef CUGRADE_EMULATOR_EVENTS_H
#define CUGRADE_EMULATOR_EVENTS_H

#include "emulator/machine/machine.h"
#include "emulator/machine/regions.h"

/* The lanes of one instruction that reach into one stretch of memory: an allocation, the block's
 * shared memory, or each its own local memory. Lanes that are out of bounds are left out. */
struct access_event {
    _Alignas(64) uint32_t offsets[WARP_LANES]; /* from the stretch's start, for the lanes in mask */
    struct warp *warp;
    const struct instruction *op;
    char *registers;
    lanes mask;
    enum effect effect;          /* a load, a store or an atomic */
    enum space space;            /* never generic; SPACE_CONST only where the instruction says so */
    uint32_t first, end;         /* the lowest offset, and the end of the highest access */
    unsigned bytes;              /* of each lane */
    const struct region *region; /* NULL in shared and local memory */
    const char *host;            /* the stretch's bytes; NULL in local memory */
};

/* A shuffle, vote, __syncwarp or the like, for the lanes that are at this very instruction. */
struct meeting_event {
    struct warp *warp;
    const struct instruction *op;
    const struct frame *frame;
    lanes mask;
    lanes present; /* with those that came to it at other instructions */
};

/* Whatever does things in order: the host, a stream or an event. Any other number is a handle. */
typedef uintptr_t timeline;
#define TIMELINE_HOST UINTPTR_MAX
#define TIMELINE_ALL (UINTPTR_MAX - 1) /* only as what is waited for */

/* One row of a copy, or of a cudaMemset, which has no source. */
struct copy_event {
    timeline stream;
    struct copy_end {
        const struct region *region; /* NULL for the host's pageable memory */
        const char *host;
    } to, from;
    uint64_t bytes;
    uint8_t value; /* of a cudaMemset */
    /* Set if it is no copy, but what that call of a library reads or writes: it has one end. */
    const char *library_call;
};

/* What a thread does about the cp.async that it has begun, each of which was announced as a store.
 */
enum async_step {
    ASYNC_COMMIT,   /* makes a group of those that are in none */
    ASYNC_WAIT,     /* for all but that number of its newest groups */
    ASYNC_DELEGATE, /* leaves them to whoever awaits the barrier at that address */
};

/* Any member may be NULL. An instruction or a copy is announced before it has had its effect. */
struct listener {
    const char *name;

    /* Its blocks are linked and ranked, and its operands still hold the numbers of registers. */
    void (*decoded)(const struct kernel *kernel, const struct function *function,
                    uint32_t register_count);

    void (*call_began)(void); /* of the runtime, by the host */
    void (*call_ended)(void);
    void (*allocated)(const struct region *region);
    void (*freeing)(const struct region *region);
    void (*copying)(const struct copy_event *copy);
    /* All that `waiter` does from now on comes after all that `awaited` has been given so far. */
    void (*waited)(timeline waiter, timeline awaited);
    /* From now on the event stands for what the stream has been given so far. */
    void (*recorded)(timeline event, timeline stream);
    void (*timed)(timeline event); /* the host reads its time */
    /* Host code has faulted. This runs in the signal handler. */
    void (*host_faulted)(uint64_t address, bool *is_mended);
    void (*adopted)(const struct region *region, bool is_written); /* as in emulator_adopt */
    /* A call of the student's function begins; it, or the program, is over. */
    void (*started)(void);
    void (*finished)(void);

    void (*launch_began)(const struct launch *launch);
    void (*launch_ended)(const struct launch *launch);
    void (*block_began)(struct block *block);

    /* Every instruction but the endings, while warp->is_traced. */
    void (*stepping)(struct warp *warp, const struct instruction *op, char *registers, lanes mask);
    /* The path has run its basic block, but for the ending. */
    void (*ran)(struct warp *warp, const struct path *path);
    void (*accessing)(const struct access_event *access);
    void (*printing)(struct warp *warp, const struct instruction *op);
    void (*fencing)(struct warp *warp, const struct instruction *op, lanes mask);
    void (*meeting)(const struct meeting_event *meeting);
    void (*barrier_reached)(struct warp *warp, lanes mask, const struct barrier *barrier);
    /* The paths that wait at it are still there. */
    void (*barrier_opening)(struct block *block, const struct barrier *barrier);
    /* For barriers in shared memory: what lanes did before they signal at an address comes before
     * what other lanes do once they have awaited it. */
    void (*signalled)(struct warp *warp, lanes mask, uint32_t address);
    void (*awaited)(struct warp *warp, lanes mask, uint32_t address);
    void (*async_stepping)(struct warp *warp, lanes mask, enum async_step step, uint32_t number);
};

enum { MAX_LISTENERS = 24 };

/* For each member of a listener, the chosen ones that have it, and then NULL. */
extern const struct listener *audiences[sizeof(struct listener) / sizeof(void *)][MAX_LISTENERS];
#define AUDIENCE(member) audiences[offsetof(struct listener, member) / sizeof(void *)]

#define ANNOUNCE(event, ...)                                                                       \
    do {                                                                                           \
        for (const struct listener *const *hearer = AUDIENCE(event); *hearer; hearer++)            \
            (*hearer)->event(__VA_ARGS__);                                                         \
    } while (0)

static inline bool anybody_listens(void)
{
    return *AUDIENCE(name);
}

/* checks/listeners.c. The first call of the runtime makes the choice final. */
void listeners_settle(void);

/* What the machine calls before each instruction that has an effect, or is traced. */
void announce_instruction(struct warp *warp, const struct instruction *op, char *registers,
                          lanes mask);

/* For a handler that reaches memory in a way of its own, if warp->is_watched. The caller fills in
 * `access` from warp to bytes; its space may be generic. */
void announce_access(struct access_event *access, const uint64_t addresses[WARP_LANES]);

#endif
