#include "declared/layout.h"

#include <math.h>
#include <string.h>

enum { MAX_BUFFER_GIB = 8 };

/* The oracle must see a scalar as the student's function does. */
static int fit_scalars(struct layout *layout, struct error *err)
{
    const struct declaration *declaration = layout->declaration;
    for (size_t i = 0; i < declaration->key_count; i++) {
        const struct key *key = &declaration->keys[i];
        if (!key->parameter)
            continue;
        const struct element *type = declaration_type_of(declaration, key->parameter, layout->type);
        bool is_real = key->kind == FIELD_KIND_REAL;
        double value = is_real ? layout->keys[i].real : (double)layout->keys[i].whole;
        if (!(value >= type->min && value <= type->max) ||
            (!element_is_real(type) && value != floor(value)))
            return error_set(err, "%s is %.17g, which does not fit %s", key->name, value,
                             type->name);
        if (is_real)
            layout->keys[i].real = element_round(type, value);
    }
    return 0;
}

static int measure(struct laid_buffer *buffer, const double *sizes, struct error *err)
{
    double lanes = (double)buffer->type->lanes;
    for (size_t i = 0; i < buffer->parameter->size_count; i++) {
        if (!(sizes[i] >= 0 && sizes[i] < 0x1p53) || sizes[i] != floor(sizes[i]))
            return error_set(err, "%s's size %s is %g", buffer->parameter->name,
                             buffer->parameter->sizes[i], sizes[i]);
        buffer->sizes[i] = (size_t)sizes[i];
        lanes *= sizes[i];
    }
    if (lanes * (double)buffer->type->bytes > ldexp(MAX_BUFFER_GIB, 30))
        return error_set(err, "%s would be larger than %d GiB", buffer->parameter->name,
                         MAX_BUFFER_GIB);
    buffer->lanes = (size_t)lanes;
    return 0;
}

static int find_file(struct laid_buffer *input, struct declared *declared, struct error *err)
{
    const char *name = input->distribution.path, *path = declared->data_path(name);
    if (!path)
        return error_set(err,
                         "the problem has no file '%s' that this case may use; data lies in its "
                         "folder data/, or for hidden cases in hidden/",
                         name);
    const struct buffer *lanes = data_files_get(&declared->data, path, input->type, err);
    if (!lanes)
        return -1;
    if (lanes->length != input->lanes * input->type->bytes)
        return error_set(err, "'%s' holds %.17g numbers of type %s, and this case takes %zu", path,
                         (double)lanes->length / (double)input->type->bytes, input->type->name,
                         input->lanes);
    input->file = buffer_text(lanes);
    return 0;
}

static int lay_input(struct layout *layout, const struct declared_shape *shape,
                     struct laid_buffer *input, struct error *err)
{
    const char *text = shape->distributions[input->parameter->input];
    if (distribution_read(&input->distribution, layout->declaration, layout->keys, input->type,
                          text && *text ? text : input->parameter->distribution, err) ||
        (input->distribution.kind == DISTRIBUTION_FILE && find_file(input, shape->declared, err)))
        return error_set(err, "%s: %s", input->parameter->name, err->text);
    return 0;
}

static void lay_output(struct layout *layout, struct laid_buffer *output)
{
    output->answer_type = element_is_real(output->type) ? element_find("double") : output->type;
    output->answer_offset = layout->answer_bytes;
    size_t bytes = layout->has_answer ? output->lanes * output->answer_type->bytes : 0;
    layout->answer_bytes += (bytes + ANSWER_ALIGNMENT - 1) / ANSWER_ALIGNMENT * ANSWER_ALIGNMENT;
}

static int lay_buffers(struct layout *layout, const struct declared_shape *shape,
                       const struct declared_figures *figures, struct error *err)
{
    const struct declaration *declaration = layout->declaration;
    for (size_t i = 0; i < declaration->parameter_count; i++) {
        const struct parameter *parameter = &declaration->parameters[i];
        struct laid_buffer buffer = {
            parameter, .type = declaration_type_of(declaration, parameter, layout->type)};
        if (measure(&buffer, figures->sizes[i], err))
            return -1;
        if (parameter->input >= 0) {
            layout->inputs[parameter->input] = buffer;
            if (lay_input(layout, shape, &layout->inputs[parameter->input], err))
                return -1;
        }
        if (parameter->output >= 0) {
            layout->outputs[parameter->output] = buffer;
            lay_output(layout, &layout->outputs[parameter->output]);
        }
        layout->bytes += (double)(buffer.lanes * buffer.type->bytes) *
                         ((parameter->input >= 0) + (parameter->output >= 0));
    }
    return 0;
}

int layout_make(struct layout *layout, const struct declared_shape *shape, struct error *err)
{
    const struct declared *declared = shape->declared;
    const struct declaration *declaration = &declared->declaration;
    const struct oracle *oracle = &declared->oracles[shape->type];
    *layout = (struct layout){declaration, oracle, (size_t)shape->type,
                              .has_answer = oracle->solve && shape->oracle,
                              .answer_bytes = ANSWER_ALIGNMENT};
    memcpy(layout->keys, shape->keys, sizeof layout->keys);
    struct declared_figures figures = {.scale = 1};
    if (!declared->figures(layout->keys, &figures))
        return error_set(err, "the problem requires %s", declaration->require.text);
    if (!(figures.scale >= 0 && isfinite(figures.scale)))
        return error_set(err, "the scale %s is %g", declaration->scale.text, figures.scale);
    if (fit_scalars(layout, err) || lay_buffers(layout, shape, &figures, err))
        return -1;
    layout->scale = figures.scale;
    layout->flops = figures.flops;
    if (declaration->bytes.text)
        layout->bytes = figures.bytes;
    return 0;
}

struct declared_call layout_call(const struct layout *layout)
{
    struct declared_call call = {0};
    memcpy(call.keys, layout->keys, sizeof call.keys);
    return call;
}
