#include "declared/distribution.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "base/text.h"
#include "kit/parallel.h"
#include "kit/random.h"

/* No value of `normal` lies further from its mean, in deviations. */
static const double NORMAL_REACH = 3.5;

static const struct {
    const char *word;
    size_t numbers;
} KINDS[] = {
    [DISTRIBUTION_UNIFORM] = {"uniform", 2},
    [DISTRIBUTION_NORMAL] = {"normal", 2},
    [DISTRIBUTION_CONSTANT] = {"constant", 1},
    [DISTRIBUTION_BITS] = {"bits", 0},
};

/* A number as cases write it, or a key, which may have a minus before it. */
static bool read_number(const struct declaration *declaration, const union declared_value *keys,
                        const char *text, double *number)
{
    const struct key *key = declaration_key(declaration, text + (*text == '-'));
    struct field field = {.kind = FIELD_KIND_INT, .min = -INFINITY, .max = INFINITY};
    struct error unused;
    union declared_value value = key ? keys[key - declaration->keys] : (union declared_value){0};
    if (key)
        field.kind = key->kind;
    else if (field_parse(&field, text, &value, &unused))
        field.kind = FIELD_KIND_REAL;
    if (field.kind == FIELD_KIND_WORD || (!key && field_parse(&field, text, &value, &unused)))
        return false;
    *number = field.kind == FIELD_KIND_INT ? (double)value.whole : value.real;
    *number *= key && *text == '-' ? -1 : 1;
    return true;
}

static int parse(struct distribution *distribution, const struct declaration *declaration,
                 const union declared_value *keys, const char *text, struct error *err)
{
    if (text_starts(text, "file ")) {
        text += strlen("file ");
        *distribution = (struct distribution){DISTRIBUTION_FILE, .path = text + strspn(text, " ")};
        return 0;
    }
    SCOPED_LIST struct list words = {0};
    list_split(&words, text, " \t");
    size_t kind = 0;
    while (kind < COUNT(KINDS) && !(words.count && text_equal(KINDS[kind].word, words.items[0])))
        kind++;
    *distribution = (struct distribution){.kind = (enum distribution_kind)kind};
    if (kind == DISTRIBUTION_UNIFORM)
        distribution->order = text_ends(text, " ascending") - text_ends(text, " descending");
    if (kind == COUNT(KINDS) || words.count != 1 + KINDS[kind].numbers + !!distribution->order)
        return error_set(err,
                         "'%s' is none of: uniform LOW HIGH [ascending or descending], normal "
                         "MEAN DEVIATION, constant VALUE, bits, file PATH",
                         text);
    for (size_t i = 0; i < KINDS[kind].numbers; i++)
        if (!read_number(declaration, keys, words.items[1 + i], &distribution->numbers[i]))
            return error_set(err, "'%s' is neither a number nor a key", words.items[1 + i]);
    return 0;
}

int distribution_check(const struct declaration *declaration, const char *text, struct error *err)
{
    static const union declared_value ANY[PROBLEM_MAX_ARGS];
    struct distribution unused;
    return parse(&unused, declaration, ANY, text, err);
}

static bool fits_type(const struct distribution *distribution)
{
    const struct element *type = distribution->type;
    double low = distribution->numbers[0], high = distribution->numbers[1];
    switch (distribution->kind) {
    case DISTRIBUTION_UNIFORM:
        return low >= type->min && low <= high && high - !element_is_real(type) <= type->max;
    case DISTRIBUTION_NORMAL:
        return high >= 0 && low - NORMAL_REACH * high >= type->min &&
               low + NORMAL_REACH * high <= type->max;
    case DISTRIBUTION_CONSTANT:
        return element_is_real(type) || (low >= type->min && low <= type->max && low == floor(low));
    default:
        return distribution->kind == DISTRIBUTION_FILE || !element_is_real(type);
    }
}

int distribution_read(struct distribution *distribution, const struct declaration *declaration,
                      const union declared_value *keys, const struct element *type,
                      const char *text, struct error *err)
{
    if (!*text)
        text = element_is_real(type) ? "uniform -1 1" : "uniform 0 100";
    if (parse(distribution, declaration, keys, text, err))
        return -1;
    distribution->type = type;
    return fits_type(distribution) ? 0 : error_set(err, "'%s' does not fit %s", text, type->name);
}

bool distribution_is_random(const struct distribution *distribution)
{
    return distribution->kind != DISTRIBUTION_CONSTANT && distribution->kind != DISTRIBUTION_FILE;
}

struct filling {
    const struct distribution *distribution;
    uint64_t seed;
    void *buffer;
    size_t count;
};

/* In [0, 1), with all the bits that a double has: computing in float must not pass for double. */
static inline double unit(uint64_t seed, size_t index)
{
    uint64_t bits = random_bits(seed, index) >> 12 | UINT64_C(0x3FF) << 52;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value - 1;
}

PARALLEL_SIMD static void draw(const struct filling *filling, size_t first, size_t count,
                               double *restrict values)
{
    const struct distribution *distribution = filling->distribution;
    uint64_t seed = filling->seed;
    double a = distribution->numbers[0], b = distribution->numbers[1];
    /* Rounding may reach the upper end, which is left out. */
    double top = b > a ? nextafter(b, a) : a;
    if (distribution->kind == DISTRIBUTION_CONSTANT) {
        for (size_t i = 0; i < count; i++)
            values[i] = a;
    } else if (distribution->kind == DISTRIBUTION_NORMAL) {
        for (size_t i = 0; i < count; i++)
            values[i] = a + b * (random_bell(seed, first + i) + 0x1p-16 * unit(~seed, first + i));
    } else if (!distribution->order) {
        for (size_t i = 0; i < count; i++)
            values[i] = MIN(a + (b - a) * unit(seed, first + i), top);
    } else {
        /* Each element has a slice of the range to itself, so nothing has to be sorted. */
        for (size_t i = 0, at = first; i < count; i++, at++) {
            double place = (double)(distribution->order > 0 ? at : filling->count - 1 - at);
            values[i] = MIN(a + (b - a) * ((place + unit(seed, at)) / (double)filling->count), top);
        }
    }
}

static void fill_numbers(void *context, size_t begin, size_t end)
{
    const struct filling *filling = context;
    double values[ELEMENT_CHUNK];
    for (size_t at = begin; at < end; at += ELEMENT_CHUNK) {
        size_t count = MIN(end - at, ELEMENT_CHUNK);
        draw(filling, at, count, values);
        element_store(filling->distribution->type, filling->buffer, at, count, values);
    }
}

PARALLEL_SIMD static void fill_words(void *context, size_t begin, size_t end)
{
    const struct filling filling = *(const struct filling *)context;
    for (size_t i = begin; i < end; i++)
        ((uint64_t *)filling.buffer)[i] = random_bits(filling.seed, i);
}

void distribution_fill(const struct distribution *distribution, uint64_t seed, void *buffer,
                       size_t count)
{
    struct filling filling = {distribution, seed, buffer, count};
    if (distribution->kind != DISTRIBUTION_BITS) {
        parallel_for(count, PARALLEL_STREAM_GRAIN, fill_numbers, &filling);
        return;
    }
    size_t bytes = count * distribution->type->bytes, words = bytes / sizeof(uint64_t);
    uint64_t last = random_bits(seed, words);
    parallel_for(words, PARALLEL_STREAM_GRAIN, fill_words, &filling);
    memcpy((uint64_t *)buffer + words, &last, bytes % sizeof last);
}
