#include "base/date.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "base/memory.h"
#include "base/text.h"

/* For strptime, in which a space stands for any number of them. */
static const char *const PLAIN_DATES[] = {
    "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y 年 %m 月 %d 日", "%d %B %Y", "%B %d, %Y",
    "%B %d %Y", "%d-%B-%Y", NULL,
};
static const char *const DAY_FIRST[] = {"%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", NULL};
static const char *const MONTH_FIRST[] = {"%m/%d/%Y", "%m.%d.%Y", "%m-%d-%Y", NULL};

/* With these the year could as well come first, so they are read only in a stated order. */
static const char *const SHORT_DAY_FIRST[] = {"%d/%m/%y", "%d.%m.%y", "%d-%m-%y", NULL};
static const char *const SHORT_MONTH_FIRST[] = {"%m/%d/%y", "%m.%d.%y", "%m-%d-%y", NULL};

/* Steps over the word, in any letter case, and the spaces after it. */
static bool skip(const char **text, const char *word)
{
    bool there = strncasecmp(*text, word, strlen(word)) == 0;
    if (there)
        *text += strlen(word) + strspn(*text + strlen(word), " ");
    return there;
}

/* Moodle in Chinese writes 星期日 or (週日) after the date. */
static size_t weekday_length(const char *text)
{
    if (*text == '(' && strchr(text, ')'))
        return strcspn(text, ")") + 1;
    if (text_starts(text, "星期"))
        return strnlen(text, strlen("星期日"));
    return text_starts(text, "周") || text_starts(text, "週") ? strnlen(text, strlen("周日")) : 0;
}

/* Returns what follows the time of day, or NULL. */
static const char *read_time(const char *text, struct tm *clock)
{
    bool am = skip(&text, "上午"), pm = !am && skip(&text, "下午");
    text = strptime(text, "%H:%M", clock);
    if (text && *text == ':') {
        text = strptime(text, ":%S", clock);
        if (text && *text == '.')
            text += 1 + strspn(text + 1, "0123456789");
    }
    if (!text)
        return NULL;
    skip(&text, " ");
    am = am || skip(&text, "am") || skip(&text, "a.m.") || skip(&text, "上午");
    pm = pm || skip(&text, "pm") || skip(&text, "p.m.") || skip(&text, "下午");
    if (!am && !pm)
        return text;
    if (clock->tm_hour > 12 || am == pm)
        return NULL;
    clock->tm_hour = clock->tm_hour % 12 + (pm ? 12 : 0);
    return text;
}

static bool read_offset(const char *text, struct date *date)
{
    date->has_offset = *text;
    if (!skip(&text, "UTC"))
        skip(&text, "GMT");
    /* strptime wants two digits where Google Forms writes GMT+8. */
    bool is_short = strlen(text) == 2 && isdigit((unsigned char)text[1]);
    SCOPED_FREE char *whole = is_short ? xasprintf("%c0%c", text[0], text[1]) : xstrdup(text);
    struct tm offset = {0};
    const char *rest = *whole ? strptime(whole, "%z", &offset) : "";
    date->offset_s = offset.tm_gmtoff;
    return rest && !*rest;
}

static bool read_as(const char *text, const char *format, struct date *date)
{
    struct tm clock = {0};
    *date = (struct date){0};
    text = strptime(text, format, &clock);
    if (!text || clock.tm_year < 70 || isdigit((unsigned char)*text))
        return false;
    text += strspn(text, " ");
    text += weekday_length(text);
    text += strspn(text, ", ");
    date->has_time = *text;
    if (!skip(&text, "T"))
        skip(&text, "at ");
    if (date->has_time && !((text = read_time(text, &clock)) && read_offset(text, date)))
        return false;
    int day = clock.tm_mday;
    date->reading = timegm(&clock);
    return clock.tm_mday == day;
}

static bool read_as_any(const char *text, const char *const *formats, struct date *date)
{
    while (*formats && !read_as(text, *formats, date))
        formats++;
    return *formats;
}

static void name_day(const struct date *date, char *name, size_t room)
{
    struct tm clock;
    strftime(name, room, "%-d %B %Y", gmtime_r(&(time_t){date->reading}, &clock));
}

/* Returns false if it fits neither order, and sets needs_order if there is doubt. */
static bool read_in_either_order(const char *text, struct date *date, struct date *other)
{
    bool by_day = read_as_any(text, DAY_FIRST, date),
         by_month = read_as_any(text, MONTH_FIRST, other);
    bool is_short = !by_day && !by_month;
    if (is_short) {
        by_day = read_as_any(text, SHORT_DAY_FIRST, date);
        by_month = read_as_any(text, SHORT_MONTH_FIRST, other);
    }
    if (by_day != by_month)
        *date = *other = by_day ? *date : *other;
    date->needs_order = (by_day || by_month) && (is_short || date->reading != other->reading);
    return by_day || by_month;
}

int date_read(const char *text, enum date_order order, struct date *date, struct error *err)
{
    SCOPED_FREE char *folded = text_fold(text);
    const char *rest = strptime(folded, "%A", &(struct tm){0});
    rest = rest ? rest + strspn(rest, ", ") : folded;
    bool by_day = order == DATE_DAY_FIRST;
    if (read_as_any(rest, PLAIN_DATES, date) ||
        (order && (read_as_any(rest, by_day ? DAY_FIRST : MONTH_FIRST, date) ||
                   read_as_any(rest, by_day ? SHORT_DAY_FIRST : SHORT_MONTH_FIRST, date))))
        return 0;
    if (strspn(rest, "0123456789") == strlen("46082") && !rest[strspn(rest, "0123456789.,")])
        return error_set(err,
                         "'%s' is not a date but a spreadsheet's count of days; format the column "
                         "as dates and times",
                         text);
    struct date other;
    if (!read_in_either_order(rest, date, &other))
        return error_set(err, "'%s' is not a date and time of the form 2026-03-01 23:59", text);
    if (order) {
        date->needs_order = false;
        return error_set(err, "'%s' is not a date with the %s first", text,
                         by_day ? "day" : "month");
    }
    if (!date->needs_order)
        return 0;
    char days[2][32];
    name_day(date, days[0], sizeof days[0]);
    name_day(&other, days[1], sizeof days[1]);
    return error_set(err,
                     "'%s' is not a date beyond doubt: it could be %s or %s; write it as in "
                     "2026-03-01 23:59",
                     text, days[0], text_equal(days[0], days[1]) ? "have the year first" : days[1]);
}
