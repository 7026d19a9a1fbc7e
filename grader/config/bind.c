/* Turns a section's text into the typed members of a struct. */
#include "config/config.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

/* Reads digits, which underscores may group. Returns what follows, or NULL. */
static const char *read_digits(const char *text, int64_t *value)
{
    text += strspn(text, " ");
    if (*text < '0' || *text > '9')
        return NULL;
    for (*value = 0; (*text >= '0' && *text <= '9') || *text == '_'; text++)
        if (*text != '_' && (__builtin_mul_overflow(*value, 10, value) ||
                             __builtin_add_overflow(*value, *text - '0', value)))
            return NULL;
    return text + strspn(text, " ");
}

static const char *read_power(const char *text, int64_t *value)
{
    text = read_digits(text, value);
    if (!text || *text != '^')
        return text;
    int64_t base = *value, exponent;
    if (!(text = read_digits(text + 1, &exponent)) || exponent > 63)
        return NULL;
    for (*value = 1; exponent--;)
        if (__builtin_mul_overflow(*value, base, value))
            return NULL;
    return text;
}

static bool parse_int(const char *text, int64_t *sum)
{
    *sum = 0;
    do {
        int64_t term, sign = *text == '-' ? -1 : 1;
        text = read_power(text + (*text == '-' || *text == '+'), &term);
        if (!text || __builtin_add_overflow(*sum, sign * term, sum))
            return false;
    } while (*text == '+' || *text == '-');
    return !*text;
}

static bool parse_real(const char *text, double *value)
{
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end;
}

/* The position of text among the words, or -1. */
static int parse_word(const char *text, const char *words)
{
    SCOPED_LIST struct list choices = {0};
    list_split(&choices, words, " ");
    for (size_t i = 0; i < choices.count; i++)
        if (strcasecmp(choices.items[i], text) == 0)
            return (int)i;
    return -1;
}

static bool in_range(const struct field *field, double value)
{
    return value >= field->min && value <= field->max;
}

int field_parse(const struct field *field, const char *text, void *member, struct error *err)
{
    int word;
    switch (field->kind) {
    case FIELD_KIND_INT:
        if (parse_int(text, member) && in_range(field, (double)*(int64_t *)member))
            return 0;
        if (field->max - field->min >= 0x1p63)
            return error_set(err, "a whole number");
        return error_set(err, "a whole number from %.0f to %.0f", field->min, field->max);
    case FIELD_KIND_REAL:
        if (parse_real(text, member) && in_range(field, *(double *)member))
            return 0;
        if (isinf(field->max - field->min))
            return error_set(err, "a number, with a point for decimals and no unit");
        return error_set(err, "a number from %g to %g, with a point for decimals and no unit",
                         field->min, field->max);
    case FIELD_KIND_BOOL:
        word = parse_word(text, "no yes false true off on 0 1");
        *(bool *)member = word % 2;
        return word < 0 ? error_set(err, "yes or no") : 0;
    case FIELD_KIND_WORD:
        *(int *)member = word = parse_word(text, field->words);
        return word < 0 ? error_set(err, "one of: %s", field->words) : 0;
    default:
        *(const char **)member = text;
        return 0;
    }
}

const struct field *fields_find(const struct field *fields, const char *key)
{
    for (; fields && fields->key; fields++)
        if (strcasecmp(fields->key, key) == 0)
            return fields;
    return NULL;
}

static int refuse_unknown(const struct section *section, const struct field *fields,
                          const struct field *others, struct error *err)
{
    for (size_t i = 0; i < section->count; i++) {
        const struct setting *setting = &section->settings[i];
        if (fields_find(fields, setting->key) || fields_find(others, setting->key))
            continue;
        SCOPED_BUFFER struct buffer keys = {0};
        for (; fields->key; fields++)
            buffer_printf(&keys, " %s", fields->key);
        for (; others && others->key; others++)
            buffer_printf(&keys, " %s", others->key);
        return section_error(section, setting->line, err, "[%s] has no key '%s'; its keys are:%s",
                             section->name, setting->key, buffer_text(&keys));
    }
    return 0;
}

int section_bind(const struct section *section, const struct field *fields, void *target,
                 const struct field *others, struct error *err)
{
    static const struct section absent = {.path = "defaults", .name = ""};
    section = section ? section : &absent;
    if (refuse_unknown(section, fields, others, err))
        return -1;
    for (; fields->key; fields++) {
        const struct setting *setting = section_setting(section, fields->key);
        const char *text = setting ? setting->value : fields->fallback;
        int line = setting ? setting->line : section->line;
        if (!text)
            return section_error(section, line, err, "[%s] needs the key '%s'", section->name,
                                 fields->key);
        if (field_parse(fields, text, (char *)target + fields->offset, err))
            return section_error(section, line, err, "%s is '%s', but must be %s", fields->key,
                                 text, err->text);
    }
    return 0;
}

static void describe(const struct field *field, const void *member, struct buffer *text)
{
    SCOPED_LIST struct list words = {0};
    switch (field->kind) {
    case FIELD_KIND_INT:
        buffer_printf(text, "%" PRId64, *(const int64_t *)member);
        break;
    case FIELD_KIND_REAL:
        buffer_printf(text, "%.12g", *(const double *)member);
        break;
    case FIELD_KIND_BOOL:
        buffer_add_text(text, *(const bool *)member ? "yes" : "no");
        break;
    case FIELD_KIND_WORD:
        list_split(&words, field->words, " ");
        buffer_add_text(text, words.items[*(const int *)member]);
        break;
    case FIELD_KIND_TEXT:
        buffer_add_text(text, *(const char *const *)member);
        break;
    }
}

void fields_describe(const struct field *fields, const void *target, struct buffer *text)
{
    for (const struct field *field = fields; field->key; field++) {
        buffer_printf(text, "%s%s=", field == fields ? "" : " ", field->key);
        describe(field, (const char *)target + field->offset, text);
    }
}
