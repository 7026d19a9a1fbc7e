/* Loads and stores. */
#include "emulator/ops/ops.h"
#include "emulator/ops/span.h"

/* The emulator is built without strict aliasing. */
#define READ(type, at) (*(const type *)(at))
#define WRITE(type, at, value) (*(type *)(at) = (value))

/* Where element number `index` of a vector lies, from the first. */
INLINE size_t element_offset(const struct span *span, unsigned index, unsigned bytes)
{
    return index * bytes / 4 * span_stride(span) + index * bytes % 4;
}

/* The result is sign-extended as the type says. 64 bits are read at once where others can write. */
INLINE uint64_t read_element(const struct span *span, const char *at, enum type type)
{
    switch (type_bits(type)) {
    case 8:
        return type_extend(type, READ(uint8_t, at));
    case 16:
        return type_extend(type, READ(uint16_t, at));
    case 32:
        return READ(uint32_t, at);
    default:
        return span->space != SPACE_LOCAL
                   ? READ(uint64_t, at)
                   : READ(uint32_t, at) | (uint64_t)READ(uint32_t, at + ROW_BYTES) << 32;
    }
}

INLINE void write_element(const struct span *span, char *at, enum type type, uint64_t value)
{
    if (type_bits(type) == 8) {
        WRITE(uint8_t, at, value);
    } else if (type_bits(type) == 16) {
        WRITE(uint16_t, at, value);
    } else if (type_bits(type) == 32) {
        WRITE(uint32_t, at, value);
    } else if (span->space != SPACE_LOCAL) {
        WRITE(uint64_t, at, value);
    } else {
        WRITE(uint32_t, at, value);
        WRITE(uint32_t, at + ROW_BYTES, value >> 32);
    }
}

static void load_lanes(const struct instruction *op, char *registers, lanes mask,
                       const struct span *span)
{
    enum type type = op->form.type;
    for (unsigned i = 0; i < op->form.elements; i++) {
        const char *base = span->base + element_offset(span, i, type_bits(type) / 8);
        EACH_OF(lane, mask)
            cell_set(registers, op->out[i], lane,
                     read_element(span, base + span->offsets[lane], type));
    }
}

static void store_lanes(const struct instruction *op, char *registers, lanes mask,
                        const struct span *span)
{
    enum type type = op->form.type;
    for (unsigned i = 0; i < op->form.elements; i++) {
        char *base = span->base + element_offset(span, i, type_bits(type) / 8);
        EACH_OF(lane, mask)
            write_element(span, base + span->offsets[lane], type,
                          cell_get(registers, op->in[1 + i], lane));
    }
}

enum shape { SCATTERED, UNIFORM, CONSECUTIVE };

INLINE enum shape shape_of(const struct span *span, lanes mask)
{
    uint32_t first = span->offsets[__builtin_ctz(mask)], uneven = 0;
    if (mask == ALL_LANES && span->offsets[1] == first + 4) {
        EACH_LANE(i)
            uneven |= span->offsets[i] - first - 4 * i;
        return uneven ? SCATTERED : CONSECUTIVE;
    }
    if (span->offsets[31 - __builtin_clz(mask)] != first)
        return SCATTERED;
    EACH_LANE(i)
        uneven |= (span->offsets[i] ^ first) & lane_on(mask, i);
    return uneven ? SCATTERED : UNIFORM;
}

INLINE void load_words(uint32_t *restrict out, const char *base, lanes mask,
                       const struct span *span, enum shape shape)
{
    if (shape == UNIFORM) {
        uint32_t value = READ(uint32_t, base + span->offsets[__builtin_ctz(mask)]);
        EACH_LANE(i)
            BLEND(out, i, mask, value);
    } else if (shape == CONSECUTIVE) {
        memcpy(out, base + span->offsets[0], ROW_BYTES);
    } else if (mask == ALL_LANES) {
        EACH_LANE(i)
            out[i] = READ(uint32_t, base + span->offsets[i]);
    } else {
        EACH_OF(lane, mask)
            out[lane] = READ(uint32_t, base + span->offsets[lane]);
    }
}

VECTORIZED HANDLER(op_load)
{
    struct span span;
    if (!span_find(warp, op, registers, mask, &span)) {
        EACH_OF(lane, mask) {
            span_of_lane(warp, op, registers, lane, "reads", &span);
            load_lanes(op, registers, lane_bit[lane], &span);
        }
    } else if (op->bytes == 4 * op->form.elements) {
        enum shape shape = shape_of(&span, mask);
        for (unsigned i = 0; i < op->form.elements; i++)
            load_words(row_of(registers, op->out[i]), span.base + i * span_stride(&span), mask,
                       &span, shape);
    } else {
        load_lanes(op, registers, mask, &span);
    }
}

INLINE void store_words(const uint32_t *values, char *base, lanes mask, const struct span *span,
                        enum shape shape)
{
    if (shape == CONSECUTIVE) {
        memcpy(base + span->offsets[0], values, ROW_BYTES);
    } else {
        EACH_OF(lane, mask)
            WRITE(uint32_t, base + span->offsets[lane], values[lane]);
    }
}

VECTORIZED HANDLER(op_store)
{
    struct span span;
    if (!span_find(warp, op, registers, mask, &span)) {
        EACH_OF(lane, mask) {
            span_of_lane(warp, op, registers, lane, "writes", &span);
            store_lanes(op, registers, lane_bit[lane], &span);
        }
    } else if (op->bytes == 4 * op->form.elements) {
        enum shape shape = shape_of(&span, mask);
        for (unsigned i = 0; i < op->form.elements; i++)
            store_words(row_of(registers, op->in[1 + i]), span.base + i * span_stride(&span), mask,
                        &span, shape);
    } else {
        store_lanes(op, registers, mask, &span);
    }
}
