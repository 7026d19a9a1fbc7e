#include "course/crossing.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

struct axis {
    const char *key;
    int line;
    struct list values;
    bool is_word;
};

struct axes {
    struct axis *items;
    size_t count;
};

static void axes_free(struct axes *axes)
{
    for (size_t i = 0; i < axes->count; i++)
        list_free(&axes->items[i].values);
    free(axes->items);
}

/* Only a comma with a space after it parts values, so that 1,000 and 0,5 stay mistakes. */
static void split_values(const char *text, struct list *values)
{
    for (const char *comma; (comma = strstr(text, ", ")); text = comma + strlen(", ")) {
        SCOPED_FREE char *value = xasprintf("%.*s", (int)(comma - text), text);
        SCOPED_FREE char *trimmed = text_trim(value);
        list_add(values, trimmed);
    }
    list_add(values, text + strspn(text, " "));
}

static void find_axes(const struct section *section, const struct exercise *exercise,
                      struct axes *axes)
{
    const struct field *fields = exercise->problem->fields, *type = fields_find(fields, "type");
    if (exercise->declared && type && !section_setting(section, "type")) {
        struct axis *axis = ARRAY_ADD(axes->items, axes->count);
        *axis = (struct axis){"type", section->line, .is_word = true};
        list_split(&axis->values, type->words, " ");
    }
    for (size_t i = 0; i < section->count; i++) {
        const struct setting *setting = &section->settings[i];
        const struct field *field = fields_find(fields, setting->key);
        struct axis *axis = ARRAY_ADD(axes->items, axes->count);
        *axis = (struct axis){setting->key, setting->line,
                              .is_word = field && field->kind == FIELD_KIND_WORD};
        /* Text of a problem's own may have commas in it. */
        if (field && (field->kind != FIELD_KIND_TEXT || exercise->declared))
            split_values(setting->value, &axis->values);
        else
            list_add(&axis->values, setting->value);
    }
}

static void add_label(struct buffer *name, const struct axis *axis, size_t choice, bool hidden)
{
    if (hidden && !axis->is_word) {
        buffer_printf(name, "-%zu", choice + 1);
        return;
    }
    buffer_add_text(name, "-");
    for (const char *c = axis->values.items[choice]; *c; c++)
        buffer_add(name, isalnum((unsigned char)*c) || strchr("^+._", *c) ? c : "-", 1);
}

static int add_case(const struct section *section, const struct axes *axes, size_t number,
                    size_t total, bool hidden, struct config *cases, struct error *err)
{
    SCOPED_BUFFER struct buffer name = {0};
    SCOPED_FREE size_t *choices = xcalloc(axes->count, sizeof *choices);
    buffer_add_text(&name, section->name);
    for (size_t i = 0; i < axes->count; i++) {
        size_t count = axes->items[i].values.count;
        total /= count;
        choices[i] = number / total % count;
        if (count > 1)
            add_label(&name, &axes->items[i], choices[i], hidden);
    }
    if (config_add_section(cases, name.data, section->line, err))
        return -1;
    for (size_t i = 0; i < axes->count; i++) {
        const struct axis *axis = &axes->items[i];
        section_add(&cases->sections[cases->count - 1], axis->key, axis->values.items[choices[i]],
                    axis->line);
    }
    return 0;
}

int crossing_expand(const struct section *section, const struct exercise *exercise, bool hidden,
                    struct config *cases, struct error *err)
{
    SCOPED(axes_free) struct axes axes = {0};
    find_axes(section, exercise, &axes);
    size_t total = 1;
    for (size_t i = 0; i < axes.count; i++)
        if ((total *= axes.items[i].values.count) > CROSSING_MAX_CASES)
            return section_error(section, section->line, err, "[%s] makes more than %d cases",
                                 section->name, CROSSING_MAX_CASES);
    for (size_t i = 0; i < total; i++)
        if (add_case(section, &axes, i, total, hidden, cases, err))
            return -1;
    return 0;
}
