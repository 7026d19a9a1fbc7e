#include "course/rubric.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "course/amount.h"

static const char SECTION_PREFIX[] = "rubric ";

bool rubric_is_section(const struct section *section)
{
    return strncasecmp(section->name, SECTION_PREFIX, strlen(SECTION_PREFIX)) == 0;
}

const struct criterion *rubric_criterion(const struct rubric *rubric, const char *label)
{
    for (size_t i = 0; i < rubric->count; i++)
        if (strcasecmp(rubric->criteria[i].label, label) == 0)
            return &rubric->criteria[i];
    return NULL;
}

static bool read_points(const char *text, double *points)
{
    struct amount amount = {0};
    bool is_amount = amount_read(text, &amount);
    *points = amount.value;
    return is_amount && amount.unit == UNIT_POINTS;
}

static int read_criteria(struct rubric *rubric, const struct section *section, struct error *err)
{
    for (size_t i = 0; section && i < section->count; i++) {
        const struct setting *setting = &section->settings[i];
        double most;
        if (!read_points(setting->value, &most) || most < 0)
            return section_error(section, setting->line, err,
                                 "%s: '%s' must be the most points that the mark can give",
                                 setting->key, setting->value);
        *ARRAY_ADD(rubric->criteria, rubric->count) =
            (struct criterion){setting->key, most, .about = "", .start = most};
    }
    return 0;
}

/* A number without its sign could be meant either way, so it is refused. */
static int read_item(const struct setting *setting, struct rubric_item *item, struct error *err)
{
    *item = (struct rubric_item){setting->key, setting->value, 0};
    if (strpbrk(item->name, ", \t") || strcasecmp(item->name, RUBRIC_NO_ITEM) == 0)
        return error_set(err, "an item's name must be one word, other than '" RUBRIC_NO_ITEM "'");
    int length = (int)strcspn(item->text, " \t");
    SCOPED_FREE char *word = xasprintf("%.*s", length, item->text), *first = text_fold(word);
    bool is_signed = *first == '+' || *first == '-';
    if (is_signed || (*first >= '0' && *first <= '9')) {
        if (!is_signed || !read_points(first, &item->points))
            return error_set(err, "'%s' must be points with their sign, such as -1 or +0.5", word);
        item->text += length + strspn(item->text + length, " \t");
    }
    return *item->text ? 0 : error_set(err, "the item needs words for the student to read");
}

static int read_items(struct rubric *rubric, const struct section *section, struct error *err)
{
    const char *label = section->name + strlen(SECTION_PREFIX);
    label += strspn(label, " ");
    struct criterion *criterion = (struct criterion *)rubric_criterion(rubric, label);
    if (!criterion)
        return section_error(section, section->line, err,
                             "[%s] needs its most points in [marks], such as %s = 5", section->name,
                             label);
    for (size_t i = 0; i < section->count; i++) {
        const struct setting *setting = &section->settings[i];
        if (strcasecmp(setting->key, "about") == 0) {
            criterion->about = setting->value;
            continue;
        }
        struct rubric_item *item = ARRAY_ADD(criterion->items, criterion->item_count);
        if (read_item(setting, item, err))
            return section_error(section, setting->line, err, "%s: %s", setting->key, err->text);
        if (item->points > 0)
            criterion->start = 0;
    }
    return 0;
}

int rubric_read(struct rubric *rubric, const struct config *config, struct error *err)
{
    *rubric = (struct rubric){0};
    if (read_criteria(rubric, config_section(config, "marks"), err))
        return -1;
    for (size_t i = 0; i < config->count; i++)
        if (rubric_is_section(&config->sections[i]) &&
            read_items(rubric, &config->sections[i], err))
            return -1;
    return 0;
}

void rubric_free(struct rubric *rubric)
{
    for (size_t i = 0; i < rubric->count; i++)
        free(rubric->criteria[i].items);
    free(rubric->criteria);
}

static const struct rubric_item *item_named(const struct criterion *criterion, const char *name)
{
    for (size_t i = 0; i < criterion->item_count; i++)
        if (strcasecmp(criterion->items[i].name, name) == 0)
            return &criterion->items[i];
    return NULL;
}

static void add_item(struct rubric_sum *sum, const struct rubric_item *item)
{
    sum->points += item->points;
    buffer_printf(&sum->names, "%s%s", sum->names.length ? "," : "", item->name);
    buffer_printf(&sum->text, "%s%s", sum->text.length ? "\n" : "", item->text);
    if (item->points)
        buffer_printf(&sum->text, " (%+g)", item->points);
}

int rubric_add_up(const struct rubric *rubric, const char *label, const char *names,
                  struct rubric_sum *sum, struct error *err)
{
    const struct criterion *criterion = rubric_criterion(rubric, label);
    if (!criterion)
        return error_set(err, "[marks] has no criterion '%s'", label);
    SCOPED_LIST struct list asked = {0}, chosen = {0};
    list_split(&asked, names, ", ");
    for (size_t i = 0; i < asked.count; i++) {
        const struct rubric_item *item = item_named(criterion, asked.items[i]);
        if (item)
            list_add(&chosen, item->name);
        else if (strcasecmp(asked.items[i], RUBRIC_NO_ITEM) != 0)
            return error_set(err, "[rubric %s] has no item '%s'", criterion->label, asked.items[i]);
    }
    sum->points = criterion->start;
    for (size_t i = 0; i < criterion->item_count; i++)
        if (list_has(&chosen, criterion->items[i].name))
            add_item(sum, &criterion->items[i]);
    if (!chosen.count)
        buffer_add_text(&sum->names, RUBRIC_NO_ITEM);
    /* Rounding takes off the error of binary fractions, as in 5 - 0.1 - 0.2. */
    sum->points = fmin(fmax(round(sum->points * 1e6) / 1e6, 0), criterion->most) + 0.0;
    return 0;
}

void rubric_sum_free(struct rubric_sum *sum)
{
    buffer_free(&sum->names);
    buffer_free(&sum->text);
}
