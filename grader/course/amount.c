#include "course/amount.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

static const char *const UNITS[] = {"points", "percent", "factor"};

static const double MOST_POINTS = 1e6, MOST_PERCENT = 100, LARGEST_FACTOR = 2;

static bool skip(const char **text, const char *prefix)
{
    bool there = text_starts(*text, prefix);
    *text += there ? strlen(prefix) : 0;
    *text += strspn(*text, " ");
    return there;
}

static bool skip_times_sign(const char **text)
{
    return skip(text, "x") || skip(text, "X") || skip(text, "*") || skip(text, "\u00d7");
}

/* A comma is a decimal point, unless it could just as well set off thousands. */
static bool skip_number(const char **text, double *value)
{
    bool negative = skip(text, "-") || skip(text, "\u2212");
    if (!negative)
        skip(text, "+");
    SCOPED_FREE char *digits = xasprintf("%.*s", (int)strspn(*text, "0123456789.,eE+-"), *text);
    char *comma = strchr(digits, ','), *end;
    if (comma && strlen(comma + 1) != 3)
        *comma = '.';
    *value = (negative ? -1 : 1) * strtod(digits, &end) + 0.0;
    *text += end - digits;
    return end > digits && !strchr("+-", *digits);
}

bool amount_read(const char *text, struct amount *amount)
{
    bool is_factor = skip_times_sign(&text);
    if (!skip_number(&text, &amount->value))
        return false;
    skip(&text, "\u00a0");
    is_factor = is_factor || skip_times_sign(&text);
    amount->unit = is_factor ? UNIT_FACTOR : skip(&text, "%") ? UNIT_PERCENT : UNIT_POINTS;
    if (*text)
        return false;
    if (is_factor)
        return amount->value >= 0 && amount->value <= LARGEST_FACTOR;
    return fabs(amount->value) <= (amount->unit == UNIT_PERCENT ? MOST_PERCENT : MOST_POINTS);
}

char *amount_text(struct amount amount)
{
    if (amount.unit == UNIT_FACTOR)
        return xasprintf("x%g", amount.value);
    return xasprintf("%+g%s", amount.value, amount.unit == UNIT_PERCENT ? "%" : "");
}

const char *unit_name(enum unit unit)
{
    return UNITS[unit];
}

enum unit unit_named(const char *name)
{
    for (size_t i = 0; i < COUNT(UNITS); i++)
        if (text_equal(UNITS[i], name))
            return (enum unit)i;
    return UNIT_POINTS;
}
