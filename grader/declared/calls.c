#include "declared/calls.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "declared/mismatch.h"
#include "kit/parallel.h"
#include "kit/random.h"

/* Items may differ in cost, so each core gets many pieces. */
enum { PIECES = 256 };

static void lay_out_planned(struct layout *layout, const void *shape)
{
    struct error never;
    if (layout_make(layout, shape, &never))
        abort();
}

const char *calls_plan(const void *shape, struct plan *plan)
{
    struct error *complaint = &((const struct declared_shape *)shape)->declared->complaint;
    struct layout layout;
    if (layout_make(&layout, shape, complaint))
        return complaint->text;
    const struct declaration *declaration = layout.declaration;
    for (size_t i = 0; i < declaration->key_count; i++)
        if (declaration->keys[i].parameter)
            memcpy(&plan->args[i], &layout.keys[i], sizeof plan->args[i]);
    plan->args[DECLARED_TYPE_ARG] = (int64_t)layout.type;
    for (int i = 0; i < declaration->input_count; i++)
        plan->input_bytes[i] = layout.inputs[i].lanes * layout.inputs[i].type->bytes;
    for (int i = 0; i < declaration->output_count; i++) {
        plan->output_bytes[i] = layout.outputs[i].lanes * layout.outputs[i].type->bytes;
        plan->starts_as[i] = layout.outputs[i].parameter->input + 1;
    }
    plan->answer_bytes = layout.answer_bytes;
    plan->reads_all = layout.declaration->reads_all;
    plan->flops = layout.flops;
    plan->moved_bytes = layout.bytes;
    for (int i = 0; i < declaration->input_count && !plan->number_bytes; i++)
        if (element_is_real(layout.inputs[i].type))
            plan->number_bytes = layout.inputs[i].type->bytes;
    struct declared_call call = layout_call(&layout);
    if (layout.oracle->baseline)
        plan->items = (size_t)layout.oracle->baseline->items(&call);
    return NULL;
}

/* A call with the floats that stand for its 16-bit reals. */
struct wide_call {
    struct declared_call call;
    void *floats[2 * PROBLEM_MAX_BUFFERS];
    size_t float_count;
    const struct declared_hook *hook;
};

#define SCOPED_WIDE_CALL SCOPED(wide_call_free)

static void wide_call_free(struct wide_call *wide)
{
    while (wide->float_count)
        free(wide->floats[--wide->float_count]);
}

static void *widen(struct wide_call *wide, const struct laid_buffer *buffer, const void *lanes)
{
    if (!element_is_narrow(buffer->type))
        return (void *)lanes;
    void *floats = wide->floats[wide->float_count++] = xcalloc(buffer->lanes, sizeof(float));
    element_convert(buffer->type, lanes, element_find("float"), floats, buffer->lanes);
    return floats;
}

static void widen_inputs(struct wide_call *wide, const struct layout *layout, void *const inputs[])
{
    wide->call = layout_call(layout);
    for (int i = 0; i < layout->declaration->input_count; i++)
        wide->call.inputs[i] = widen(wide, &layout->inputs[i], inputs[i]);
}

static void run_piece(void *context, size_t begin, size_t end)
{
    const struct wide_call *wide = context;
    wide->hook->run(&wide->call, (int64_t)begin, (int64_t)end);
}

static void run(struct wide_call *wide, const struct declared_hook *hook)
{
    if (!hook)
        return;
    wide->hook = hook;
    int64_t items = hook->items ? hook->items(&wide->call) : 1;
    if (items > 0)
        parallel_for((size_t)items, (size_t)items / PIECES + 1, run_piece, wide);
}

void calls_generate(const void *shape, uint64_t seed, struct instance *made)
{
    struct layout layout;
    lay_out_planned(&layout, shape);
    memcpy(made->answer, &seed, sizeof seed);
    int count = layout.declaration->input_count;
    for (int i = 0; i < count; i++) {
        const struct laid_buffer *input = &layout.inputs[i];
        if (input->file)
            memcpy(made->inputs[i], input->file, input->lanes * input->type->bytes);
        else
            distribution_fill(&input->distribution, random_bits(seed, i), made->inputs[i],
                              input->lanes);
    }
    if (!layout.oracle->prepare_for && !layout.oracle->prepare)
        return;
    SCOPED_WIDE_CALL struct wide_call wide = {0};
    widen_inputs(&wide, &layout, made->inputs);
    wide.call.seed = random_bits(seed, PROBLEM_MAX_BUFFERS);
    run(&wide, layout.oracle->prepare_for);
    run(&wide, layout.oracle->prepare);
    for (int i = 0; i < count; i++)
        if (wide.call.inputs[i] != made->inputs[i])
            element_convert(element_find("float"), wide.call.inputs[i], layout.inputs[i].type,
                            made->inputs[i], layout.inputs[i].lanes);
}

static void clear_piece(void *answer, size_t begin, size_t end)
{
    memset((char *)answer + begin, 0, end - begin);
}

static void point_at_answer(struct declared_call *call, const struct layout *layout, void *answer)
{
    for (int i = 0; i < layout->declaration->output_count; i++)
        call->outputs[i] = (char *)answer + layout->outputs[i].answer_offset;
}

/* Makes `answer` the call's outputs, as the oracle finds them. */
static void start_answer(struct declared_call *call, const struct layout *layout,
                         void *const inputs[], void *answer)
{
    point_at_answer(call, layout, answer);
    parallel_for(layout->answer_bytes - ANSWER_ALIGNMENT, PARALLEL_STREAM_GRAIN * sizeof(double),
                 clear_piece, call->outputs[0]);
    for (int i = 0; i < layout->declaration->output_count; i++) {
        const struct laid_buffer *output = &layout->outputs[i];
        if (output->parameter->role == ROLE_IN_PLACE)
            element_convert(output->type, inputs[output->parameter->input], output->answer_type,
                            call->outputs[i], output->lanes);
    }
}

void calls_solve(const void *shape, struct instance *made)
{
    struct layout layout;
    lay_out_planned(&layout, shape);
    if (!layout.has_answer)
        return;
    SCOPED_WIDE_CALL struct wide_call wide = {0};
    widen_inputs(&wide, &layout, made->inputs);
    start_answer(&wide.call, &layout, made->inputs, made->answer);
    run(&wide, layout.oracle->solve);
}

/* A race shows only now and then, so none is waited for. The items are dealt at random to two
 * answers. If they are independent, whatever either half changes is as in the whole answer. */
bool calls_items_are_independent(const void *shape, const struct instance *solved)
{
    enum { UNTOUCHED = 2, ANSWERS };
    struct layout layout;
    lay_out_planned(&layout, shape);
    const struct declared_hook *solve = layout.oracle->solve;
    if (!layout.has_answer || !solve->items)
        return true;
    SCOPED_WIDE_CALL struct wide_call wide = {0};
    widen_inputs(&wide, &layout, solved->inputs);
    size_t bytes = layout.answer_bytes;
    SCOPED_FREE char *answers = xcalloc(ANSWERS, bytes);
    for (int half = 0; half < ANSWERS; half++) {
        start_answer(&wide.call, &layout, solved->inputs, answers + half * bytes);
        for (int64_t item = 0, items = solve->items(&wide.call); item < items; item++)
            if ((int)(random_bits(0, item) & 1) == half)
                solve->run(&wide.call, item, item + 1);
    }
    for (size_t i = ANSWER_ALIGNMENT; i < bytes; i++) {
        char whole = ((const char *)solved->answer)[i], untouched = answers[UNTOUCHED * bytes + i];
        char first = answers[i], second = answers[bytes + i];
        if ((first != untouched && first != whole) || (second != untouched && second != whole) ||
            (first != whole && second != whole))
            return false;
    }
    return true;
}

static double tolerance_of(const struct layout *layout, int output)
{
    return declaration_tolerance(layout->declaration, layout->type, layout->outputs[output].type);
}

static bool agrees_with_answer(const struct layout *layout, const struct declared_call *inputs,
                               void *answer, const void *const outputs[], char *why)
{
    struct declared_call call = *inputs;
    point_at_answer(&call, layout, answer);
    for (int i = 0; i < layout->declaration->output_count; i++) {
        const struct laid_buffer *output = &layout->outputs[i];
        size_t elements = output->lanes / output->type->lanes;
        int64_t counted = layout->oracle->counted(&call, i);
        struct mismatch_search search = {output,
                                         call.outputs[i],
                                         outputs[i],
                                         MIN(elements, (size_t)MAX(counted, 0)) *
                                             output->type->lanes,
                                         tolerance_of(layout, i),
                                         layout->scale};
        if (mismatch_found(&search, why))
            return false;
    }
    return true;
}

static bool reads_inputs_to_check(const struct layout *layout)
{
    bool reads = layout->oracle->check;
    for (int i = 0; i < layout->declaration->output_count; i++)
        reads |= layout->outputs[i].parameter->counted.text != NULL;
    return reads;
}

bool calls_check(const void *shape, const struct instance *truth, const void *const outputs[],
                 char *why)
{
    struct layout layout;
    lay_out_planned(&layout, shape);
    SCOPED_WIDE_CALL struct wide_call wide = {.call = layout_call(&layout)};
    if (reads_inputs_to_check(&layout))
        widen_inputs(&wide, &layout, truth->inputs);
    if (layout.has_answer && !agrees_with_answer(&layout, &wide.call, truth->answer, outputs, why))
        return false;
    if (!layout.oracle->check)
        return true;
    for (int i = 0; i < layout.declaration->output_count; i++) {
        wide.call.outputs[i] = widen(&wide, &layout.outputs[i], outputs[i]);
        wide.call.tolerance = MAX(wide.call.tolerance, tolerance_of(&layout, i));
    }
    wide.call.seed = random_bits(*(const uint64_t *)truth->answer, PROBLEM_MAX_BUFFERS + 1);
    wide.call.why = why;
    snprintf(why, PROBLEM_WHY_BYTES, "the output is not right");
    return layout.oracle->check->run(&wide.call, 0, 0);
}

void calls_baseline(const void *shape, void *const inputs[], void *const outputs[], size_t begin,
                    size_t end)
{
    struct layout layout;
    lay_out_planned(&layout, shape);
    struct declared_call call = layout_call(&layout);
    memcpy(call.inputs, inputs, sizeof call.inputs);
    memcpy(call.outputs, outputs, sizeof call.outputs);
    layout.oracle->baseline->run(&call, (int64_t)begin, (int64_t)end);
}
