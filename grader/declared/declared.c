#include "declared/declared.h"

#include <dlfcn.h>
#include <float.h>

#include "declared/calls.h"
#include "declared/keys.h"
#include "declared/layout.h"

static void *find(void *library, const char *name, size_t type)
{
    SCOPED_FREE char *symbol = xasprintf("declared_%s_%zu", name, type);
    return dlsym(library, symbol);
}

static bool has_narrow_buffer(const struct declaration *declaration, size_t type)
{
    bool found = false;
    for (size_t i = 0; i < declaration->parameter_count; i++)
        found |=
            element_is_narrow(declaration_type_of(declaration, &declaration->parameters[i], type));
    return found;
}

static int link_oracle(struct declared *declared, void *library, size_t type, struct error *err)
{
    struct oracle *oracle = &declared->oracles[type];
    *oracle = (struct oracle){find(library, "oracle", type),   find(library, "prepare_for", type),
                              find(library, "prepare", type),  find(library, "check", type),
                              find(library, "baseline", type), find(library, "counted", type)};
    /* A CPU has no arithmetic in 16 bits to compare with. */
    if (has_narrow_buffer(&declared->declaration, type))
        oracle->baseline = NULL;
    if (oracle->baseline)
        declared->problem.baseline = calls_baseline;
    return oracle->solve || oracle->check
               ? 0
               : error_set(err, "oracle.c needs an ORACLE, an ORACLE_FOR or a CHECK");
}

static struct field field_of(const struct declaration *declaration, size_t number)
{
    const struct key *key = &declaration->keys[number];
    double most = key->kind == FIELD_KIND_INT ? 0x1p62 : DBL_MAX;
    size_t offset = offsetof(struct declared_shape, keys) + number * sizeof(union declared_value);
    return (struct field){key->name, key->kind, offset, key->fallback, -most, most, key->words};
}

static void list_fields(struct declared *declared)
{
    struct declaration *declaration = &declared->declaration;
    struct field *field = declared->fields;
    if (declaration->types[0]) {
        SCOPED_LIST struct list names = {0};
        for (size_t i = 0; i < declaration->type_count; i++)
            list_add(&names, declaration->types[i]->name);
        const char *words = arena_take(&declaration->arena, list_join(&names, " "));
        *field++ = (struct field)FIELD_WORD(struct declared_shape, type, NULL, words);
    }
    for (size_t i = 0; i < declaration->key_count; i++)
        if (!declaration->keys[i].computed)
            *field++ = field_of(declaration, i);
    for (size_t i = 0; i < declaration->parameter_count; i++) {
        const struct parameter *input = &declaration->parameters[i];
        if (input->input >= 0 && !keys_is_common(input->name))
            *field++ = (struct field){input->name, FIELD_KIND_TEXT,
                                      offsetof(struct declared_shape, distributions) +
                                          (size_t)input->input * sizeof(char *),
                                      .fallback = ""};
    }
    if (declared->oracles[0].solve && declared->oracles[0].check)
        *field = (struct field)FIELD_BOOL(struct declared_shape, oracle, "yes");
}

int declared_link(struct declared *declared, void *library, struct error *err)
{
    declared->problem = (struct problem){
        .fields = declared->fields,
        .shape_bytes = sizeof(struct declared_shape),
        .plan = calls_plan,
        .generate = calls_generate,
        .solve = calls_solve,
        .check = calls_check,
    };
    declared->figures = dlsym(library, "declared_figures");
    declared->data_path = dlsym(library, "data_path");
    for (size_t i = 0; i < declared->declaration.type_count; i++)
        if (link_oracle(declared, library, i, err))
            return -1;
    list_fields(declared);
    return 0;
}

void declared_free(struct declared *declared)
{
    data_files_free(&declared->data);
    declaration_free(&declared->declaration);
}

void declared_start_shape(struct declared *declared, void *shape)
{
    *(struct declared_shape *)shape = (struct declared_shape){declared, .oracle = true};
}

bool declared_is_fresh(const void *shape)
{
    struct layout layout;
    struct error unused;
    if (layout_make(&layout, shape, &unused))
        return false;
    bool is_fresh = layout.oracle->prepare || layout.oracle->prepare_for;
    for (int i = 0; i < layout.declaration->input_count; i++)
        is_fresh |= distribution_is_random(&layout.inputs[i].distribution);
    return is_fresh;
}
