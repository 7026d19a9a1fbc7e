#include "gpu/cores.h"

#include "base/files.h"

/* The lowest-numbered hyperthread of the same physical core. */
static int physical_core(int cpu)
{
    SCOPED_FREE char *path =
        xasprintf("/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu);
    SCOPED_BUFFER struct buffer siblings = {0};
    struct error ignored;
    return file_read(path, SIZE_MAX, &siblings, &ignored) ? cpu
                                                          : (int)strtol(siblings.data, NULL, 10);
}

struct core {
    int id, first_cpu;
    cpu_set_t cpus;
};

static size_t list_cores(const cpu_set_t *allowed, struct core **cores)
{
    size_t count = 0;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, allowed))
            continue;
        int id = physical_core(cpu);
        size_t at = 0;
        while (at < count && (*cores)[at].id != id)
            at++;
        if (at == count)
            *ARRAY_ADD(*cores, count) = (struct core){.id = id, .first_cpu = cpu};
        CPU_SET(cpu, &(*cores)[at].cpus);
    }
    return count;
}

void cores_plan(struct cores *cores, int index, int gpu_count)
{
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    *cores = (struct cores){allowed, allowed, allowed, allowed, allowed, .crowded = gpu_count > 0};
    SCOPED_FREE struct core *all = NULL;
    int count = (int)list_cores(&allowed, &all);
    int share = gpu_count ? count / gpu_count : 0;
    if (share < 2)
        return;

    /* Taken from the top, since interrupts favour core 0. */
    int each = share >= 12 ? 4 : share >= 6 ? 3 : 2;
    CPU_ZERO(&cores->clock);
    CPU_ZERO(&cores->runner);
    CPU_ZERO(&cores->timing);
    for (int i = 0; i < each; i++) {
        const struct core *core = &all[count - 1 - index * each - i];
        CPU_SET(core->first_cpu, i ? &cores->runner : &cores->clock);
        CPU_OR(&cores->timing, &cores->timing, &core->cpus);
    }
    cores->crowded = share < 4;
    for (int i = 0; !cores->crowded && i < each * gpu_count; i++)
        CPU_XOR(&cores->others, &cores->others, &all[count - 1 - i].cpus);
    CPU_OR(&cores->all, &cores->timing, &cores->others);
}

void cores_move_to(const cpu_set_t *set)
{
    sched_setaffinity(0, sizeof *set, set);
}
