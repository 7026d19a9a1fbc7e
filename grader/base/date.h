/* Dates and times as people, spreadsheets and platforms write them. */
#ifndef CUGRADE_DATE_H
#define CUGRADE_DATE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

/* Of a date such as 1/3/2026. */
enum date_order { DATE_ORDER_UNKNOWN, DATE_DAY_FIRST, DATE_MONTH_FIRST };

struct date {
    int64_t reading; /* what the clocks show, in seconds since 1970 as if they showed UTC */
    int64_t offset_s;
    bool has_time, has_offset;
    bool needs_order; /* it was refused only because the order is unknown */
};

/* Reads 2026-03-01T23:58:10+08:00, 2026/3/1 9:15 PM, Moodle's dates in English and Chinese, and the
 * like. Refuses one that could mean two days, and names both. */
int date_read(const char *text, enum date_order order, struct date *date, struct error *err);

#endif
