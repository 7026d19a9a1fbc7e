#include "profile/advice.h"

#include <inttypes.h>
#include <math.h>

#include "base/files.h"
#include "base/text.h"
#include "profile/cost.h"

/* What any program needs: so many launches and copies are no waste. */
enum { FEW_LAUNCHES = 16, FEW_COPIES = 12 };

static const double LEAST_SHARE = 0.03;

/* One kind of change, summed over the kernels that would gain by it. */
struct candidate {
    double saving, most;
    size_t kernels;
    char *text; /* about the kernel that would gain most */
};

/* Takes over `text`. */
static void offer(struct candidate *candidate, double saving, char *text)
{
    if (saving > candidate->most) {
        free(candidate->text);
        candidate->text = text;
        candidate->most = saving;
    } else {
        free(text);
    }
    candidate->saving += fmax(saving, 0);
    candidate->kernels += saving > 0;
}

/* A waste that lies at source lines. `saving` is what the cure would spare a line in a kernel of
 * that stretch, and `describe` goes on from the line's name. */
struct waste {
    const char *title;
    double (*saving)(const struct line_counts *line, double stretch);
    char *(*describe)(const uint64_t *of);
    const char *cure;
};

static double used_share(const uint64_t *of)
{
    return of[COUNT_SECTORS_FETCHED]
               ? (double)of[COUNT_SECTORS_USED] / (double)of[COUNT_SECTORS_FETCHED]
               : 1;
}

/* A little is lost wherever rows do not start at a sector, and a cache makes up for that. */
static double scattering(const struct line_counts *line, double stretch)
{
    double used = used_share(line->of);
    return used < 0.7 ? cost_of_sectors(line) * (1 - used) * stretch : 0;
}

static char *describe_scattering(const uint64_t *of)
{
    return xasprintf("moves %.1f times as many sectors of global memory as it uses",
                     1 / used_share(of));
}

/* One turn of the banks takes the place of four sectors. What is scattered is that cure's gain. */
static double rereading(const struct line_counts *line, double stretch)
{
    double again = (double)line->of[COUNT_SECTORS_REREAD], used = used_share(line->of);
    double first = (double)line->of[COUNT_SECTORS_FETCHED] - again;
    return again * used > 2 * first ? again * used * COST_CACHED * 0.75 * stretch : 0;
}

static char *describe_rereading(const uint64_t *of)
{
    return xasprintf(
        "reads from global memory what its block has read before, %.0f%% of the time",
        floor(100.0 * (double)of[COUNT_SECTORS_REREAD] / (double)of[COUNT_SECTORS_FETCHED]));
}

static double conflicting(const struct line_counts *line, double stretch)
{
    return (double)line->of[COUNT_BANK_CONFLICTS] * COST_CACHED * stretch;
}

static char *describe_conflicting(const uint64_t *of)
{
    return xasprintf("takes %.1f times as many turns of shared memory as it needs",
                     (double)of[COUNT_BANK_TURNS] /
                         (double)(of[COUNT_BANK_TURNS] - of[COUNT_BANK_CONFLICTS]));
}

static double diverging(const struct line_counts *line, double stretch)
{
    return (double)line->of[COUNT_IDLED_LANES] / WARP_THREADS * COST_INSTRUCTION * stretch;
}

static char *describe_diverging(const uint64_t *of)
{
    return xasprintf("sends the threads of a warp different ways %" PRIu64
                     " time%s, and those of one way then wait for the others",
                     of[COUNT_SPLITS], text_plural(of[COUNT_SPLITS]));
}

static double contending(const struct line_counts *line, double stretch)
{
    return (double)line->of[COUNT_ATOMIC_WAITS] * COST_CACHED * stretch +
           (double)line->of[COUNT_ATOMIC_QUEUE] * COST_QUEUED_ATOMIC;
}

static char *describe_contending(const uint64_t *of)
{
    if ((double)of[COUNT_ATOMIC_QUEUE] * COST_QUEUED_ATOMIC >
        (double)of[COUNT_ATOMIC_WAITS] * COST_CACHED)
        return xasprintf("updates one place in global memory %" PRIu64 " times, one after another",
                         of[COUNT_ATOMIC_QUEUE]);
    return xasprintf("has threads of a warp wait for each other at one address %" PRIu64 " times",
                     of[COUNT_ATOMIC_WAITS]);
}

static double spilling(const struct line_counts *line, double stretch)
{
    return (double)line->of[COUNT_LOCAL_WORDS] * COST_LOCAL_WORD * stretch;
}

static char *describe_spilling(const uint64_t *of)
{
    return xasprintf("goes %" PRIu64 " times to a thread's array that lies in local memory, which "
                     "is as slow as global memory",
                     of[COUNT_LOCAL_WORDS]);
}

static const struct waste WASTES[] = {
    {"Coalesce global accesses", scattering, describe_scattering,
     "Let neighbouring threads take neighbouring elements: put threadIdx.x in the last index, keep "
     "an array for each field of a struct, or pass a tile through shared memory."},
    {"Keep data that is used again close by", rereading, describe_rereading,
     "Load it once: into a variable, or a tile at a time into shared memory."},
    {"Avoid bank conflicts", conflicting, describe_conflicting,
     "Let neighbouring threads take neighbouring words, or pad each row by one element."},
    {"Reduce divergence", diverging, describe_diverging,
     "Give the threads of a warp the same branch and equally long loops, and share out work that "
     "one thread does alone."},
    {"Reduce atomic contention", contending, describe_contending,
     "Combine values first, within a warp by shuffles or within a block in shared memory, and "
     "then update once."},
    {"Keep small arrays in registers", spilling, describe_spilling,
     "Index the array only by constants, in loops of a fixed length that can be unrolled."},
};

enum { MORE_THREADS = COUNT(WASTES), OCCUPANCY, WHOLE_WARPS, LAUNCHES, COPIES, CANDIDATES };

/* The advice is for the whole kernel, and names its worst line. */
static void weigh_waste(struct candidate *candidate, const struct kernel_counts *kernel,
                        double stretch, const struct waste *waste)
{
    const struct line_counts *worst = NULL;
    double sum = 0, most = 0;
    for (size_t i = 0; i < kernel->line_count; i++) {
        double saving = waste->saving(&kernel->lines[i], stretch);
        sum += saving;
        if (saving > most) {
            most = saving;
            worst = &kernel->lines[i];
        }
    }
    if (!worst)
        return;
    SCOPED_FREE char *seen = waste->describe(worst->of);
    offer(candidate, sum,
          xasprintf("%s. In kernel %s, %s:%u %s%s. %s", waste->title, kernel->name,
                    path_name(worst->path), worst->number, seen,
                    most < 0.75 * sum ? "; other lines do the like" : "", waste->cure));
}

static void weigh_shape(struct candidate *candidates, const struct kernel_counts *kernel,
                        double stretch)
{
    const struct launch_counts *shape = counts_main_shape(kernel);
    double cost = cost_of_line(&kernel->total, stretch), crowded = cost_stretch(kernel, true);
    double with_blocks_enough = cost_of_line(&kernel->total, crowded);
    if (stretch > 2 * crowded)
        offer(&candidates[MORE_THREADS], cost - with_blocks_enough,
              xasprintf("Give %s more threads. With %" PRIu64 " block%s of %" PRIu64
                        ", most of a card is idle: it takes some hundreds of blocks of 128 threads "
                        "or more to fill one. Split the work more finely, or try a larger input.",
                        kernel->name, shape->blocks, text_plural(shape->blocks), shape->threads));

    struct occupancy occupancy = cost_occupancy(shape, kernel->registers);
    if (occupancy.warps < CARD_BUSY_WARPS)
        offer(&candidates[OCCUPANCY], with_blocks_enough - cost_of_line(&kernel->total, 1),
              xasprintf("Raise the occupancy of %s. A multiprocessor holds only %u of its warps, "
                        "too few to hide the waits for memory. %s",
                        kernel->name, occupancy.warps,
                        occupancy.limit == LIMIT_SHARED
                            ? "Use less shared memory in a block, or more threads."
                            : "Keep fewer values in each thread, or set __launch_bounds__."));

    uint64_t missing = -shape->threads % WARP_THREADS;
    offer(&candidates[WHOLE_WARPS],
          (double)kernel->total.of[COUNT_INSTRUCTIONS] * COST_INSTRUCTION * stretch *
              (double)missing / (double)(shape->threads + missing),
          xasprintf("Launch %s with a multiple of 32 threads in a block. With %" PRIu64 ", %" PRIu64
                    " lanes of the last warp never work.",
                    kernel->name, shape->threads, missing));
}

static void weigh_host(struct candidate *candidates, const struct counts *counts)
{
    uint64_t copies = counts->up.copies + counts->down.copies;
    double bytes = (double)(counts->up.bytes + counts->down.bytes);
    double room = (double)counts->allocated_bytes;
    offer(&candidates[LAUNCHES], ((double)counts->launches - FEW_LAUNCHES) * COST_LAUNCH,
          xasprintf("Launch fewer kernels. Each of the %" PRIu64 " launches has a fixed cost, "
                    "however little it does. Do several steps in one kernel, with __syncthreads "
                    "between those that stay within a block.",
                    counts->launches));
    /* All of the device's memory may well be filled once, and read back once. */
    offer(&candidates[COPIES],
          fmax((double)copies - FEW_COPIES, 0) * COST_COPY +
              fmax(bytes - 2 * room, 0) * COST_COPIED_BYTE,
          xasprintf("Copy less often. There are %" PRIu64 " copies between host and device, and "
                    "each keeps the card waiting. Leave the data on the device between kernels, "
                    "decide there what to do next, and join small copies.",
                    copies));
}

static void choose(struct advice *advice, struct candidate *candidates)
{
    while (advice->count < ADVICE_MOST) {
        struct candidate *best = candidates;
        for (size_t i = 1; i < CANDIDATES; i++)
            best = candidates[i].saving > best->saving ? &candidates[i] : best;
        double share = best->saving / advice->kernels_cost;
        if (share < LEAST_SHARE)
            return;
        size_t others = best->most < 0.9 * best->saving ? best->kernels - 1 : 0;
        advice->changes[advice->count++] =
            (struct change){share, others ? xasprintf("%s The same goes for %zu other kernel%s.",
                                                      best->text, others, text_plural(others))
                                          : xstrdup(best->text)};
        best->saving = 0;
    }
}

void advice_give(struct advice *advice, const struct counts *counts, bool any_grid)
{
    struct candidate candidates[CANDIDATES] = {0};
    *advice = (struct advice){0};
    for (size_t i = 0; i < counts->kernel_count; i++) {
        const struct kernel_counts *kernel = &counts->kernels[i];
        double stretch = cost_stretch(kernel, any_grid);
        advice->kernels_cost += cost_of_line(&kernel->total, stretch);
        for (size_t j = 0; j < COUNT(WASTES); j++)
            weigh_waste(&candidates[j], kernel, stretch, &WASTES[j]);
        weigh_shape(candidates, kernel, stretch);
    }
    weigh_host(candidates, counts);
    if (advice->kernels_cost > 0)
        choose(advice, candidates);
    for (size_t i = 0; i < CANDIDATES; i++)
        free(candidates[i].text);
}

void advice_free(struct advice *advice)
{
    for (size_t i = 0; i < advice->count; i++)
        free(advice->changes[i].text);
    *advice = (struct advice){0};
}
