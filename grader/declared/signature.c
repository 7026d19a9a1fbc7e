#include "declared/signature.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

size_t signature_name_length(const char *text)
{
    size_t length = 0;
    while (!isdigit((unsigned char)*text) &&
           (isalnum((unsigned char)text[length]) || text[length] == '_'))
        length++;
    return length;
}

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t");
}

/* Adds the names that the text starts with, and returns what follows them. */
static const char *read_names(const char *text, struct list *names)
{
    size_t length;
    for (text = skip_spaces(text); (length = signature_name_length(text));
         text = skip_spaces(text + length))
        list_addf(names, "%.*s", (int)length, text);
    return text;
}

/* Copies the text up to the first of the `ends` that no bracket holds, and moves *text there. */
static const char *read_expression(struct arena *arena, const char **text, const char *ends)
{
    const char *start = skip_spaces(*text), *end = start;
    for (int depth = 0; *end && (depth || !strchr(ends, *end)); end++)
        depth += (*end == '(' || *end == '[') - (*end == ')' || *end == ']');
    *text = end;
    return arena_printf(arena, "%.*s", (int)(end - start), start);
}

/* The type is spelt by the names from `first` up to the last, which is the thing's own. */
static int read_type(const struct list *names, size_t first, const struct element **type,
                     struct error *err)
{
    SCOPED_FREE char *spelling =
        list_join(&(struct list){names->items + first, names->count - 1 - first}, " ");
    *type = element_find(spelling);
    if (*type || text_equal(spelling, "T"))
        return 0;
    SCOPED_FREE char *known = element_names();
    return error_set(err, "'%s' is not a type; there are T, %s", spelling, known);
}

static int add_parameter(struct declaration *declaration, struct parameter parameter,
                         const char *computed, struct error *err)
{
    parameter.key = parameter.input = parameter.output = -1;
    if (parameter.role == ROLE_SCALAR)
        parameter.key = (int)declaration->key_count;
    if (parameter.role == ROLE_INPUT || parameter.role == ROLE_IN_PLACE)
        parameter.input = declaration->input_count++;
    if (parameter.role != ROLE_SCALAR && parameter.role != ROLE_INPUT)
        parameter.output = declaration->output_count++;
    if (parameter.key >= DECLARED_MAX_SCALARS || parameter.input >= PROBLEM_MAX_BUFFERS ||
        parameter.output >= PROBLEM_MAX_BUFFERS)
        return error_set(err, "a function may have %d inputs, %d outputs and %d scalars at most",
                         PROBLEM_MAX_BUFFERS, PROBLEM_MAX_BUFFERS, DECLARED_MAX_SCALARS);
    struct parameter *added = &declaration->parameters[declaration->parameter_count++];
    *added = parameter;
    if (parameter.role == ROLE_SCALAR)
        declaration->keys[declaration->key_count++] =
            (struct key){.name = parameter.name, .computed = computed, .parameter = added};
    return 0;
}

static int read_sizes(struct arena *arena, const char **text, struct parameter *parameter,
                      struct error *err)
{
    for (; **text == '['; *text = skip_spaces(*text + 1)) {
        ++*text;
        const char *size = read_expression(arena, text, "]");
        if (!*size || !**text || parameter->size_count == DECLARED_MAX_SIZES)
            return error_set(err, "%s needs from 1 to %d sizes, such as %s[m][n]", parameter->name,
                             DECLARED_MAX_SIZES, parameter->name);
        parameter->sizes[parameter->size_count++] = size;
    }
    return 0;
}

static int read_parameter(struct declaration *declaration, const char **text, struct error *err)
{
    struct arena *arena = &declaration->arena;
    SCOPED_LIST struct list names = {0};
    const char *start = skip_spaces(*text);
    *text = read_names(start, &names);
    if (**text && strchr("*&:<", **text))
        return error_set(err, "write a buffer with its size, such as `const float x[n]`; the call "
                              "style makes it a pointer or a vector");
    bool is_const = names.count && text_equal(names.items[0], "const");
    bool is_in_place = names.count && text_equal(names.items[0], "inout");
    size_t first = is_const || is_in_place;
    if (names.count < first + 2)
        return error_set(err, "expected a type and a name at '%.24s'", start);
    struct parameter parameter = {.name = arena_text(arena, names.items[names.count - 1]),
                                  .distribution = ""};
    if (read_type(&names, first, &parameter.type, err) || read_sizes(arena, text, &parameter, err))
        return -1;
    if (parameter.size_count) {
        parameter.role = is_const ? ROLE_INPUT : is_in_place ? ROLE_IN_PLACE : ROLE_OUTPUT;
        return add_parameter(declaration, parameter, NULL, err);
    }
    if (is_in_place || (parameter.type && parameter.type->lanes > 1))
        return error_set(err, "%s needs a size, such as %s[1]", parameter.name, parameter.name);
    const char *computed = NULL;
    if (**text == '=') {
        ++*text;
        computed = read_expression(arena, text, ",)");
    }
    return add_parameter(declaration, parameter, computed, err);
}

int signature_read(struct declaration *declaration, const char *text, struct error *err)
{
    SCOPED_LIST struct list names = {0};
    text = read_names(text, &names);
    if (names.count < 2 || *text != '(')
        return error_set(err, "expected a function such as `void copy(const T x[n], T y[n])`, "
                              "with no `template` before it");
    declaration->function = arena_text(&declaration->arena, names.items[names.count - 1]);
    do {
        text++;
        if (read_parameter(declaration, &text, err))
            return -1;
    } while (*text == ',');
    if (*text != ')' || text[1 + strspn(text + 1, " ;")])
        return error_set(err, "expected a comma, or the last ')', at '%.24s'", text);
    if (names.count == 2 && text_equal(names.items[0], "void"))
        return 0;
    struct parameter returned = {
        .name = "result", .role = ROLE_RETURNED, .sizes = {"1"}, .size_count = 1};
    return read_type(&names, 0, &returned.type, err) ||
                   add_parameter(declaration, returned, NULL, err)
               ? -1
               : 0;
}
