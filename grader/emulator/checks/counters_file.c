/* counters_write. A file that cannot be written is missed by whoever asked for it, who says so. */
#include "emulator/checks/counters.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static FILE *create(const char *folder, const char *name, size_t number)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%zu.%s", folder, number, name);
    return fopen(path, "we");
}

/* Returns the number in its file's name, which is that of the first kernel from that PTX. */
static size_t write_ptx(const struct counters *counters, size_t index, const char *folder)
{
    const struct unit *unit = counters->kernels.items[index].kernel->entry->routine->unit;
    for (size_t i = 0; i < index; i++)
        if (counters->kernels.items[i].kernel->entry->routine->unit == unit)
            return i;
    FILE *file = create(folder, "ptx", index);
    if (file) {
        fwrite(unit->ptx.start, 1, unit->ptx.length, file);
        fclose(file);
    }
    return index;
}

#define PRINT_COUNT(name)                                                                          \
    if (counts.name)                                                                               \
        fprintf(file, "\t" #name "=%" PRIu64, counts.name);

static void write_site(FILE *file, const struct site *site, const struct site *ending)
{
    if (!ending->runs)
        return;
    struct site_counts counts = site->counts;
    counts.instructions = site->is_instruction ? ending->runs : 0;
    counts.busy_lanes = site->is_instruction ? ending->run_lanes : 0;
    const struct source_file *source = module_file(site->kernel->module, site->op->location.file);
    struct text path = source ? source->path : text_of("?");
    fprintf(file, "line\t%.*s\t%u", (int)path.length, path.start, site->op->location.line);
    SITE_COUNTS(PRINT_COUNT)
    fputc('\n', file);
}

static void write_kernel(FILE *file, const struct counters *counters,
                         const struct counted_kernel *kernel, size_t ptx)
{
    struct text symbol = kernel->kernel->entry->routine->name;
    fprintf(file, "kernel\t%zu.ptx\t%.*s\t%s\n", ptx, (int)symbol.length, symbol.start,
            kernel->name);
    for (size_t i = 0; i < kernel->series.count; i++) {
        const struct launch_series *series = &kernel->series.items[i];
        fprintf(file, "launches\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\n",
                series->launches, series->blocks, series->threads, series->shared_bytes,
                series->instructions);
    }
    const struct site *sites = counters->sites.items;
    for (size_t i = 0; i < counters->sites.count; i++)
        if (sites[i].kernel == kernel->kernel)
            write_site(file, &sites[i], &sites[sites[i].ending]);
}

void counters_write(const struct counters *counters)
{
    const char *folder = getenv("CUGRADE_COUNTS");
    FILE *file = folder ? create(folder, "counts", 0) : NULL;
    if (!file)
        return;
    for (size_t i = 0; i < counters->kernels.count; i++)
        write_kernel(file, counters, &counters->kernels.items[i], write_ptx(counters, i, folder));
    fprintf(file, "copies\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\n",
            counters->up.copies, counters->up.bytes, counters->down.copies, counters->down.bytes,
            counters->allocated_bytes);
    fclose(file);
}
