/* The emulator's side of emulator.h: reports to the observer, and the budget. */
#ifndef CUGRADE_EMULATOR_REPORT_H
#define CUGRADE_EMULATOR_REPORT_H

#include "emulator/emulator.h"

#include <stdbool.h>

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

enum { REPORT_BYTES = 768 };

PRINTF_LIKE(2) void report(enum emulator_event event, const char *format, ...);

/* Reports, then ends the process. */
PRINTF_LIKE(1) _Noreturn void report_needs_gpu(const char *format, ...);

void report_finding(const struct emulator_finding *finding);

void report_kernel_began(void);
void report_kernel_ended(const char *name, uint64_t thread_instructions);

/* Returns false once more has been spent than was allowed. */
bool budget_spend(uint64_t thread_instructions);
uint64_t budget_allowed(void);

#endif
