#include "judge/baseline.h"

#include <math.h>

#include "base/clock.h"
#include "judge/fixture.h"
#include "kit/parallel.h"

enum { ENOUGH_MS = 20, GROWTH = 4, PIECES_A_THREAD = 4, REPEATS = 2 };

struct work {
    const struct fixture *fixture;
    const struct buffers *buffers;
};

static void do_items(void *context, size_t begin, size_t end)
{
    const struct work *work = context;
    work->fixture->test->exercise->problem->baseline(work->fixture->shape, work->buffers->inputs,
                                                     work->buffers->outputs, begin, end);
}

/* The quickest of a few, since the first pays for touching the output's pages. */
static double time_items(struct work *work, size_t count, int threads)
{
    double best_ms = INFINITY;
    for (int i = 0; i < REPEATS; i++) {
        double start_ms = clock_ms();
        if (threads == 1)
            do_items(work, 0, count);
        else
            parallel_for(count, (count - 1) / (PIECES_A_THREAD * threads) + 1, do_items, work);
        best_ms = fmin(best_ms, clock_ms() - start_ms);
    }
    return best_ms;
}

/* One thread could need minutes for what a GPU does in a blink, so a part may stand for all. */
static double time_whole(struct work *work, int threads, bool *estimated)
{
    size_t items = work->fixture->test->plan.items;
    for (size_t count = (size_t)PIECES_A_THREAD * threads; count < items; count *= GROWTH) {
        double ms = time_items(work, count, threads);
        if (ms >= ENOUGH_MS && count * GROWTH < items) {
            *estimated = true;
            return ms * (double)items / (double)count;
        }
    }
    return time_items(work, items, threads);
}

static int measure_case(const struct judging *judging, struct case_result *outcome, int threads,
                        struct error *err)
{
    SCOPED_FIXTURE struct fixture fixture = {0};
    SCOPED_BUFFERS struct buffers buffers = {0};
    SCOPED_TURN struct turn turn = {0};
    /* The timing cores are ours only with the GPU. */
    if ((judging->slot->gpu && turn_take(&turn, judging->slot->gpu, true, err)) ||
        fixture_open(&fixture, judging, outcome->test, err) ||
        buffers_open(&buffers, &outcome->test->plan, err) ||
        fixture_write(&fixture, 1, buffers.inputs, err))
        return -1;
    struct work work = {&fixture, &buffers};
    struct baseline *baseline = &outcome->baseline;
    baseline->threads = threads;
    baseline->one_ms = time_whole(&work, 1, &baseline->estimated);
    baseline->all_ms = time_whole(&work, threads, &baseline->estimated);
    return 0;
}

int baseline_measure(const struct judging *judging, struct run_result *result, struct error *err)
{
    cpu_set_t usual;
    const cpu_set_t *all = &judging->slot->cores.all;
    sched_getaffinity(0, sizeof usual, &usual);
    cores_move_to(all);
    int status = 0;
    for (size_t i = 0; !status && i < result->case_count; i++) {
        struct case_result *outcome = &result->cases[i];
        if (outcome->sample_count && outcome->test->exercise->problem->baseline &&
            outcome->test->plan.items)
            status = measure_case(judging, outcome, CPU_COUNT(all), err);
    }
    cores_move_to(&usual);
    return status;
}
