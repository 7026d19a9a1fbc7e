#include "declared/declaration.h"

#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "declared/distribution.h"
#include "declared/keys.h"
#include "declared/signature.h"

/* The section [problem]. */
struct general {
    const char *title, *function, *types, *tolerance, *scale, *require, *flops, *bytes;
    enum declared_style style;
    bool reads_all;
};

static const struct field general_fields[] = {
    FIELD_TEXT(struct general, title, ""),
    FIELD_TEXT(struct general, function, NULL),
    FIELD_TEXT(struct general, types, ""),
    FIELD_TEXT(struct general, tolerance, ""),
    FIELD_TEXT(struct general, scale, ""),
    FIELD_TEXT(struct general, require, ""),
    FIELD_TEXT(struct general, flops, ""),
    FIELD_TEXT(struct general, bytes, ""),
    FIELD_WORD(struct general, style, "any", "any host device"),
    FIELD_BOOL(struct general, reads_all, "no"),
    {0},
};

bool declaration_is_in(const struct config *config)
{
    return section_setting(config_section(config, "problem"), "function");
}

int declaration_check_style(const struct declaration *declaration, bool on_device,
                            struct error *err)
{
    if (declaration->style != (on_device ? DECLARED_FOR_HOST : DECLARED_FOR_DEVICE))
        return 0;
    return error_set(err,
                     "%s: the problem's staff solution and text are written for `style = %s`. Give "
                     "the assignment that style, or extend the problem with a `style`, a staff/ "
                     "and a README.md of your own",
                     declaration->path, on_device ? "host" : "device");
}

const struct element *declaration_type_of(const struct declaration *declaration,
                                          const struct parameter *parameter, size_t type)
{
    return parameter->type ? parameter->type : declaration->types[type];
}

const struct key *declaration_key(const struct declaration *declaration, const char *name)
{
    for (size_t i = 0; i < declaration->key_count; i++)
        if (strcasecmp(declaration->keys[i].name, name) == 0)
            return &declaration->keys[i];
    return NULL;
}

static int read_types(struct declaration *declaration, const char *text, struct error *err)
{
    SCOPED_LIST struct list names = {0};
    list_split(&names, text, ", \t");
    bool has_t = false, is_buffer_only = true;
    for (size_t i = 0; i < declaration->parameter_count; i++) {
        const struct parameter *parameter = &declaration->parameters[i];
        has_t |= !parameter->type;
        is_buffer_only &= parameter->type || parameter->role != ROLE_SCALAR;
    }
    if (has_t != (names.count > 0) || names.count > DECLARED_MAX_TYPES)
        return error_set(err, "a function with T, and no other, needs `types`: from 1 to %d",
                         DECLARED_MAX_TYPES);
    declaration->type_count = has_t ? names.count : 1;
    for (size_t i = 0; i < names.count; i++) {
        const struct element *type = element_find(names.items[i]);
        SCOPED_FREE char *known = element_names();
        if (!type || (type->lanes > 1 && !is_buffer_only))
            return error_set(err, "'%s' is not a type for T here; there are %s", names.items[i],
                             known);
        for (size_t j = 0; j < i; j++)
            if (declaration->types[j]->kind == type->kind &&
                declaration->types[j]->lanes == type->lanes)
                return error_set(err, "%s is among the types twice", type->name);
        declaration->types[i] = type;
    }
    return 0;
}

/* Whether the tolerance of that kind of real would ever be asked for. */
static bool is_judged(const struct declaration *declaration, enum element_kind kind)
{
    bool found = false;
    for (size_t i = 0; i < declaration->type_count; i++) {
        found |= declaration->types[i] && declaration->types[i]->kind == kind;
        for (size_t j = 0; j < declaration->parameter_count; j++) {
            const struct parameter *parameter = &declaration->parameters[j];
            found |= parameter->output >= 0 && parameter->type && parameter->type->kind == kind;
        }
    }
    return found;
}

/* Reads text such as "1e-5 half:1e-2". */
static int read_tolerances(struct declaration *declaration, const char *text, struct error *err)
{
    SCOPED_LIST struct list items = {0};
    list_split(&items, text, " \t");
    for (size_t i = 0; i < items.count; i++) {
        char *number = items.items[i], *end;
        const char *name = strchr(number, ':') ? strsep(&number, ":") : NULL;
        const struct element *type = name ? element_find(name) : NULL;
        double value = strtod(number, &end);
        if (name && !(type && element_is_real(type) && is_judged(declaration, type->kind)))
            return error_set(
                err, "tolerance names '%s', which is no real type of T or of an output", name);
        struct tolerance *tolerance =
            type ? &declaration->tolerances[type->kind] : &declaration->tolerance;
        if (end == number || end[*end == ','] || !(value >= 0 && value < 1) || tolerance->is_given)
            return error_set(err,
                             "tolerance is '%s', but must be a number from 0 to below 1, and one "
                             "for each type that differs, as in `1e-5 half:1e-2`",
                             text);
        *tolerance = (struct tolerance){true, value};
    }
    return 0;
}

static bool has_own_tolerance(const struct declaration *declaration, const struct element *type)
{
    return element_is_real(type) && declaration->tolerances[type->kind].is_given;
}

double declaration_tolerance(const struct declaration *declaration, size_t type,
                             const struct element *output)
{
    const struct element *t = declaration->types[type];
    if (t && has_own_tolerance(declaration, t))
        return declaration->tolerances[t->kind].value;
    if (has_own_tolerance(declaration, output))
        return declaration->tolerances[output->kind].value;
    return declaration->tolerance.is_given ? declaration->tolerance.value : output->tolerance;
}

static struct expression keep(struct arena *arena, const struct setting *setting)
{
    if (!setting || !*setting->value)
        return (struct expression){0};
    return (struct expression){arena_text(arena, setting->value), setting->line};
}

static int line_of(const struct section *section, const char *key)
{
    const struct setting *setting = section_setting(section, key);
    return setting ? setting->line : section->line;
}

static int read_general(struct declaration *declaration, const struct section *section,
                        struct error *err)
{
    struct arena *arena = &declaration->arena;
    struct general general;
    if (section_bind(section, general_fields, &general, NULL, err))
        return -1;
    declaration->function_line = line_of(section, "function");
    if (signature_read(declaration, general.function, err))
        return section_error(section, declaration->function_line, err, "%s", err->text);
    if (!declaration->output_count)
        return section_error(section, declaration->function_line, err,
                             "the function has no output: a buffer without const, or a result");
    if (read_types(declaration, general.types, err))
        return section_error(section, line_of(section, "types"), err, "%s", err->text);
    if (read_tolerances(declaration, general.tolerance, err))
        return section_error(section, line_of(section, "tolerance"), err, "%s", err->text);
    declaration->style = general.style;
    declaration->reads_all = general.reads_all;
    declaration->title = arena_text(arena, general.title);
    declaration->scale = keep(arena, section_setting(section, "scale"));
    declaration->require = keep(arena, section_setting(section, "require"));
    declaration->flops = keep(arena, section_setting(section, "flops"));
    declaration->bytes = keep(arena, section_setting(section, "bytes"));
    return 0;
}

/* Reads [inputs] or [outputs], whose keys are buffers. */
static int read_buffers(struct declaration *declaration, const struct section *section,
                        bool are_inputs, struct error *err)
{
    for (size_t i = 0; section && i < section->count; i++) {
        const struct setting *setting = &section->settings[i];
        struct parameter *found = NULL;
        for (size_t j = 0; j < declaration->parameter_count; j++) {
            struct parameter *parameter = &declaration->parameters[j];
            if (strcasecmp(parameter->name, setting->key) == 0 &&
                (are_inputs ? parameter->input : parameter->output) >= 0)
                found = parameter;
        }
        if (!found)
            return section_error(section, setting->line, err, "%s has no %s called '%s'",
                                 declaration->function, are_inputs ? "input" : "output",
                                 setting->key);
        if (are_inputs && distribution_check(declaration, setting->value, err))
            return section_error(section, setting->line, err, "%s: %s", found->name, err->text);
        if (are_inputs)
            found->distribution = arena_text(&declaration->arena, setting->value);
        else
            found->counted = keep(&declaration->arena, setting);
    }
    return 0;
}

static int check_sections(const struct config *config, struct error *err)
{
    for (size_t i = 0; i < config->count; i++) {
        const struct section *section = &config->sections[i];
        bool is_general = section == config_section(config, "problem");
        bool has_c = is_general || section == config_section(config, "outputs");
        if (!has_c && section != config_section(config, "keys") &&
            section != config_section(config, "inputs"))
            return section_error(section, section->line, err,
                                 "[%s] is not a section; there are: problem keys inputs outputs",
                                 section->name);
        /* Cases write powers so, and C would take one for an exclusive or without a word. */
        for (size_t j = 0; has_c && j < section->count; j++)
            if (strchr(section->settings[j].value, '^') &&
                &section->settings[j] != section_setting(section, "title"))
                return section_error(section, section->settings[j].line, err,
                                     "this is C, where ^ is no power: write n * n, or 1 << 20");
    }
    return 0;
}

int declaration_read(struct declaration *declaration, const struct config *config,
                     struct error *err)
{
    *declaration = (struct declaration){0};
    declaration->path = arena_text(&declaration->arena, config->path);
    return check_sections(config, err) ||
                   read_general(declaration, config_section(config, "problem"), err) ||
                   keys_read(declaration, config_section(config, "keys"), err) ||
                   read_buffers(declaration, config_section(config, "inputs"), true, err) ||
                   read_buffers(declaration, config_section(config, "outputs"), false, err)
               ? -1
               : 0;
}

void declaration_free(struct declaration *declaration)
{
    arena_free(&declaration->arena);
}
