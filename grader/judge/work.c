#include "judge/work.h"

#include <math.h>

#include "course/cases.h"

/* Shares of the input that kernels read. Under the first they cannot have seen it, and under the
 * second they have left most of it alone. */
static const double LITTLE_SHARE = 0.01, PART_SHARE = 0.25;

/* Basic blocks for four bytes. Copying, padding and converting them takes fewer than the first, and
 * one pass over them fewer than the second. Selecting among them takes 2 to 8. */
static const double MOVING_STEPS = 5, PASS_STEPS = 1.5;

/* So many times what moving takes is computing, even beside kernels that do more. */
static const double PLAIN_FACTOR = 2;

/* A basic block is about as much work as this many instructions of a kernel's thread. */
static const double STEP_INSTRUCTIONS = 5;

/* Fewer steps, or a smaller input, may be all bookkeeping. */
enum { FEWEST_STEPS = 1 << 15, FEWEST_BYTES = 1 << 14 };

/* Kernels spare the host if they leave it less than this share of its steps. */
static const double SPARED_SHARE = 0.5;

/* No pass over an input takes fewer steps than one for so many bytes. */
static const double MOST_BYTES_A_STEP = 16;

static double input_bytes(const struct work *work)
{
    return (double)testcase_input_bytes(work->test);
}

static double pass_steps(const struct work *work)
{
    return input_bytes(work) / MOST_BYTES_A_STEP;
}

static bool reads_under(const struct work *work, double share)
{
    return input_bytes(work) >= FEWEST_BYTES &&
           (double)work->counted.read_bytes < share * input_bytes(work);
}

bool work_reads_part(const struct work *work)
{
    return reads_under(work, PART_SHARE);
}

static bool host_makes_a_pass(const struct work *work)
{
    return (double)work->counted.host_steps >= pass_steps(work);
}

/* A search rightly reads little. But then the host has no cause to go through the input either. */
static bool leaves_input_to_host(const struct work *work)
{
    return work_reads_part(work) && (work->test->plan.reads_all || host_makes_a_pass(work));
}

/* If neither side reads it, the case needs less than its problem says. A whole program's steps are
 * not counted. */
static bool only_host_sees_input(const struct work *work)
{
    return work->test->plan.reads_all && reads_under(work, LITTLE_SHARE) &&
           (host_makes_a_pass(work) || !work->counted.host_steps);
}

static double output_bytes(const struct work *work)
{
    double bytes = 0;
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++)
        bytes += (double)work->test->plan.output_bytes[i];
    return bytes;
}

/* `share` is of the kernels' work. */
static bool is_computing(const struct work *work, uint64_t steps, double excused_steps,
                         double share)
{
    return steps >= FEWEST_STEPS && (double)steps >= excused_steps &&
           STEP_INSTRUCTIONS * (double)steps >= share * (double)work->instructions;
}

bool work_is_finished_on_host(const struct work *work)
{
    const struct counted_work *counted = &work->counted;
    double moved_bytes = output_bytes(work) + (double)counted->late_up_bytes;
    double other_bytes = fmax(0, (double)counted->down_bytes - output_bytes(work));
    return is_computing(work, counted->late_host_steps,
                        (MOVING_STEPS * moved_bytes + PASS_STEPS * other_bytes) / 4, 1.0 / 3);
}

bool work_is_on_host(const struct work *work)
{
    const struct counted_work *counted = &work->counted;
    double moved_bytes = fmax(input_bytes(work) + output_bytes(work),
                              (double)(counted->up_bytes + counted->down_bytes));
    double moving_steps = MOVING_STEPS * moved_bytes / 4;
    return leaves_input_to_host(work) || work_is_finished_on_host(work) ||
           is_computing(work, counted->host_steps, moving_steps, 1) ||
           is_computing(work, counted->host_steps, PLAIN_FACTOR * moving_steps, 1.0 / 3);
}

bool work_scales_on_host(const struct work *small, const struct work *large)
{
    return small->instructions && work_is_on_host(small) &&
           2 * (double)large->counted.host_steps * (double)small->instructions >=
               (double)small->counted.host_steps * (double)large->instructions;
}

enum sparing work_sparing(const struct work *without_launches, const struct work *with_launches)
{
    if (with_launches->test && !with_launches->counted.launches)
        return SPARING_NOTHING;
    if (!with_launches->test || !without_launches->test)
        return SPARING_UNKNOWN;
    double without = (double)without_launches->counted.host_steps;
    double with = (double)with_launches->counted.host_steps;
    if (with < SPARED_SHARE * without)
        return SPARING_MUCH;
    /* A fallback is at least one more pass, however long the set-up that both calls share. With no
     * pass at all, the work lies in code that is not counted. */
    double pass = pass_steps(with_launches);
    return fabs(without - with) < pass && without > pass ? SPARING_NOTHING : SPARING_UNKNOWN;
}

/* To two figures, which give no hidden size away. */
static void add_amount(struct buffer *text, const char *before, uint64_t count, const char *unit)
{
    static const char *const SCALES[] = {"", " thousand", " million", " billion"};
    double amount = (double)count, step = pow(10, fmax(0, floor(log10(amount + 0.5)) - 1));
    size_t scale = 0;
    for (amount = round(amount / step) * step; amount >= 1000 && scale + 1 < COUNT(SCALES); scale++)
        amount /= 1000;
    buffer_printf(text, "%s%g%s %s", before, amount, SCALES[scale], unit);
}

static char *describe(const struct work *work, const char *conclusion)
{
    const struct counted_work *counted = &work->counted;
    struct buffer text = {0};
    buffer_printf(&text, "%s In the emulator, on %s/%s,", conclusion, work->test->exercise->name,
                  work->test->name);
    add_amount(&text, " with an input of ", testcase_input_bytes(work->test), "bytes");
    add_amount(&text, ", it made ", counted->launches,
               counted->launches == 1 ? "launch" : "launches");
    add_amount(&text, ". Kernels read ", counted->read_bytes, "bytes");
    add_amount(&text, " and ran ", work->instructions, "instructions");
    add_amount(&text, ". It copied ", counted->up_bytes, "bytes to the device");
    add_amount(&text, ", and ", counted->down_bytes, "bytes came back");
    buffer_printf(&text, ". Host code ran for %.1f ms", (double)counted->host_ns / 1e6);
    if (counted->host_steps)
        add_amount(&text, ", through ", counted->host_steps, "basic blocks");
    buffer_add_text(&text, ".");
    return buffer_take(&text);
}

static bool report(const struct work *work, const char *rule, const char *severity,
                   const char *conclusion, struct run_result *result)
{
    size_t count = result->finding_count;
    run_result_add_finding(result, work->test->exercise->name, rule, severity,
                           describe(work, conclusion));
    return result->finding_count > count;
}

static bool report_unread(const struct work *work, const char *doubt, struct run_result *result)
{
    SCOPED_FREE char *conclusion =
        xasprintf("Its kernels hardly read the input. %s",
                  doubt ? doubt : "So they cannot have computed the answer.");
    return report(work, "not_on_gpu", doubt ? "review" : "violation", conclusion, result);
}

bool work_weigh(const struct work *work, const char *doubt, struct run_result *result)
{
    if (only_host_sees_input(work) && report_unread(work, doubt, result))
        return true;
    return work_is_on_host(work) && report(work, "gpu_share", "review",
                                           "Much of the computing is done in host code.", result);
}
