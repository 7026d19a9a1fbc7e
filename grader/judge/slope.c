#include "judge/slope.h"

#include <math.h>
#include <unistd.h>

#include "base/clock.h"

enum { PROBES = 3, FEWEST_SAMPLES = 3, ENOUGH_MS = 30, LONGEST_BATCH_MS = 50 };
enum { CALIBRATION_US = 20000 };

/* A function that launches a kernel takes ten thousand times as long as one that does not, so a
 * small part of the batch goes first, to find how much of it there is time for. It grows
 * more than once, so that one disturbed call cannot leave it too short to time well. */
static const double PROBE_SHARE = 1.0 / 256;

/* Slowing the small steps would flatten the fitted slope, and behind a large fixed cost the slope
 * is mere noise. So it has a floor: this share of the largest step's time over its work. */
static const double LEAST_SLOPE = 0.8;

double slope_fit(const double *work, const double *ms, int count)
{
    double mean_work = 0, covariance = 0, variance = 0;
    for (int i = 0; i < count; i++)
        mean_work += work[i] / count;
    for (int i = 0; i < count; i++) {
        covariance += (work[i] - mean_work) * ms[i];
        variance += (work[i] - mean_work) * (work[i] - mean_work);
    }
    double ratio = ms[count - 1] / work[count - 1];
    return variance > 0 ? fmax(covariance / variance, LEAST_SLOPE * ratio) : ratio;
}

static double whole_work(struct fixture *fixture)
{
    return fixture_shrink(fixture, fixture->test->plan.steps - 1, 1);
}

/* Of the time-stamp counter, whose rate is fixed, so that the figures stand in the order of the
 * times. Where there is none, a nanosecond is a cycle. */
static double cycles_per_ms(void)
{
#ifdef __x86_64__
    double start_ms = clock_ms();
    uint64_t start = __builtin_ia32_rdtsc();
    usleep(CALIBRATION_US);
    return (double)(__builtin_ia32_rdtsc() - start) / (clock_ms() - start_ms);
#else
    return 1e6;
#endif
}

double slope_cycles_per_ms(struct fixture *fixture)
{
    return cycles_per_ms() / whole_work(fixture);
}

struct sampler {
    struct session *session;
    struct call call;
    struct judgement *judgement;
    double share, spent_ms;
};

static bool goes_well(const struct sampler *sampler)
{
    return sampler->judgement->verdict == VERDICT_PASSED;
}

static int run_step(struct sampler *sampler, int step, double *work, struct error *err)
{
    *work = fixture_shrink(sampler->call.fixture, step, sampler->share);
    if (session_call(sampler->session, &sampler->call, sampler->judgement, err))
        return -1;
    sampler->call.input++;
    sampler->spent_ms += sampler->judgement->ms;
    return 0;
}

static int take_sample(struct sampler *sampler, double *sample_ms, struct error *err)
{
    int steps = sampler->call.fixture->test->plan.steps;
    double work[PROBLEM_MAX_STEPS], ms[PROBLEM_MAX_STEPS];
    for (int step = 0; step < steps; step++) {
        if (run_step(sampler, step, &work[step], err))
            return -1;
        if (!goes_well(sampler))
            return 0;
        ms[step] = sampler->judgement->ms;
    }
    *sample_ms = slope_fit(work, ms, steps) * whole_work(sampler->call.fixture);
    return 0;
}

int slope_run(struct session *session, const struct series_plan *plan, struct series *series,
              struct error *err)
{
    struct sampler sampler = {session, plan->call, &series->judgement, PROBE_SHARE, 0};
    double work;
    series->count = 0;
    for (int i = 0; i < PROBES; i++) {
        if (run_step(&sampler, plan->call.fixture->test->plan.steps - 1, &work, err))
            return -1;
        if (!goes_well(&sampler))
            return 0;
        sampler.call.limit_ms = plan->later_limit_ms;
        sampler.share = fmin(1, sampler.share * fmax(1, LONGEST_BATCH_MS / series->judgement.ms));
    }
    sampler.spent_ms = 0;
    while (goes_well(&sampler) && series->count < plan->most &&
           (series->count < FEWEST_SAMPLES || sampler.spent_ms < ENOUGH_MS))
        if (take_sample(&sampler, &series->ms[series->count++], err))
            return -1;
    return 0;
}
