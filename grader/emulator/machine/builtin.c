/* The functions that the driver supplies to device code. */
#include "emulator/events.h"
#include "emulator/machine/access.h"
#include "emulator/machine/heap.h"
#include "emulator/ops/real.h"

#include <stdio.h>

enum { MAX_STRING_BYTES = 4096, BUILTIN_STEPS = 64, PRINTED_BYTE_STEPS = 4 };

struct caller {
    struct warp *warp;
    const struct instruction *op;
    unsigned lane;
};

static uint64_t read_number(struct caller caller, uint64_t address, unsigned bytes)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < bytes; i++) {
        struct access access = {SPACE_GENERIC, address + i, 1, "reads"};
        uint8_t byte = *access_locate(caller.warp, caller.op, caller.lane, &access);
        value |= (uint64_t)byte << 8 * i;
    }
    return value;
}

static const char *read_string(struct caller caller, uint64_t address, char *text)
{
    size_t length = 0;
    while (address && length + 1 < MAX_STRING_BYTES &&
           (text[length] = read_number(caller, address + length, 1)))
        length++;
    text[length] = 0;
    return address ? text : "(null)";
}

/* printf's arguments lie one after another, each aligned to its size. */
static uint64_t next_argument(struct caller caller, uint64_t *cursor, unsigned bytes)
{
    *cursor = round_up(*cursor, bytes) + bytes;
    uint64_t addresses[WARP_LANES] = {0};
    addresses[caller.lane] = *cursor - bytes;
    if (caller.warp->is_watched)
        announce_access(&(struct access_event){.warp = caller.warp,
                                               .op = caller.op,
                                               .mask = 1U << caller.lane,
                                               .effect = EFFECT_LOAD,
                                               .bytes = bytes},
                        addresses);
    return read_number(caller, *cursor - bytes, bytes);
}

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

/* specification is one conversion of checked characters, with a number in the place of any '*'. */
static void print_argument(struct caller caller, FILE *out, const char *specification, char letter,
                           uint64_t *cursor)
{
    char text[MAX_STRING_BYTES];
    if (strchr("aAeEfFgG", letter))
        fprintf(out, specification, double_of_bits(next_argument(caller, cursor, 8)));
    else if (letter == 's')
        fprintf(out, specification, read_string(caller, next_argument(caller, cursor, 8), text));
    else if (letter == 'p' || strchr(specification, 'l'))
        fprintf(out, specification, next_argument(caller, cursor, 8));
    else
        fprintf(out, specification, (uint32_t)next_argument(caller, cursor, 4));
}

/* Prints the conversion that starts at format, and returns how many characters that was. */
static size_t print_conversion(struct caller caller, FILE *out, const char *format,
                               uint64_t *cursor)
{
    size_t sized = 1 + strspn(format + 1, "#0- +123456789.*");
    size_t length = sized + strspn(format + sized, "hlz");
    char letter = format[length], specification[128] = "", *end = specification;
    if (!letter || !strchr("diouxXcspaAeEfFgG", letter) || sized > 10) {
        fputc('%', out);
        return format[1] == '%' ? 2 : 1;
    }
    for (size_t i = 0; i < sized; i++)
        end += format[i] == '*' ? sprintf(end, "%d", (int16_t)next_argument(caller, cursor, 4))
                                : sprintf(end, "%c", format[i]);
    bool is_sized = length > sized && strchr("diouxX", letter);
    sprintf(end, "%s%c", !is_sized ? "" : format[sized] == 'h' ? "h" : "l", letter);
    print_argument(caller, out, specification, letter, cursor);
    return length + 1;
}

/* The line goes out in one piece, so that workers do not mix theirs. */
static uint64_t device_printf(struct caller caller, uint64_t format_address, uint64_t cursor)
{
    char text[MAX_STRING_BYTES] = "", line[2 * MAX_STRING_BYTES] = "";
    const char *format = read_string(caller, format_address, text);
    FILE *out = fmemopen(line, sizeof line - 1, "w");
    if (!out)
        report_needs_gpu("the emulator has run out of host memory");
    /* Unbuffered, so that a fault on the way leaves nothing to be flushed into this frame. */
    setvbuf(out, NULL, _IONBF, 0);
    uint64_t argument_count = 0;
    while (*format) {
        uint64_t before = cursor;
        if (*format == '%')
            format += print_conversion(caller, out, format, &cursor);
        else
            fputc(*format++, out);
        argument_count += cursor != before;
    }
    fclose(out);
    ANNOUNCE(printing, caller.warp, caller.op);
    fputs(line, stdout);
    caller.warp->worker->steps += strlen(line) * PRINTED_BYTE_STEPS;
    return argument_count;
}

uint64_t builtin_call(struct warp *warp, const struct instruction *op, unsigned lane,
                      struct text name, const uint64_t *arguments)
{
    struct caller caller = {warp, op, lane};
    warp->worker->steps += BUILTIN_STEPS;
    if (text_is(name, "vprintf"))
        return device_printf(caller, arguments[0], arguments[1]);
    if (text_is(name, "malloc"))
        return heap_allocate(arguments[0]);
    if (text_is(name, "free")) {
        if (arguments[0] && !heap_free(arguments[0]))
            thread_needs_gpu(warp, op, lane,
                             "frees a pointer that malloc did not give out, which is undefined");
        return 0;
    }
    char text[MAX_STRING_BYTES];
    if (text_is(name, "__assertfail"))
        thread_fault(warp, op, lane, STATUS_ASSERT, "fails the assertion `%s`",
                     read_string(caller, arguments[0], text));
    if (memmem(name.start, name.length, "cuda", strlen("cuda")))
        thread_needs_gpu(warp, op, lane,
                         "launches a kernel or calls the runtime (%.*s), which the emulator lacks "
                         "in device code",
                         (int)name.length, name.start);
    thread_needs_gpu(warp, op, lane, "calls %.*s, which the emulator lacks", (int)name.length,
                     name.start);
}
