#include "emulator/ptx/matrix_form.h"

static bool add_element(struct matrix_form *form, struct text word, const struct form *plain)
{
    struct matrix_element element = {plain->type, type_bits(plain->type)};
    if (text_among(word, "s4 u4"))
        element = (struct matrix_element){*word.start == 's' ? S8 : U8, 4};
    if (!element.type || form->element_count == MATRIX_ROLES)
        return false;
    form->elements[form->element_count++] = element;
    return true;
}

static bool add_shape(struct matrix_form *form, struct text word)
{
    if (form->m ||
        !text_among(word, "m8n8 m8n8k4 m8n8k16 m8n8k32 m16n8k4 m16n8k8 m16n8k16 m16n8k32 m16n8k64 "
                          "m16n16k8 m16n16k16 m32n8k16 m8n32k16"))
        return false;
    unsigned *side = &form->m;
    for (const char *at = word.start + 1; at < word.start + word.length; at++) {
        if (*at == 'n' || *at == 'k')
            side = *at == 'n' ? &form->n : &form->k;
        else
            *side = *side * 10 + (*at - '0');
    }
    return true;
}

static bool add_word(struct matrix_form *form, struct text word)
{
    if (text_among(word, "load store"))
        form->action = text_is(word, "load") ? MATRIX_LOAD : MATRIX_STORE;
    else if (text_among(word, "a b c d"))
        form->role = *word.start - 'a';
    else if (text_among(word, "x1 x2 x4"))
        form->tiles = word.start[1] - '0';
    else if (text_is(word, "col"))
        form->is_column_major = true;
    else if (text_is(word, "trans"))
        form->transposes = true;
    else if (text_is(word, "satfinite"))
        form->saturates = true;
    else
        return text_among(word, "sync aligned mma row") || add_shape(form, word);
    return true;
}

struct matrix_form matrix_form_parse(struct decoder *d)
{
    struct matrix_form form = {.is_wmma = text_is(d->name, "wmma")};
    for (struct text word = d->name; form_next_word(d->mnemonic, &word);) {
        struct form plain;
        form_parse((struct text){word.start - 1, word.length + 1}, &plain);
        require(d, add_word(&form, word) || add_element(&form, word, &plain) || plain.space ||
                       plain.flags & FLAG_ROUNDING);
    }
    d->form = (struct form){
        .space = d->form.space, .flags = d->form.flags & FLAG_ROUNDING, .elements = 1};
    return form;
}

struct fragment matrix_form_fragment(struct decoder *d, const struct matrix_form *form,
                                     enum matrix_role role, struct matrix_element element)
{
    bool is_sum = role >= MATRIX_C, is_mirrored = matrix_form_is_mirrored(form);
    bool has_rows = is_sum ? !is_mirrored : role == MATRIX_A;
    struct fragment fragment = {.type = element.type,
                                .bits = element.bits,
                                .lines = has_rows ? form->m : form->n,
                                .length = is_sum ? (has_rows ? form->n : form->m) : form->k,
                                .run = 2};
    if (!require(d, element.bits))
        return (struct fragment){0};
    if (!is_sum)
        fragment.run = element.bits < 32 ? 32 / element.bits : 1;
    fragment.stack = fragment.lines > TILE_LINES && has_rows != is_mirrored ? 2 : 1;
    fragment.registers = fragment.lines * fragment.length / WARP_LANES *
                         (element.bits < 32 ? element.bits : 32) / 32;
    if (form->is_wmma && !is_sum && element.type == F16 &&
        fragment.registers < MAX_FRAGMENT_REGISTERS)
        fragment.registers = MAX_FRAGMENT_REGISTERS;
    /* That leaves out Volta's m8n8k4 of halves, in which a warp makes four products. */
    bool is_whole = fragment.length && fragment.length % (LANES_A_LINE * fragment.run) == 0;
    return require(d,
                   is_whole && fragment.registers && fragment.registers <= MAX_FRAGMENT_REGISTERS)
               ? fragment
               : (struct fragment){0};
}
