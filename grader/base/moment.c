#include "base/moment.h"

#include <string.h>
#include <time.h>

#include "base/files.h"

enum { DAY_S = 24 * 60 * 60 };

static void set_zone(const char *zone)
{
    if (zone)
        setenv("TZ", zone, 1);
    else
        unsetenv("TZ");
    tzset();
}

static struct tm clock_at(int64_t moment, const char *zone)
{
    const char *usual = getenv("TZ");
    SCOPED_FREE char *saved = usual ? xstrdup(usual) : NULL;
    struct tm clock = {0};
    set_zone(zone);
    localtime_r(&(time_t){moment}, &clock);
    set_zone(saved);
    return clock;
}

static int64_t offset_at(int64_t moment, const char *zone)
{
    return clock_at(moment, zone).tm_gmtoff;
}

/* Finds when the zone's clocks show `reading`, a time counted as if it were UTC. They can only do
 * so under the offset of the day before or of the day after. Returns false if they skip it, and
 * *moment is then as if they had not been put forward. */
static bool find_reading(int64_t reading, const char *zone, bool later, int64_t *moment)
{
    int64_t before = reading - offset_at(reading - DAY_S, zone);
    int64_t after = reading - offset_at(reading + DAY_S, zone);
    bool before_fits = before + offset_at(before, zone) == reading;
    bool after_fits = after + offset_at(after, zone) == reading;
    *moment = after_fits && (later || !before_fits) ? after : before;
    return before_fits || after_fits;
}

/* The C library takes any name that it does not know for UTC, without a word. */
int moment_check_zone(const char *zone, struct error *err)
{
    const char *folder = getenv("TZDIR");
    SCOPED_FREE char *path = path_join(folder ? folder : "/usr/share/zoneinfo", zone);
    bool is_name = *zone >= 'A' && *zone <= 'Z';
    if (strcmp(zone, "UTC") == 0 || (is_name && file_exists(path) && !folder_exists(path)))
        return 0;
    return error_set(err,
                     "'%s' is not a time zone in this machine's tzdata; write a name such as "
                     "America/New_York, Asia/Shanghai or UTC",
                     zone);
}

static int parse(const char *text, const char *zone, bool is_due, enum date_order order,
                 int64_t *moment, struct error *err)
{
    struct date date;
    if (date_read(text, order, &date, err))
        return -1;
    if (!date.has_time && !is_due)
        return error_set(err, "'%s' is not a date and time: it lacks the time of day", text);
    int64_t reading = date.reading + (date.has_time ? 0 : DAY_S - 1);
    *moment = reading - date.offset_s;
    if (date.has_offset)
        return 0;
    if (moment_check_zone(zone, err))
        return -1;
    if (!find_reading(reading, zone, is_due, moment))
        return error_set(err, "there is no %s in %s: the clocks skip it", text, zone);
    return 0;
}

int moment_parse(const char *text, const char *zone, int64_t *moment, struct error *err)
{
    return parse(text, zone, false, DATE_ORDER_UNKNOWN, moment, err);
}

int moment_parse_in_order(const char *text, const char *zone, enum date_order order,
                          int64_t *moment, struct error *err)
{
    return parse(text, zone, false, order, moment, err);
}

int moment_parse_due(const char *text, const char *zone, int64_t *moment, struct error *err)
{
    return parse(text, zone, true, DATE_ORDER_UNKNOWN, moment, err);
}

int64_t moment_add_days(int64_t moment, int days, const char *zone)
{
    if (days)
        find_reading(moment + offset_at(moment, zone) + (int64_t)days * DAY_S, zone, true, &moment);
    return moment;
}

int moment_days_after(int64_t moment, int64_t due, const char *zone)
{
    if (moment <= due)
        return 0;
    int days = (int)((moment - due) / DAY_S);
    while (moment > moment_add_days(due, days, zone))
        days++;
    return days;
}

char *moment_text(int64_t moment, const char *zone)
{
    struct tm clock = clock_at(moment, zone);
    char text[64];
    strftime(text, sizeof text, "%F %T %Z", &clock);
    return xstrdup(text);
}
