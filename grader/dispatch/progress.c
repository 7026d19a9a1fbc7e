#include "dispatch/progress.h"

#include <math.h>
#include <stdio.h>

#include "base/clock.h"

void progress_start(struct progress *progress, size_t total, size_t at_once)
{
    *progress = (struct progress){.total = total, .at_once = at_once, .start_ms = clock_ms()};
}

static void begin_line(const struct progress *progress, const struct task *task)
{
    int width = snprintf(NULL, 0, "%zu", progress->total);
    printf("[%*zu/%zu] %s: ", width, progress->done, progress->total, task->label);
}

void progress_done(struct progress *progress, const struct task *task, const char *summary)
{
    progress->done++;
    begin_line(progress, task);
    fputs(summary, stdout);

    /* The tasks that are under way count as half done. */
    double left = (double)(progress->total - progress->done);
    double under_way = fmin(left, (double)progress->at_once - 1) / 2;
    double left_s = (clock_ms() - progress->start_ms) / 1000 * (left - under_way) /
                    ((double)progress->done + under_way);
    if (left_s >= 100)
        printf("  (about %.0f min left)", left_s / 60);
    else if (left > 0)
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
