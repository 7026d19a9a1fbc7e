/* One of a machine's GPUs, with the cores and the environment of the runners that use it. */
#ifndef CUGRADE_SLOT_H
#define CUGRADE_SLOT_H

#include "gpu/context.h"
#include "gpu/cores.h"
#include "judge/machine.h"

struct gpu_slot {
    const struct gpu *gpu;       /* NULL for the emulator */
    struct gpu_context *context; /* open only while calls in the device style are timed */
    struct cores cores;
    struct list environment;

    /* The same with one hardware queue for all streams, which halves the time that CUDA takes to
     * start. A solution with streams of its own is not timed in it. */
    struct list light_environment;
};

#define SCOPED_SLOT SCOPED(slot_close)

/* One for each GPU, or one for the emulator. */
size_t slot_count(const struct machine *machine);

void slot_open(struct gpu_slot *slot, const struct machine *machine, size_t index);
void slot_close(struct gpu_slot *slot);

/* Describes a program that uses the slot's GPU, within the assignment's limits. */
struct job slot_job(const struct gpu_slot *slot, const struct machine *machine, const char *folder,
                    const struct list *argv, const struct list *readable);

#endif
