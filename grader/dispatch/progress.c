#include "dispatch/progress.h"

#include <math.h>
#include <stdio.h>

#include "base/clock.h"

/* Further rounds take about this share of the time that judging does. */
static const double FURTHER_SHARE = 0.2;

void progress_start(struct progress *progress, size_t total, size_t at_once)
{
    *progress = (struct progress){.total = total, .at_once = at_once, .start_ms = clock_ms()};
}

static void begin_line(const struct progress *progress, const struct task *task)
{
    int width = snprintf(NULL, 0, "%zu", progress->total);
    printf("[%*zu/%zu] %s: ", width, progress->done, progress->total, task->label);
}

/* Long calls are few and costly, and those who have them finish last. So the pace is taken without
 * them, and they are added as the workers come to know of them. Tasks under way count as half done.
 */
double progress_left_ms(const struct progress *progress, double elapsed_ms)
{
    const struct long_calls *calls = &progress->long_calls;
    double total = (double)progress->total, left = total - (double)progress->done;
    double half_done = fmin(left, (double)progress->at_once - 1) / 2;
    double done = (double)progress->done + half_done;
    double pace_ms = fmax(0, elapsed_ms - calls->paid_ms) / done;
    double long_pace_ms = (calls->paid_ms + calls->owed_ms) / (done + half_done);
    double further_ms = progress->expects_further_rounds ? FURTHER_SHARE * pace_ms * total : 0;
    return pace_ms * (total - done) + calls->owed_ms + long_pace_ms * (left - 2 * half_done) +
           further_ms;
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
