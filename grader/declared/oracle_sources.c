#include "declared/oracle_sources.h"

#include <ctype.h>

#include "base/files.h"

/* What a macro's body sees of the buffers. */
static const struct scope {
    const char *name;
    const char *input, *output; /* their qualifiers; NULL leaves the outputs out */
    bool has_wide_outputs;
    const char *more_parameters, *more_arguments;
} SCOPES[] = {
    {"ORACLE", "const ", "", true, "", ""},
    {"PREPARE", "", NULL, false, ", uint64_t seed DECLARED_UNUSED", ", call->seed"},
    {"CHECK", "const ", "const ", false,
     ", uint64_t seed DECLARED_UNUSED, double tolerance DECLARED_UNUSED, char *why DECLARED_UNUSED",
     ", call->seed, call->tolerance, call->why"},
    {"BASELINE", "const ", "", false, "", ""},
};

static const char *member_of(const struct key *key)
{
    return key->kind == FIELD_KIND_WORD ? "word" : key->kind == FIELD_KIND_REAL ? "real" : "whole";
}

static const char *c_type_of(const struct key *key)
{
    return key->kind == FIELD_KIND_WORD   ? "int"
           : key->kind == FIELD_KIND_REAL ? "double"
                                          : "int64_t";
}

static void list_buffer(const struct scope *scope, const struct parameter *buffer,
                        struct list *parameters, struct list *arguments)
{
    const char *type = buffer->type ? buffer->type->oracle : "T";
    const char *wide = !buffer->type                   ? "DECLARED_WIDE_T"
                       : element_is_real(buffer->type) ? "double"
                                                       : type;
    bool has_output = buffer->output >= 0 && scope->output;
    if (buffer->input >= 0) {
        list_addf(parameters, "%s%s *restrict %s%s", scope->input, type, buffer->name,
                  has_output ? "_before" : "");
        list_addf(arguments, "call->inputs[%d]", buffer->input);
    }
    if (has_output) {
        list_addf(parameters, "%s%s *restrict %s", scope->output,
                  scope->has_wide_outputs ? wide : type, buffer->name);
        list_addf(arguments, "call->outputs[%d]", buffer->output);
    }
}

static void add_scope(struct buffer *text, const struct declaration *declaration,
                      const struct scope *scope)
{
    SCOPED_LIST struct list parameters = {0}, arguments = {0};
    /* So that the lists are never empty. */
    list_add(&parameters, "const struct declared_call *declared_call");
    list_add(&arguments, "call");
    for (size_t i = 0; i < declaration->parameter_count; i++)
        if (declaration->parameters[i].role != ROLE_SCALAR)
            list_buffer(scope, &declaration->parameters[i], &parameters, &arguments);
    for (size_t i = 0; i < declaration->key_count; i++) {
        const struct key *key = &declaration->keys[i];
        bool is_t = key->parameter && !key->parameter->type;
        list_addf(&parameters, "%s %s", is_t ? "T" : c_type_of(key), key->name);
        list_addf(&arguments, "%scall->keys[%zu].%s", is_t ? "(T)" : "", i, member_of(key));
    }
    SCOPED_FREE char *declared = list_join(&parameters, " DECLARED_UNUSED, \\\n    ");
    SCOPED_FREE char *passed = list_join(&arguments, ", ");
    buffer_printf(text, "#define %s_PARAMETERS %s DECLARED_UNUSED%s\n#define %s_ARGUMENTS %s%s\n\n",
                  scope->name, declared, scope->more_parameters, scope->name, passed,
                  scope->more_arguments);
}

static void add_words(struct buffer *text, const struct declaration *declaration)
{
    for (size_t i = 0; i < declaration->key_count; i++) {
        const char *words = declaration->keys[i].words;
        if (!words)
            continue;
        buffer_add_text(text, "enum { ");
        for (; *words; words++)
            buffer_printf(text, *words == ' ' ? ",%c" : "%c", toupper((unsigned char)*words));
        buffer_add_text(text, " };\n");
    }
}

static void write_header(struct buffer *text, const struct declaration *declaration)
{
    buffer_add_text(text, "/* Made from problem.ini. */\n#pragma once\n#include <stdint.h>\n\n"
                          "#ifndef DECLARED_TYPE\n#define DECLARED_TYPE 0\n#endif\n"
                          "#define DECLARED_UNUSED __attribute__((unused))\n\n");
    for (size_t i = 0; declaration->types[0] && i < declaration->type_count; i++) {
        const struct element *type = declaration->types[i];
        buffer_printf(
            text, "#if DECLARED_TYPE == %zu\ntypedef %s T;\n#define DECLARED_WIDE_T %s\n#endif\n",
            i, type->oracle, element_is_real(type) ? "double" : "T");
    }
    add_words(text, declaration);
    for (size_t i = 0; i < COUNT(SCOPES); i++)
        add_scope(text, declaration, &SCOPES[i]);
    buffer_add_text(text, "#include \"kit/declared.h\"\n");
}

/* The compiler then names a mistake in the expression by its line of problem.ini. */
static void add_statement(struct buffer *text, const char *start, const char *expression, int line,
                          const char *end)
{
    if (expression)
        buffer_printf(text, "#line %d \"problem.ini\"\n    %s(%s)%s\n", line, start, expression,
                      end);
}

static void add_keys(struct buffer *text, const struct declaration *declaration, bool computed)
{
    for (size_t i = 0; i < declaration->key_count; i++) {
        const struct key *key = &declaration->keys[i];
        SCOPED_FREE char *start = xasprintf("const %s %s = declared_keys[%zu].%s", c_type_of(key),
                                            key->name, i, member_of(key));
        if (!computed && !key->computed)
            buffer_printf(text, "    %s;\n", start);
        SCOPED_FREE char *assigning = xasprintf("%s = ", start);
        if (computed)
            add_statement(text, assigning, key->computed, declaration->function_line, ";");
    }
}

static void write_figures(struct buffer *text, const struct declaration *declaration)
{
    buffer_add_text(text, "#include \"declared.h\"\n\n"
                          "bool declared_figures(union declared_value *declared_keys,\n"
                          "                      struct declared_figures *declared_out)\n{\n");
    add_keys(text, declaration, false);
    add_keys(text, declaration, true);
    add_statement(text, "if (!", declaration->require.text, declaration->require.line,
                  ") return false;");
    for (size_t i = 0; i < declaration->parameter_count; i++)
        for (size_t j = 0; j < declaration->parameters[i].size_count; j++) {
            SCOPED_FREE char *start = xasprintf("declared_out->sizes[%zu][%zu] = ", i, j);
            add_statement(text, start, declaration->parameters[i].sizes[j],
                          declaration->function_line, ";");
        }
    add_statement(text, "declared_out->scale = ", declaration->scale.text, declaration->scale.line,
                  ";");
    add_statement(text, "declared_out->flops = ", declaration->flops.text, declaration->flops.line,
                  ";");
    add_statement(text, "declared_out->bytes = ", declaration->bytes.text, declaration->bytes.line,
                  ";");
    buffer_add_text(text, "    return true;\n}\n");
}

static void write_type(struct buffer *text, const struct declaration *declaration, size_t type)
{
    buffer_printf(text,
                  "#define DECLARED_TYPE %zu\n#include \"declared.h\"\n#include \"oracle.c\"\n\n"
                  "static int64_t declared_counted(ORACLE_PARAMETERS, int declared_output)\n{\n",
                  type);
    for (size_t i = 0; i < declaration->parameter_count; i++) {
        const struct parameter *output = &declaration->parameters[i];
        SCOPED_FREE char *start = xasprintf("if (declared_output == %d) return ", output->output);
        add_statement(text, start, output->counted.text, output->counted.line, ";");
    }
    buffer_printf(text,
                  "    return INT64_MAX;\n}\n\n"
                  "int64_t declared_counted_%zu(const struct declared_call *call, int output)\n{\n"
                  "    return declared_counted(ORACLE_ARGUMENTS, output);\n}\n",
                  type);
}

static int put(const char *folder, const char *name, struct buffer *text, struct error *err)
{
    SCOPED_FREE char *path = path_join(folder, name);
    int status = file_write(path, text->data, text->length, err);
    buffer_free(text);
    return status;
}

int oracle_sources_write(const struct declaration *declaration, const char *folder,
                         struct list *files, struct error *err)
{
    struct buffer text = {0};
    write_header(&text, declaration);
    if (put(folder, "declared.h", &text, err))
        return -1;
    for (size_t i = 0; i < declaration->type_count; i++) {
        list_addf(files, "type-%zu.c", i);
        write_type(&text, declaration, i);
        if (put(folder, files->items[files->count - 1], &text, err))
            return -1;
    }
    list_add(files, "figures.c");
    write_figures(&text, declaration);
    return put(folder, "figures.c", &text, err);
}
