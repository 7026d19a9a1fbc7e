/* Reads DWARF's table of source lines, versions 2 to 5. A runner may start no other program, so
 * addr2line is out of its reach. Nothing here allocates, since a signal handler may call it. */
#ifndef CUGRADE_EMULATOR_LINE_TABLE_H
#define CUGRADE_EMULATOR_LINE_TABLE_H

#include "emulator/ptx/lexer.h"

struct line_table {
    struct text lines, strings; /* .debug_line and .debug_line_str */
};

struct line {
    struct text file; /* without its folder */
    uint32_t number;  /* 0 if there is none */
};

typedef bool file_filter(struct text folder, struct text name);

/* The line of the code at `last`, in the function that starts at `first`. If that was inlined from
 * a file that is not wanted, the wanted statement that began before it: the call. */
struct line line_table_find(const struct line_table *table, uint64_t first, uint64_t last,
                            file_filter *is_wanted);

#endif
