#include "profile/profile.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"
#include "profile/advice.h"
#include "profile/cost.h"
#include "profile/registers.h"

enum { BRIEF_KERNELS = 4, BRIEF_LINES = 8, QUOTED_BYTES = 48, PROSE_COLUMNS = 92 };

struct page {
    struct buffer *text;
    struct profile_options options;
    double kernels_cost;
};

static void add_copies(struct buffer *text, uint64_t copies, uint64_t bytes, const char *way)
{
    buffer_printf(text, "%" PRIu64 " bytes %s in %" PRIu64 " cop%s", bytes, way, copies,
                  copies == 1 ? "y" : "ies");
}

static void add_summary(struct buffer *text, const struct counts *counts)
{
    buffer_printf(text, "%" PRIu64 " launch%s of %zu kernel%s; ", counts->launches,
                  counts->launches == 1 ? "" : "es", counts->kernel_count,
                  text_plural(counts->kernel_count));
    add_copies(text, counts->up.copies, counts->up.bytes, "to the device");
    buffer_add_text(text, ", ");
    add_copies(text, counts->down.copies, counts->down.bytes, "back");
    buffer_add_text(text, ".\n");
}

static void add_occupancy(struct buffer *text, const struct kernel_counts *kernel)
{
    static const char *const LIMITS[] = {"", ", limited by the block's size",
                                         ", limited by registers", ", limited by shared memory"};
    const struct launch_counts *shape = counts_main_shape(kernel);
    struct occupancy occupancy = cost_occupancy(shape, kernel->registers);
    if (kernel->registers)
        buffer_printf(text, "  %u registers a thread", kernel->registers);
    else
        buffer_add_text(text, "  ptxas could not count its registers");
    if (kernel->spilled_bytes)
        buffer_printf(text, " and %u bytes spilled to local memory", kernel->spilled_bytes);
    buffer_printf(text, ", %" PRIu64 " bytes of shared memory a block: occupancy %s%u%%%s\n",
                  shape->shared_bytes, kernel->registers ? "" : "at most ",
                  100 * occupancy.warps / CARD_WARPS, LIMITS[occupancy.limit]);
    if (!occupancy.warps)
        buffer_add_text(text, "  A card would refuse this launch: use smaller blocks.\n");
}

/* The line's code, shortened; empty if the file cannot be read. Free it. */
static char *quote(const struct page *page, const struct line_counts *line)
{
    SCOPED_BUFFER struct buffer source = {0};
    struct error ignored;
    const char *folder = page->options.sources;
    SCOPED_FREE char *path = folder && !file_exists(line->path)
                                 ? path_join(folder, path_name(line->path))
                                 : xstrdup(line->path);
    if (!line->number || file_read(path, 1 << 24, &source, &ignored))
        return xstrdup("");
    const char *at = buffer_text(&source) + text_bom_length(source.data, source.length);
    for (unsigned i = 1; i < line->number && *at; i++) {
        at += strcspn(at, "\n");
        at += *at != '\0';
    }
    at += strspn(at, " \t");
    size_t length = strcspn(at, "\r\n");
    SCOPED_FREE char *start =
        text_from_bytes(at, length > QUOTED_BYTES ? QUOTED_BYTES - 3 : length);
    return xasprintf("  %s%s", start, length > QUOTED_BYTES ? "..." : "");
}

static void add_row(struct buffer *text, const char *place, int width, const uint64_t *of,
                    double share, const char *code)
{
    static const enum count COLUMNS[] = {COUNT_SPLITS, COUNT_SECTORS_USED, COUNT_SECTORS_FETCHED,
                                         COUNT_BANK_CONFLICTS, COUNT_ATOMIC_WAITS};
    buffer_printf(text, "  %-*s %3.0f%% %12" PRIu64 " %5.1f", width, place, 100 * share,
                  of[COUNT_INSTRUCTIONS],
                  (double)of[COUNT_BUSY_LANES] / fmax((double)of[COUNT_INSTRUCTIONS], 1));
    for (size_t i = 0; i < COUNT(COLUMNS); i++)
        if (of[COLUMNS[i]])
            buffer_printf(text, " %9" PRIu64, of[COLUMNS[i]]);
        else
            buffer_printf(text, " %9s", "-");
    buffer_printf(text, "%s\n", code);
}

/* Whether fewer than `most` of the costs come before this one, and it is worth a look. */
static bool is_among_costliest(const double *costs, size_t count, size_t index, size_t most,
                               double whole)
{
    size_t ahead = 0;
    for (size_t i = 0; i < count; i++)
        ahead += costs[i] > costs[index] || (costs[i] == costs[index] && i < index);
    return ahead < most && costs[index] >= 0.01 * whole;
}

static void add_table(const struct page *page, const struct kernel_counts *kernel, double stretch)
{
    SCOPED_FREE double *costs = xcalloc(kernel->line_count, sizeof *costs);
    SCOPED_LIST struct list places = {0};
    int width = strlen("whole kernel");
    for (size_t i = 0; i < kernel->line_count; i++) {
        costs[i] = cost_of_line(&kernel->lines[i], stretch);
        list_addf(&places, "%s:%u", path_name(kernel->lines[i].path), kernel->lines[i].number);
        width = (int)fmax(width, (double)strlen(places.items[i]));
    }
    buffer_printf(
        page->text,
        "  %*s                    busy divergent   sectors   sectors      bank    atomic\n"
        "  %-*s cost instructions lanes  branches      used   fetched conflicts     waits\n",
        width, "", width, "line");
    double whole = cost_of_line(&kernel->total, stretch);
    for (size_t i = 0; i < kernel->line_count; i++) {
        if (!page->options.verbose &&
            !is_among_costliest(costs, kernel->line_count, i, BRIEF_LINES, whole))
            continue;
        SCOPED_FREE char *code = quote(page, &kernel->lines[i]);
        add_row(page->text, places.items[i], width, kernel->lines[i].of,
                costs[i] / page->kernels_cost, code);
    }
    add_row(page->text, "whole kernel", width, kernel->total.of, whole / page->kernels_cost, "");
}

static void add_kernel(const struct page *page, const struct kernel_counts *kernel)
{
    const struct launch_counts *shape = counts_main_shape(kernel);
    buffer_printf(page->text,
                  "\nkernel %s: %" PRIu64 " launch%s, %s%" PRIu64 " block%s of %" PRIu64
                  " thread%s\n",
                  kernel->name, kernel->launches, kernel->launches == 1 ? "" : "es",
                  kernel->shape_count > 1 ? "chiefly " : "", shape->blocks,
                  text_plural(shape->blocks), shape->threads, text_plural(shape->threads));
    add_occupancy(page->text, kernel);
    add_table(page, kernel, cost_stretch(kernel, page->options.any_grid));
}

static void add_kernels(const struct page *page, const struct counts *counts)
{
    SCOPED_FREE double *costs = xcalloc(counts->kernel_count, sizeof *costs);
    for (size_t i = 0; i < counts->kernel_count; i++)
        costs[i] = cost_of_line(&counts->kernels[i].total,
                                cost_stretch(&counts->kernels[i], page->options.any_grid));
    size_t left_out = 0;
    for (size_t i = 0; i < counts->kernel_count; i++)
        if (page->options.verbose ||
            is_among_costliest(costs, counts->kernel_count, i, BRIEF_KERNELS, page->kernels_cost))
            add_kernel(page, &counts->kernels[i]);
        else
            left_out++;
    if (left_out)
        buffer_printf(page->text, "\nVERBOSE=true also shows %zu cheaper kernel%s.\n", left_out,
                      text_plural(left_out));
}

static void add_change(struct buffer *text, size_t number, const struct change *change)
{
    SCOPED_FREE char *prose =
        change->share <= 1
            ? xasprintf("%s At stake: about %.0f%% of what the kernels cost.", change->text,
                        floor(100 * change->share))
            : xasprintf("%s At stake: more than all that the kernels cost.", change->text);
    SCOPED_LIST struct list words = {0};
    list_split(&words, prose, " ");
    size_t line_start = text->length;
    buffer_printf(text, "  %zu.", number);
    for (size_t i = 0; i < words.count; i++) {
        if (text->length - line_start + strlen(words.items[i]) > PROSE_COLUMNS) {
            line_start = text->length + 1;
            buffer_add_text(text, "\n    ");
        }
        buffer_printf(text, " %s", words.items[i]);
    }
    buffer_add_text(text, "\n");
}

/* A grid that does not grow with the input is as small in the large cases. */
static bool has_only_single_blocks(const struct counts *counts)
{
    for (size_t i = 0; i < counts->kernel_count; i++)
        if (counts_main_shape(&counts->kernels[i])->blocks > 1)
            return false;
    return true;
}

int profile_report(const char *folder, const struct toolkit *toolkit,
                   struct profile_options options, struct buffer *report, struct error *err)
{
    SCOPED_COUNTS struct counts counts = {0};
    if (counts_read(&counts, folder, err) || registers_ask(&counts, toolkit, err))
        return -1;
    add_summary(report, &counts);
    options.any_grid &= !has_only_single_blocks(&counts);
    if (options.any_grid)
        buffer_add_text(report,
                        "The case is small, so the estimate takes its grids to fill a card.\n");
    SCOPED_ADVICE struct advice advice = {0};
    advice_give(&advice, &counts, options.any_grid);
    if (!advice.kernels_cost)
        return 0;
    add_kernels(&(struct page){report, options, advice.kernels_cost}, &counts);
    buffer_add_text(report, advice.count ? "\nThe changes most worth making, by a rough estimate:\n"
                                         : "\nThe counts show no waste that is worth a change.\n");
    for (size_t i = 0; i < advice.count; i++)
        add_change(report, i + 1, &advice.changes[i]);
    return 0;
}
