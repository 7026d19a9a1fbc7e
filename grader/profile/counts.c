#include "profile/counts.h"

#include <string.h>

#include "base/files.h"
#include "base/text.h"

enum { LONGEST_NAME = 60 };

static const char FILE_NAME[] = "0.counts";

static const char *const NAMES[COUNT_KINDS] = {
    "instructions=", "busy_lanes=",      "splits=",         "idled_lanes=",
    "sectors_used=", "sectors_fetched=", "sectors_reread=", "sectors_rewritten=",
    "bank_turns=",   "bank_conflicts=",  "local_words=",    "atomic_turns=",
    "atomic_waits=", "atomic_queue="};

void counts_ask(const char *folder, struct list *environment)
{
    list_add(environment, "CUGRADE_LISTEN=counters");
    list_addf(environment, "CUGRADE_COUNTS=%s", folder);
}

bool counts_exist(const char *folder)
{
    SCOPED_FREE char *path = path_join(folder, FILE_NAME);
    return file_exists(path);
}

static uint64_t number_at(const struct list *fields, size_t index)
{
    return strtoull(fields->items[index], NULL, 10);
}

/* A library's templates have names of several lines. */
static const char *shorten(struct arena *arena, const char *name)
{
    if (strlen(name) <= LONGEST_NAME)
        return arena_text(arena, name);
    const char *end = name + strcspn(name, "<"), *colon = memrchr(name, ':', end - name);
    const char *start = colon ? colon + 1 : name;
    return arena_printf(arena, "%.*s%s", (int)(end - start), start, *end ? "<...>" : "");
}

static void read_kernel(struct counts *counts, const struct list *fields, const char *folder)
{
    struct arena *arena = &counts->arena;
    *ARENA_ADD(arena, counts->kernels, counts->kernel_count) =
        (struct kernel_counts){.ptx_path = arena_take(arena, path_join(folder, fields->items[1])),
                               .symbol = arena_text(arena, fields->items[2]),
                               .name = shorten(arena, fields->items[3])};
}

static void read_launches(struct counts *counts, struct kernel_counts *kernel,
                          const struct list *fields)
{
    struct launch_counts row = {number_at(fields, 1), number_at(fields, 2), number_at(fields, 3),
                                number_at(fields, 4), number_at(fields, 5)};
    *ARENA_ADD(&counts->arena, kernel->shapes, kernel->shape_count) = row;
    kernel->launches += row.launches;
    counts->launches += row.launches;
}

static int compare_lines(const struct line_counts *line, const char *path, unsigned number)
{
    int order = strcmp(line->path, path);
    return order ? order : (line->number > number) - (line->number < number);
}

static struct line_counts *find_line(struct arena *arena, struct kernel_counts *kernel,
                                     const char *path, unsigned number)
{
    size_t at = 0;
    while (at < kernel->line_count && compare_lines(&kernel->lines[at], path, number) < 0)
        at++;
    if (at < kernel->line_count && compare_lines(&kernel->lines[at], path, number) == 0)
        return &kernel->lines[at];
    struct line_counts *last = ARENA_ADD(arena, kernel->lines, kernel->line_count);
    struct line_counts *line = &kernel->lines[at];
    memmove(line + 1, line, (last - line) * sizeof *line);
    *line = (struct line_counts){arena_text(arena, path), .number = number};
    return line;
}

static void read_line(struct counts *counts, struct kernel_counts *kernel,
                      const struct list *fields)
{
    struct line_counts *line =
        find_line(&counts->arena, kernel, fields->items[1], number_at(fields, 2));
    for (size_t i = 3; i < fields->count; i++)
        for (int kind = 0; kind < COUNT_KINDS; kind++) {
            if (!text_starts(fields->items[i], NAMES[kind]))
                continue;
            uint64_t value = strtoull(fields->items[i] + strlen(NAMES[kind]), NULL, 10);
            line->of[kind] += value;
            kernel->total.of[kind] += value;
        }
}

static void read_copies(struct counts *counts, const struct list *fields)
{
    counts->up.copies = number_at(fields, 1);
    counts->up.bytes = number_at(fields, 2);
    counts->down.copies = number_at(fields, 3);
    counts->down.bytes = number_at(fields, 4);
    counts->allocated_bytes = number_at(fields, 5);
}

static bool is_row(const struct list *fields, const char *word, size_t fewest)
{
    return fields->count >= fewest && text_equal(fields->items[0], word);
}

int counts_read(struct counts *counts, const char *folder, struct error *err)
{
    *counts = (struct counts){0};
    SCOPED_FREE char *path = path_join(folder, FILE_NAME);
    SCOPED_BUFFER struct buffer bytes = {0};
    if (file_read(path, SIZE_MAX, &bytes, err))
        return -1;
    SCOPED_FREE char *text = text_from_bytes(bytes.data, bytes.length);
    SCOPED_LIST struct list rows = {0};
    list_split(&rows, text, "\n");
    for (size_t i = 0; i < rows.count; i++) {
        SCOPED_LIST struct list fields = {0};
        list_split(&fields, rows.items[i], "\t");
        struct kernel_counts *kernel =
            counts->kernel_count ? &counts->kernels[counts->kernel_count - 1] : NULL;
        if (is_row(&fields, "copies", 6)) {
            read_copies(counts, &fields);
            return 0;
        }
        if (is_row(&fields, "kernel", 4))
            read_kernel(counts, &fields, folder);
        else if (kernel && is_row(&fields, "launches", 6))
            read_launches(counts, kernel, &fields);
        else if (kernel && is_row(&fields, "line", 3))
            read_line(counts, kernel, &fields);
    }
    return error_set(err, "the counts in '%s' are cut short; is the disk full?", path);
}

void counts_free(struct counts *counts)
{
    arena_free(&counts->arena);
    *counts = (struct counts){0};
}

const struct launch_counts *counts_main_shape(const struct kernel_counts *kernel)
{
    const struct launch_counts *most = kernel->shapes;
    for (size_t i = 1; i < kernel->shape_count; i++)
        if (kernel->shapes[i].instructions > most->instructions)
            most = &kernel->shapes[i];
    return most;
}
