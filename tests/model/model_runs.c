/* The model of which run counts: docs/scoring.md, "Which attempt and run count". */
#include "tests/model/model.h"

#include <string.h>

enum { LINES = 5 };

bool model_same_cases(struct model_cases a, struct model_cases b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

int model_runs(const struct history *history, int upload, int runs[MOST_RUNS])
{
    const struct model_upload *own = &history->uploads[upload];
    unsigned team = model_team(history, model_owner(own));
    int count = 0;
    for (int i = 0; i < history->run_count; i++) {
        if (history->runs[i].upload == NONE)
            continue;
        const struct model_upload *other = &history->uploads[history->runs[i].upload];
        if (team & BIT(model_owner(other)) && other->file.work == own->file.work &&
            other->came_as_archive == own->came_as_archive)
            runs[count++] = i;
    }
    return count;
}

static bool is_after_release(const struct history *history, int moment)
{
    return history->released_at && moment > history->released_at;
}

static bool is_proposal(const struct history *history, const struct model_run *run)
{
    return run->is_regrade || is_after_release(history, run->made_at);
}

bool model_is_waiting(const struct history *history, int upload, int run)
{
    int runs[MOST_RUNS];
    const struct model_run *own = &history->runs[run];
    return model_runs(history, upload, runs) && run != runs[0] && is_proposal(history, own) &&
           !own->accepted_at && !own->is_discarded && model_same_cases(own->cases, history->cases);
}

int model_last_grading(const struct history *history, int testbed, const struct model_cases *cases)
{
    for (int i = history->grading_count; i-- > 0;)
        if (history->gradings[i].testbed == testbed &&
            (!cases || model_same_cases(history->gradings[i].cases, *cases)))
            return i + 1;
    return 0;
}

static struct model_cases class_cases(const struct history *history)
{
    return history->released_at ? history->released_cases : history->cases;
}

/* The five lines of the docs, each as a number of which the higher wins. */
static void weigh(const struct history *history, const int *runs, int count, int at,
                  int lines[LINES])
{
    const struct model_run *run = &history->runs[runs[at]];
    bool is_replaced = false;
    for (int i = at + 1; i < count; i++)
        is_replaced |= history->runs[runs[i]].accepted_at &&
                       model_same_cases(history->runs[runs[i]].cases, run->cases) &&
                       (history->runs[runs[i]].testbed == EMULATOR) == (run->testbed == EMULATOR);
    lines[0] = run->testbed != EMULATOR;
    lines[1] = is_after_release(history, run->accepted_at ? run->accepted_at : run->made_at)
                   ? runs[at] + 1
                   : 0;
    lines[2] = model_same_cases(run->cases, class_cases(history));
    lines[3] = is_replaced ? 0 : model_last_grading(history, run->testbed, &run->cases);
    lines[4] = runs[at];
}

int model_counting_run(const struct history *history, int upload)
{
    int runs[MOST_RUNS], count = model_runs(history, upload, runs);
    int best = NONE, best_lines[LINES] = {0};
    for (int i = 0; i < count; i++) {
        const struct model_run *run = &history->runs[runs[i]];
        if (i && (run->is_discarded || (is_proposal(history, run) && !run->accepted_at)))
            continue;
        int lines[LINES], line = 0;
        weigh(history, runs, count, i, lines);
        while (line < LINES - 1 && lines[line] == best_lines[line])
            line++;
        if (best == NONE || lines[line] > best_lines[line]) {
            best = runs[i];
            memcpy(best_lines, lines, sizeof lines);
        }
    }
    return best;
}

struct model_cases model_scored_on(const struct history *history, const struct model_run *run)
{
    return is_after_release(history, run->made_at) || is_after_release(history, run->accepted_at)
               ? run->cases
               : class_cases(history);
}
