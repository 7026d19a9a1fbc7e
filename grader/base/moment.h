/* Moments, as seconds since 1970, and the wall clocks of time zones. A zone is a name from the tz
 * database, such as America/New_York. These functions borrow TZ, so keep them to one thread. */
#ifndef CUGRADE_MOMENT_H
#define CUGRADE_MOMENT_H

#include <stdint.h>

#include "base/date.h"

int moment_check_zone(const char *zone, struct error *err);

/* Reads what date_read does, on the zone's clocks unless it has an offset. A time that the clocks
 * show twice is read in the student's favour: as the earlier moment by moment_parse, and as the
 * later by moment_parse_due, which also takes a date alone for that day's last second. */
int moment_parse(const char *text, const char *zone, int64_t *moment, struct error *err);
int moment_parse_in_order(const char *text, const char *zone, enum date_order order,
                          int64_t *moment, struct error *err);
int moment_parse_due(const char *text, const char *zone, int64_t *moment, struct error *err);

/* The same time on the zone's clocks, so many days on. A day may thus have 23 or 25 hours. */
int64_t moment_add_days(int64_t moment, int days, const char *zone);

/* How many such days have begun since `due`; 0 unless the moment is after it. */
int moment_days_after(int64_t moment, int64_t due, const char *zone);

/* Such as "2026-03-01 23:58:10 EST". Free it. */
char *moment_text(int64_t moment, const char *zone);

#endif
