/* The machine's GPUs, and taking turns on them. */
#ifndef CUGRADE_GPU_H
#define CUGRADE_GPU_H

#include "sandbox/sandbox.h"

enum gpu_fact {
    GPU_MULTIPROCESSORS,
    GPU_CLOCK_KHZ, /* the highest */
    GPU_MEMORY_KHZ,
    GPU_BUS_BITS,
    GPU_CACHE_BYTES,  /* of level 2 */
    GPU_DOUBLE_RATIO, /* how many times slower double is than float */
    GPU_FACT_COUNT,
};

struct gpu {
    char uuid[48], model[128];
    int capability;            /* 90 for 9.0 */
    int driver_major;          /* the newest CUDA that the driver can run */
    bool exclusive;            /* in exclusive-process mode: it refuses a second process */
    struct list devices;       /* the nodes under /dev that a sandbox needs for this card alone */
    int facts[GPU_FACT_COUNT]; /* 0 where the driver does not say */
};

struct gpus {
    struct gpu *items;
    size_t count;
    struct list holder_argv;
    struct child holder;
};

/* Finds the cards that CUDA_VISIBLE_DEVICES allows, and keeps those of the same model as the first,
 * since only their times compare. Fails, saying why, if there is none. `program` is cugrade. */
int gpus_find(struct gpus *gpus, const char *program, struct error *err);
void gpus_free(struct gpus *gpus);

/* Until they are freed, keeps the driver open in an idle process that has no context. A process
 * that is the driver's only user takes three times as long to start and to end. */
int gpus_hold(struct gpus *gpus, const char *program, struct error *err);

/* Whether another program is keeping the card busy. Ask while nothing of ours runs on it. */
bool gpu_is_busy(const struct gpu *gpu, const char *program);

/* The right to use a GPU, among all cugrade processes on this machine. Start with {0}. */
struct turn {
    bool held;
    int queue_fd, card_fd;
};

#define SCOPED_TURN SCOPED(turn_end)

/* Waits for a turn, beside others or alone. Those who want to be alone go first, so the others
 * gather and then run together. On an exclusive card every turn is alone, and whoever has it must
 * end one process on the card before starting the next. */
int turn_take(struct turn *turn, const struct gpu *gpu, bool alone, struct error *err);
void turn_end(struct turn *turn);

#endif
