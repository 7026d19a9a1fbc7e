#include "judge/slot.h"

size_t slot_count(const struct machine *machine)
{
    return machine->gpus.count ? machine->gpus.count : 1;
}

void slot_open(struct gpu_slot *slot, const struct machine *machine, size_t index)
{
    *slot = (struct gpu_slot){.gpu = machine->gpus.count ? &machine->gpus.items[index] : NULL};
    slot->context = xcalloc(1, sizeof *slot->context);
    cores_plan(&slot->cores, (int)index, (int)machine->gpus.count);
    toolkit_environment(&machine->toolkit, &slot->environment);
    /* These override the user's shell. Eager loading would load all of cuBLAS if it is so much as
     * linked, and the cost of lazy loading falls in the call that warms up. */
    list_add(&slot->environment, "CUDA_MODULE_LOADING=LAZY", "CUDA_LAUNCH_BLOCKING=0");
    if (slot->gpu)
        list_addf(&slot->environment, "CUDA_VISIBLE_DEVICES=%s", slot->gpu->uuid);
    list_extend(&slot->light_environment, &slot->environment);
    list_add(&slot->light_environment, "CUDA_DEVICE_MAX_CONNECTIONS=1");
}

void slot_close(struct gpu_slot *slot)
{
    free(slot->context);
    list_free(&slot->environment);
    list_free(&slot->light_environment);
    *slot = (struct gpu_slot){0};
}

struct job slot_job(const struct gpu_slot *slot, const struct machine *machine, const char *folder,
                    const struct list *argv, const struct list *readable)
{
    struct compiler compiler = machine_compiler(machine);
    struct job job = compiler_job(&compiler, folder, argv);
    job.wall_ms = machine->assignment->limits.startup_s * 1000;
    job.memory_bytes = machine->assignment->limits.memory_mib << 20;
    job.readable = readable;
    job.devices = slot->gpu ? &slot->gpu->devices : NULL;
    job.environment = &slot->environment;
    job.threads_only = true;
    return job;
}
