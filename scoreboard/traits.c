#include "scoreboard/traits.h"

#include <stdint.h>
#include <string.h>

#include "base/text.h"

enum { MOST_TRAITS = 3, FEWEST_SHAPES = 2, LEAST_TELLING_MULTIPLE = 4 };

static const char *setting_of(const struct shapes *shapes, size_t shape, size_t key)
{
    return key < shapes->items[shape]->count ? shapes->items[shape]->items[key] : "";
}

static size_t count_with(const struct shapes *shapes, size_t key, const char *setting)
{
    size_t count = 0;
    for (size_t i = 0; i < shapes->count; i++)
        count += text_equal(setting_of(shapes, i, key), setting);
    return count;
}

/* The values of a key, if all are whole numbers. A multiple is a power of two. */
struct span {
    bool is_whole;
    long long least, most;
    long long shared_multiple, largest_multiple;
};

static struct span span_of(const struct shapes *shapes, size_t key)
{
    struct span span = {true, INT64_MAX, 0, INT64_MAX, 0};
    for (size_t i = 0; i < shapes->count; i++) {
        const char *text = strchr(setting_of(shapes, i, key), '=');
        char *end = NULL;
        long long value = text ? strtoll(text + 1, &end, 10) : 0;
        if (!text || end == text + 1 || *end || value < 0)
            return (struct span){0};
        long long multiple = value ? value & -value : INT64_MAX;
        span.least = value < span.least ? value : span.least;
        span.most = value > span.most ? value : span.most;
        span.shared_multiple = multiple < span.shared_multiple ? multiple : span.shared_multiple;
        span.largest_multiple = multiple > span.largest_multiple ? multiple : span.largest_multiple;
    }
    return span;
}

/* To free; NULL if this key does not tell them apart. */
static char *trait_of(const struct shapes *failed, const struct shapes *passed, size_t key)
{
    const char *bad = setting_of(failed, 0, key), *good = setting_of(passed, 0, key);
    int length = (int)strcspn(bad, "=");
    if (!bad[length] || !strchr(good, '='))
        return NULL;
    if (count_with(failed, key, bad) == failed->count)
        return count_with(passed, key, bad)
                   ? NULL
                   : xasprintf("%.*s is %s", length, bad, bad + length + 1);
    if (count_with(passed, key, good) == passed->count)
        return count_with(failed, key, good)
                   ? NULL
                   : xasprintf("%.*s is not %s", length, bad, strchr(good, '=') + 1);
    struct span fails = span_of(failed, key), passes = span_of(passed, key);
    if (!fails.is_whole || !passes.is_whole)
        return NULL;
    if (fails.least > passes.most)
        return xasprintf("%.*s is %lld or more", length, bad, fails.least);
    if (fails.most < passes.least)
        return xasprintf("%.*s is %lld or less", length, bad, fails.most);
    if (passes.shared_multiple >= LEAST_TELLING_MULTIPLE &&
        fails.largest_multiple < passes.shared_multiple)
        return xasprintf("%.*s is not a multiple of %lld", length, bad, passes.shared_multiple);
    return NULL;
}

void traits_describe(const struct shapes *failed, const struct shapes *passed, struct buffer *text)
{
    if (failed->count < FEWEST_SHAPES || passed->count < FEWEST_SHAPES)
        return;
    for (size_t key = 0, found = 0; key < failed->items[0]->count && found < MOST_TRAITS; key++) {
        SCOPED_FREE char *trait = trait_of(failed, passed, key);
        if (trait)
            buffer_printf(text, "%s%s", found++ ? "; " : "", trait);
    }
}
