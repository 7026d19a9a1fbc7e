#include "declared/element.h"

#include <float.h>
#include <string.h>
#include <sys/param.h>

#include "base/buffer.h"
#include "base/text.h"
#include "kit/half.h"
#include "kit/parallel.h"

/* The largest doubles below 2^63 and 2^64. */
#define INT64_TOP 0x1.fffffffffffffp62
#define UINT64_TOP 0x1.fffffffffffffp63

static const struct element ELEMENTS[] = {
    {"float", "float", "float", ELEMENT_FLOAT, 4, 1, -FLT_MAX, FLT_MAX, 1e-5},
    {"double", "double", "double", ELEMENT_DOUBLE, 8, 1, -DBL_MAX, DBL_MAX, 1e-12},
    {"half", "__half", "float", ELEMENT_HALF, 2, 1, -65504, 65504, 4e-3},
    {"bfloat16", "__nv_bfloat16", "float", ELEMENT_BFLOAT16, 2, 1, -FLT_MAX, FLT_MAX, 3e-2},
    {"int8", "int8_t", "int8_t", ELEMENT_INT8, 1, 1, INT8_MIN, INT8_MAX, 0},
    {"uint8", "uint8_t", "uint8_t", ELEMENT_UINT8, 1, 1, 0, UINT8_MAX, 0},
    {"int16", "int16_t", "int16_t", ELEMENT_INT16, 2, 1, INT16_MIN, INT16_MAX, 0},
    {"uint16", "uint16_t", "uint16_t", ELEMENT_UINT16, 2, 1, 0, UINT16_MAX, 0},
    {"int", "int", "int32_t", ELEMENT_INT32, 4, 1, INT32_MIN, INT32_MAX, 0},
    {"uint", "unsigned", "uint32_t", ELEMENT_UINT32, 4, 1, 0, UINT32_MAX, 0},
    {"int64", "int64_t", "int64_t", ELEMENT_INT64, 8, 1, -0x1p63, INT64_TOP, 0},
    {"uint64", "uint64_t", "uint64_t", ELEMENT_UINT64, 8, 1, 0, UINT64_TOP, 0},
    {"float2", "float2", "float", ELEMENT_FLOAT, 4, 2, -FLT_MAX, FLT_MAX, 1e-5},
    {"float3", "float3", "float", ELEMENT_FLOAT, 4, 3, -FLT_MAX, FLT_MAX, 1e-5},
    {"float4", "float4", "float", ELEMENT_FLOAT, 4, 4, -FLT_MAX, FLT_MAX, 1e-5},
    {"double2", "double2", "double", ELEMENT_DOUBLE, 8, 2, -DBL_MAX, DBL_MAX, 1e-12},
    {"int2", "int2", "int32_t", ELEMENT_INT32, 4, 2, INT32_MIN, INT32_MAX, 0},
    {"int3", "int3", "int32_t", ELEMENT_INT32, 4, 3, INT32_MIN, INT32_MAX, 0},
    {"int4", "int4", "int32_t", ELEMENT_INT32, 4, 4, INT32_MIN, INT32_MAX, 0},
    {"uchar3", "uchar3", "uint8_t", ELEMENT_UINT8, 1, 3, 0, UINT8_MAX, 0},
    {"uchar4", "uchar4", "uint8_t", ELEMENT_UINT8, 1, 4, 0, UINT8_MAX, 0},
    /* C++ tells some of these from the types above, so each is written as the author spelt it. */
    {"char", "char", "int8_t", ELEMENT_INT8, 1, 1, INT8_MIN, INT8_MAX, 0},
    {"unsigned char", "unsigned char", "uint8_t", ELEMENT_UINT8, 1, 1, 0, UINT8_MAX, 0},
    {"short", "short", "int16_t", ELEMENT_INT16, 2, 1, INT16_MIN, INT16_MAX, 0},
    {"int32", "int32_t", "int32_t", ELEMENT_INT32, 4, 1, INT32_MIN, INT32_MAX, 0},
    {"uint32", "uint32_t", "uint32_t", ELEMENT_UINT32, 4, 1, 0, UINT32_MAX, 0},
    {"unsigned int", "unsigned int", "uint32_t", ELEMENT_UINT32, 4, 1, 0, UINT32_MAX, 0},
    {"long", "long", "int64_t", ELEMENT_INT64, 8, 1, -0x1p63, INT64_TOP, 0},
    {"long long", "long long", "int64_t", ELEMENT_INT64, 8, 1, -0x1p63, INT64_TOP, 0},
    {"size_t", "size_t", "uint64_t", ELEMENT_UINT64, 8, 1, 0, UINT64_TOP, 0},
    {"unsigned long long", "unsigned long long", "uint64_t", ELEMENT_UINT64, 8, 1, 0, UINT64_TOP,
     0},
};

const struct element *element_find(const char *name)
{
    for (size_t i = 0; i < COUNT(ELEMENTS); i++)
        if (text_equal(ELEMENTS[i].name, name) || text_equal(ELEMENTS[i].cuda, name))
            return &ELEMENTS[i];
    return NULL;
}

char *element_names(void)
{
    struct buffer names = {0};
    for (size_t i = 0; i < COUNT(ELEMENTS); i++)
        buffer_printf(&names, "%s%s", i ? ", " : "", ELEMENTS[i].name);
    return buffer_take(&names);
}

bool element_is_real(const struct element *element)
{
    return element->kind <= ELEMENT_BFLOAT16;
}

bool element_is_narrow(const struct element *element)
{
    return element->kind == ELEMENT_HALF || element->kind == ELEMENT_BFLOAT16;
}

/* floor() is a call on processors that the build may not assume to be recent. */
static inline double round_down(double value)
{
    if (!(fabs(value) < 0x1p52))
        return value;
    double whole = (double)(int64_t)value;
    return whole - (whole > value);
}

static inline uint16_t to_half(double value)
{
    return half_from_float((float)value);
}

static inline uint16_t to_bfloat16(double value)
{
    return bfloat16_from_float((float)value);
}

/* Each kind with its C type, what reads it, and what prepares a double to be stored in it. */
#define EACH_KIND(DO)                                                                              \
    DO(ELEMENT_FLOAT, float, +, +)                                                                 \
    DO(ELEMENT_DOUBLE, double, +, +)                                                               \
    DO(ELEMENT_HALF, uint16_t, half_to_float, to_half)                                             \
    DO(ELEMENT_BFLOAT16, uint16_t, bfloat16_to_float, to_bfloat16)                                 \
    DO(ELEMENT_INT8, int8_t, +, round_down)                                                        \
    DO(ELEMENT_UINT8, uint8_t, +, round_down)                                                      \
    DO(ELEMENT_INT16, int16_t, +, round_down)                                                      \
    DO(ELEMENT_UINT16, uint16_t, +, round_down)                                                    \
    DO(ELEMENT_INT32, int32_t, +, round_down)                                                      \
    DO(ELEMENT_UINT32, uint32_t, +, round_down)                                                    \
    DO(ELEMENT_INT64, int64_t, +, round_down)                                                      \
    DO(ELEMENT_UINT64, uint64_t, +, round_down)

#define LOAD(kind, type, read, prepare)                                                            \
    case kind:                                                                                     \
        for (size_t i = 0; i < count; i++)                                                         \
            values[i] = (double)read(((const type *)buffer)[first + i]);                           \
        break;

#define STORE(kind, type, read, prepare)                                                           \
    case kind:                                                                                     \
        for (size_t i = 0; i < count; i++)                                                         \
            ((type *)buffer)[first + i] = (type)prepare(values[i]);                                \
        break;

PARALLEL_SIMD static void load(enum element_kind kind, const void *buffer, size_t first,
                               size_t count, double *restrict values)
{
    switch (kind) {
        EACH_KIND(LOAD)
    }
}

PARALLEL_SIMD static void store(enum element_kind kind, void *buffer, size_t first, size_t count,
                                const double *restrict values)
{
    switch (kind) {
        EACH_KIND(STORE)
    }
}

void element_load(const struct element *element, const void *buffer, size_t first, size_t count,
                  double *values)
{
    load(element->kind, buffer, first, count, values);
}

void element_store(const struct element *element, void *buffer, size_t first, size_t count,
                   const double *values)
{
    store(element->kind, buffer, first, count, values);
}

double element_round(const struct element *element, double value)
{
    _Alignas(double) char lane[sizeof(double)];
    element_store(element, lane, 0, 1, &value);
    element_load(element, lane, 0, 1, &value);
    return value;
}

struct conversion {
    const struct element *from_type, *to_type;
    const void *from;
    void *to;
};

static void convert_piece(void *context, size_t begin, size_t end)
{
    const struct conversion *conversion = context;
    double values[ELEMENT_CHUNK];
    for (size_t at = begin; at < end; at += ELEMENT_CHUNK) {
        size_t count = MIN(end - at, ELEMENT_CHUNK);
        element_load(conversion->from_type, conversion->from, at, count, values);
        element_store(conversion->to_type, conversion->to, at, count, values);
    }
}

void element_convert(const struct element *from_type, const void *from,
                     const struct element *to_type, void *to, size_t count)
{
    if (from_type->kind == to_type->kind)
        memcpy(to, from, count * to_type->bytes);
    else
        parallel_for(count, PARALLEL_STREAM_GRAIN, convert_piece,
                     &(struct conversion){from_type, to_type, from, to});
}
