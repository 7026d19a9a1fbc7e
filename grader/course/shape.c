#include "course/shape.h"

#include <inttypes.h>
#include <string.h>

#include "declared/declared.h"
#include "kit/random.h"

/* A range must give an acceptable shape within the first number of draws when the cases are read.
 * Then no secret is so unlucky as to find none within the second. */
enum { TRIAL_DRAWS = 1000, MOST_DRAWS = 1000000 };

static int64_t *member_of(const struct testcase *test, const struct range *range)
{
    return (int64_t *)((char *)test->shape + range->field->offset);
}

static const char *plan(struct testcase *test)
{
    const struct problem *problem = test->exercise->problem;
    test->plan = (struct plan){0};
    const char *complaint = problem->plan(test->shape, &test->plan);
    if (!complaint && test->plan.steps &&
        (!problem->shrink || problem->vary || !test->plan.measure ||
         test->plan.steps > PROBLEM_MAX_STEPS))
        return "a plan with steps needs shrink, a measure, no vary, and 8 steps at most";
    return complaint;
}

static const char *draw(struct testcase *test, uint64_t seed, int draws)
{
    const char *complaint;
    uint64_t number = 0;
    do {
        for (size_t i = 0; i < test->range_count; i++) {
            const struct range *range = &test->ranges[i];
            uint64_t width = (uint64_t)range->high - (uint64_t)range->low + 1;
            *member_of(test, range) =
                (int64_t)((uint64_t)range->low + random_bits(seed, number++) % width);
        }
        complaint = plan(test);
    } while (complaint && test->range_count && --draws);
    return complaint;
}

int shape_draw(struct testcase *test, uint64_t seed, struct error *err)
{
    const char *complaint = test->range_count ? draw(test, seed, MOST_DRAWS) : NULL;
    if (complaint)
        return error_set(err, "cannot draw a shape for %s/%s: %s", test->exercise->name, test->name,
                         complaint);
    return 0;
}

/* Notes the range, and leaves its lower end as the setting's value. */
static int take_range(struct testcase *test, const struct field *field, struct setting *setting,
                      struct error *err)
{
    char *dots = strstr(setting->value, "..");
    if (!field || field->kind != FIELD_KIND_INT || !dots)
        return 0;
    if (!test->hidden)
        return error_set(err, "%s is a range, which only a hidden case may have", setting->key);
    struct range *range = ARRAY_ADD(test->ranges, test->range_count);
    range->field = field;
    *dots = '\0';
    if (field_parse(field, setting->value, &range->low, err) ||
        field_parse(field, dots + strlen(".."), &range->high, err))
        return error_set(err, "each end of %s's range must be %s", setting->key, err->text);
    return range->low <= range->high && (uint64_t)range->high - (uint64_t)range->low < UINT64_MAX
               ? 0
               : error_set(err, "%s's range must go upwards", setting->key);
}

static char *describe(const struct testcase *test, bool with_ranges)
{
    struct buffer text = {0};
    for (const struct field *field = test->exercise->problem->fields; field->key; field++) {
        if (field->kind == FIELD_KIND_TEXT &&
            !**(const char **)((char *)test->shape + field->offset))
            continue;
        const struct range *range = NULL;
        for (size_t i = 0; with_ranges && i < test->range_count; i++)
            if (test->ranges[i].field == field)
                range = &test->ranges[i];
        buffer_add_text(&text, text.length ? " " : "");
        if (range)
            buffer_printf(&text, "%s=%" PRId64 "..%" PRId64, field->key, range->low, range->high);
        else
            fields_describe((const struct field[]){*field, {0}}, test->shape, &text);
    }
    return buffer_take(&text);
}

char *shape_describe(const struct testcase *test)
{
    return describe(test, false);
}

int shape_read(struct testcase *test, const struct section *section, const struct field *others,
               struct error *err)
{
    const struct exercise *exercise = test->exercise;
    const struct field *fields = exercise->problem->fields;
    test->shape = xcalloc(1, exercise->problem->shape_bytes);
    if (exercise->declared)
        declared_start_shape(exercise->declared, test->shape);
    for (size_t i = 0; i < section->count; i++) {
        struct setting *setting = &section->settings[i];
        if (take_range(test, fields_find(fields, setting->key), setting, err))
            return section_error(section, setting->line, err, "%s", err->text);
    }
    if (section_bind(section, fields, test->shape, others, err))
        return -1;
    const char *complaint = draw(test, 0, TRIAL_DRAWS);
    if (complaint)
        return section_error(section, section->line, err, "[%s]: %s", section->name, complaint);
    test->shape_text = describe(test, true);
    return 0;
}

void shape_free(struct testcase *test)
{
    free(test->shape);
    free(test->shape_text);
    free(test->ranges);
}
