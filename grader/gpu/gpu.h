/* The machine's GPUs, and taking turns on them. */
#ifndef CUGRADE_GPU_H
#define CUGRADE_GPU_H

#include "base/list.h"

struct gpu {
    char uuid[48], model[128];
    int capability;      /* 90 for 9.0 */
    int driver_major;    /* the newest CUDA that the driver can run */
    struct list devices; /* the nodes under /dev that a sandbox needs for this card alone */
};

struct gpus {
    struct gpu *items;
    size_t count;
};

/* Finds the cards that CUDA_VISIBLE_DEVICES allows, and keeps those of the same model as the first,
 * since only their times compare. Fails, saying why, if there is none. `program` is cugrade. */
int gpus_find(struct gpus *gpus, const char *program, struct error *err);
void gpus_free(struct gpus *gpus);

/* Whether another program is keeping the card busy. Ask while nothing of ours runs on it. */
bool gpu_is_busy(const struct gpu *gpu, const char *program);

/* Waits for a turn, beside others or alone, among all cugrade processes on this machine. Returns a
 * descriptor that holds the turn until it is closed, or -1. */
int gpu_take_turn(const struct gpu *gpu, bool alone, struct error *err);

#endif
