#include "kit/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { MAX_THREADS = 63 };

struct loop {
    size_t count, grain;
    parallel_body *body;
    void *context;
    atomic_size_t next;
};

static void *take_pieces(void *argument)
{
    struct loop *loop = argument;
    for (;;) {
        size_t begin = atomic_fetch_add(&loop->next, loop->grain);
        if (begin >= loop->count)
            return NULL;
        size_t left = loop->count - begin;
        loop->body(loop->context, begin, begin + (left < loop->grain ? left : loop->grain));
    }
}

static size_t count_cores(void)
{
    cpu_set_t mask;
    return sched_getaffinity(0, sizeof mask, &mask) == 0 ? (size_t)CPU_COUNT(&mask) : 1;
}

void parallel_for(size_t count, size_t grain, parallel_body *body, void *context)
{
    struct loop loop = {.count = count, .grain = grain, .body = body, .context = context};
    size_t pieces = (count + grain - 1) / grain;
    size_t cores = count_cores();
    size_t workers = pieces < cores ? pieces : cores;

    /* The caller works too, so a thread that cannot be started costs only time. */
    pthread_t threads[MAX_THREADS];
    size_t started = 0;
    while (started + 1 < workers && started < MAX_THREADS &&
           pthread_create(&threads[started], NULL, take_pieces, &loop) == 0)
        started++;
    take_pieces(&loop);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}
