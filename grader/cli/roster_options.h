/* The options of the commands that read a roster. */
#ifndef CUGRADE_ROSTER_OPTIONS_H
#define CUGRADE_ROSTER_OPTIONS_H

#include "intake/roster.h"

// clang-format off
#define ROSTER_OPTIONS(options) \
    {"columns", "LIST", "which are the roster's, as in 'id=Student ID,time='", &(options).columns, NULL}, \
    {"dates", "ORDER", "dmy or mdy: how the roster means 1/3/2026", &(options).dates, NULL}
// clang-format on

#endif
