#include "declared/student_sources.h"

#include <string.h>

#include "base/text.h"

enum { LINE_WIDTH = 100 };

static const char *spell(const struct parameter *parameter, const char *t)
{
    return parameter->type ? parameter->type->cuda : t;
}

static const struct parameter *returned_by(const struct declaration *declaration)
{
    const struct parameter *last = &declaration->parameters[declaration->parameter_count - 1];
    return last->role == ROLE_RETURNED ? last : NULL;
}

static char *declare(const struct parameter *parameter, bool on_device, const char *t,
                     const char *name)
{
    const char *type = spell(parameter, t);
    const char *qualifier = parameter->role == ROLE_INPUT ? "const " : "";
    if (parameter->role == ROLE_SCALAR)
        return xasprintf("%s%s%s", type, *name ? " " : "", name);
    return xasprintf(on_device ? "%s%s *%s" : "%sstd::vector<%s> &%s", qualifier, type, name);
}

/* The function's head, with T. Given a type for T, it is the explicit instantiation. */
static void add_head(struct buffer *text, const struct declaration *declaration, bool on_device,
                     const struct element *instance)
{
    const char *t = instance ? instance->cuda : "T";
    const struct parameter *returned = returned_by(declaration);
    if (declaration->types[0] && !instance)
        buffer_add_text(text, "template <typename T>\n");
    size_t line = text->length;
    buffer_printf(text, "%s%s %s", instance ? "template " : "",
                  returned ? spell(returned, t) : "void", declaration->function);
    if (instance)
        buffer_printf(text, "<%s>", t);
    buffer_add_text(text, "(");
    int indent = (int)(text->length - line);
    for (size_t i = 0; i < declaration->parameter_count - !!returned; i++) {
        const struct parameter *parameter = &declaration->parameters[i];
        SCOPED_FREE char *declared =
            declare(parameter, on_device, t, instance ? "" : parameter->name);
        if (i && text->length - line + strlen(declared) + strlen(", );") > LINE_WIDTH) {
            buffer_add_text(text, ",\n");
            line = text->length;
            buffer_printf(text, "%*s%s", indent, "", declared);
        } else {
            buffer_printf(text, "%s%s", i ? ", " : "", declared);
        }
    }
    buffer_add_text(text, ")");
}

static void include(struct list *lines, const char *line)
{
    if (!list_has(lines, line))
        list_add(lines, line);
}

void student_sources_includes(const struct declaration *declaration, struct list *lines)
{
    include(lines, "#include <cstdint>");
    for (size_t i = 0; i < declaration->parameter_count; i++)
        for (size_t j = 0; j < declaration->type_count; j++) {
            enum element_kind kind =
                declaration_type_of(declaration, &declaration->parameters[i], j)->kind;
            if (kind == ELEMENT_HALF)
                include(lines, "#include <cuda_fp16.h>");
            if (kind == ELEMENT_BFLOAT16)
                include(lines, "#include <cuda_bf16.h>");
        }
}

static void describe_buffer(struct buffer *text, const struct parameter *buffer)
{
    static const char *const ROLES[] = {[ROLE_INPUT] = "an input",
                                        [ROLE_OUTPUT] = "an output",
                                        [ROLE_IN_PLACE] = "an input that becomes the output"};
    buffer_printf(text, "//     %s", buffer->name);
    for (size_t i = 0; i < buffer->size_count; i++)
        buffer_printf(text, "[%s]", buffer->sizes[i]);
    buffer_printf(text, ": %s\n", ROLES[buffer->role]);
}

void student_sources_starter(const struct declaration *declaration, bool on_device,
                             struct buffer *text)
{
    if (*declaration->title)
        buffer_printf(text, "// %s\n//\n", declaration->title);
    buffer_printf(text, "// These %s, with the last index running fastest:\n",
                  on_device ? "lie in device memory" : "vectors arrive at full size");
    for (size_t i = 0; i < declaration->parameter_count; i++)
        if (declaration->parameters[i].size_count &&
            declaration->parameters[i].role != ROLE_RETURNED)
            describe_buffer(text, &declaration->parameters[i]);
    add_head(text, declaration, on_device, NULL);
    buffer_printf(text, "\n{\n    // TODO: %s\n%s}\n",
                  on_device ? "launch your kernels."
                            : "copy to the device, launch your kernels, and copy back.",
                  returned_by(declaration) ? "    return {};\n" : "");
    for (size_t i = 0; declaration->types[0] && i < declaration->type_count; i++) {
        buffer_add_text(text, i ? "" : "\n// Keep these lines: the grader calls each of them.\n");
        add_head(text, declaration, on_device, declaration->types[i]);
        buffer_add_text(text, ";\n");
    }
}

/* Binds the parameter to a variable p<number>, and returns the argument for the call. */
static char *add_binding(struct buffer *text, const struct declaration *declaration, size_t number,
                         bool on_device)
{
    const struct parameter *parameter = &declaration->parameters[number];
    const char *type = spell(parameter, "T");
    bool is_input = parameter->role == ROLE_INPUT;
    on_device &= parameter->role != ROLE_RETURNED;
    if (parameter->role == ROLE_SCALAR) {
        bool is_real = declaration->keys[parameter->key].kind == FIELD_KIND_REAL;
        buffer_printf(text, "    auto p%zu = static_cast<%s>(%s(call.arg(%d)));\n", number, type,
                      is_real ? "real_of" : "", parameter->key);
        return xasprintf("p%zu", number);
    }
    buffer_printf(text, "    auto *p%zu = %s%s<%s>(%d);\n", number,
                  on_device ? "call.device_" : "&call.", is_input ? "input" : "output", type,
                  is_input ? parameter->input : parameter->output);
    return xasprintf("%sp%zu", on_device ? "" : "*", number);
}

static void add_bind(struct buffer *text, const struct declaration *declaration, bool on_device)
{
    const struct parameter *returned = returned_by(declaration);
    SCOPED_LIST struct list arguments = {0};
    buffer_add_text(text, "template <typename T>\n"
                          "static std::function<void()> bind_as(cugrade::Call &call)\n{\n");
    for (size_t i = 0; i < declaration->parameter_count; i++) {
        SCOPED_FREE char *argument = add_binding(text, declaration, i, on_device);
        if (&declaration->parameters[i] != returned)
            list_add(&arguments, argument);
    }
    SCOPED_FREE char *joined = list_join(&arguments, ", ");
    buffer_add_text(text, "    return [=] {\n        ");
    if (returned)
        buffer_printf(text, "p%zu->front() = ", declaration->parameter_count - 1);
    buffer_printf(text, "::%s%s(%s);\n", declaration->function, declaration->types[0] ? "<T>" : "",
                  joined);
    buffer_add_text(text, "    };\n}\n\n");
}

void student_sources_adapter(const struct declaration *declaration, bool on_device,
                             struct buffer *text)
{
    SCOPED_LIST struct list lines = {0};
    list_add(&lines, "// Made from problem.ini.", "#include <cstring>",
             "#include <vector_types.h>");
    student_sources_includes(declaration, &lines);
    SCOPED_FREE char *includes = list_join(&lines, "\n");
    buffer_printf(text, "%s\n\n#include \"harness/adapter.h\"\n\n", includes);
    add_head(text, declaration, on_device, NULL);
    buffer_add_text(text, ";\n\nstatic inline double real_of(int64_t bits)\n{\n    double real;\n"
                          "    memcpy(&real, &bits, sizeof real);\n    return real;\n}\n\n");
    add_bind(text, declaration, on_device);
    buffer_add_text(text, "std::function<void()> cugrade::bind(Call &call)\n{\n");
    for (size_t i = 1; i < declaration->type_count; i++)
        buffer_printf(text, "    if (call.arg(%d) == %zu)\n        return bind_as<%s>(call);\n",
                      DECLARED_TYPE_ARG, i, declaration->types[i]->cuda);
    buffer_printf(text, "    return bind_as<%s>(call);\n}\n",
                  declaration->types[0] ? declaration->types[0]->cuda : "void");
}
