/* Where in the student's source something happened, and the words for it. */
#ifndef CUGRADE_EMULATOR_PLACE_H
#define CUGRADE_EMULATOR_PLACE_H

#include "emulator/ptx/code.h"
#include "emulator/report.h"

/* Without a file the line is unknown, and the number only tells one such place from another. */
struct place {
    struct text file;
    uint32_t line;
};

struct place place_of(const struct kernel *kernel, const struct instruction *op);

static inline bool place_equal(struct place a, struct place b)
{
    return a.line == b.line && text_equal(a.file, b.file);
}

/* The calls that host code is in, the innermost first. Cheap to take, and costly to read. */
struct host_trace {
    struct host_frame {
        uint32_t function, position; /* from the start of the program's image */
    } frames[12];
};

/* host_line.c. The place is known if the host code was compiled with -g. */
struct host_trace host_trace_now(void);
struct place host_trace_place(const struct host_trace *trace);
struct place host_place_now(void);
struct place host_place_of_call(void *return_address);

struct phrase {
    char text[REPORT_BYTES / 4];
};

PRINTF_LIKE(1) struct phrase phrase_of(const char *format, ...);
/* "sum.cu:12" */
struct phrase place_phrase(struct place place);
/* "sum.cu:12: ", or nothing if the line is unknown. */
struct phrase place_prefix(struct place place);
/* "7" or "(3,1)", for a thread of a block or a block of a grid that has this size. */
struct phrase index_phrase(uint64_t number, struct extent size);

#endif
