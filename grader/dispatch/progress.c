#include "dispatch/progress.h"

#include <math.h>
#include <stdio.h>

#include "base/clock.h"

/* Further rounds take about this share of the time that judging does. */
static const double FURTHER_SHARE = 0.15;

/* Most tasks that are under way are still waiting for their turn on the GPU. */
static const double UNDER_WAY_SHARE = 0.25;

void progress_start(struct progress *progress, size_t total, size_t at_once)
{
    *progress = (struct progress){.total = total, .at_once = at_once, .start_ms = clock_ms()};
}

static void begin_line(const struct progress *progress, const struct task *task)
{
    int width = snprintf(NULL, 0, "%zu", progress->total);
    printf("[%*zu/%zu] %s: ", width, progress->done, progress->total, task->label);
}

/* What does not build ends first and costs nothing, and those with long calls end last. So the pace
 * is taken without either, and long calls are added as the workers come to know of them. */
double progress_left_ms(const struct progress *progress, double elapsed_ms)
{
    const struct long_calls *calls = &progress->long_calls;
    double left = (double)(progress->total - progress->done);
    double ended = (double)progress->done - fmin((double)progress->done, (double)progress->unbuilt);
    double under_way = fmin(left, (double)progress->at_once - 1);
    double done = fmax(1, ended + UNDER_WAY_SHARE * under_way);
    double pace_ms = fmax(0, elapsed_ms - calls->paid_ms) / done;
    double long_pace_ms = (calls->paid_ms + calls->owed_ms) / fmax(1, ended + under_way);
    double further_share = progress->expects_further_rounds ? FURTHER_SHARE : 0;
    return pace_ms * (left - UNDER_WAY_SHARE * under_way + further_share * (ended + left)) +
           calls->owed_ms + long_pace_ms * (left - under_way);
}

void progress_done(struct progress *progress, const struct task *task, const char *summary)
{
    progress->done++;
    begin_line(progress, task);
    fputs(summary, stdout);
    double left_s = progress_left_ms(progress, clock_ms() - progress->start_ms) / 1000;
    if (left_s >= 100)
        printf("  (about %.0f min left)", left_s / 60);
    else if (progress->done < progress->total)
        printf("  (about %.0f s left)", ceil(left_s));
    putchar('\n');
}

void progress_trouble(struct progress *progress, const struct task *task, const char *trouble,
                      bool tries_again)
{
    progress->done += !tries_again;
    begin_line(progress, task);
    printf("%s: %s\n", tries_again ? "to be tried again" : "left pending", trouble);
}
