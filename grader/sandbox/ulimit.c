#include "sandbox/ulimit.h"

#include <stdint.h>
#include <sys/resource.h>

enum { KIB = 1024, STACK_BYTES = 8 << 20 };

static rlim_t hard_limit(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) ? RLIM_INFINITY : limit.rlim_max;
}

static void set_soft_limit(int resource, rlim_t wanted)
{
    rlim_t hard = hard_limit(resource);
    setrlimit(resource, &(struct rlimit){wanted < hard ? wanted : hard, hard});
}

void ulimit_reset(void)
{
    static const int LIFTED[] = {RLIMIT_AS, RLIMIT_DATA, RLIMIT_CPU, RLIMIT_FSIZE, RLIMIT_NPROC};
    for (size_t i = 0; i < COUNT(LIFTED); i++)
        set_soft_limit(LIFTED[i], RLIM_INFINITY);
    /* More is no better: with an unlimited stack, glibc gives each thread only 2 MiB. */
    set_soft_limit(RLIMIT_STACK, STACK_BYTES);
}

int ulimit_check(const struct job *job, struct error *err)
{
    const struct {
        int resource;
        char option;
        const char *subject, *unit_name;
        rlim_t unit, needed;
    } limits[] = {
        {RLIMIT_AS, 'v', "virtual memory", "KiB", KIB, job->memory_bytes},
        {RLIMIT_DATA, 'd', "data", "KiB", KIB, job->memory_bytes},
        {RLIMIT_STACK, 's', "the stack", "KiB", KIB, STACK_BYTES},
        {RLIMIT_FSIZE, 'f', "a file", "KiB", KIB, job->disk_bytes},
        {RLIMIT_CPU, 't', "CPU time", "s", 1, (rlim_t)(job->wall_ms / 1000)},
    };
    SCOPED_LIST struct list low = {0};
    for (size_t i = 0; i < COUNT(limits); i++) {
        rlim_t hard = hard_limit(limits[i].resource);
        if (hard < limits[i].needed)
            list_addf(&low, "%s to %ju %s (ulimit -H -%c)", limits[i].subject,
                      (uintmax_t)(hard / limits[i].unit), limits[i].unit_name, limits[i].option);
    }
    SCOPED_FREE char *words = list_join(&low, ", and ");
    return low.count ? error_set(err, "this shell limits %s", words) : 0;
}
