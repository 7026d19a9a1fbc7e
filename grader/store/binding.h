/* A value for the parameter :name of a query. BIND takes the SQL type from the C type, and any type
 * that is not listed here does not compile. */
#ifndef CUGRADE_BINDING_H
#define CUGRADE_BINDING_H

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

struct binding {
    const char *name; /* without the colon; NULL ends a list */
    enum { BINDING_INT, BINDING_REAL, BINDING_TEXT, BINDING_BLOB } type;
    union {
        int64_t integer;
        double real;      /* NAN for NULL */
        const char *text; /* NULL for NULL */
        const struct buffer *blob;
    };
};

// clang-format off
#define BIND(name, value) \
    _Generic((value), \
        bool: binding_int, int: binding_int, unsigned: binding_int, \
        int64_t: binding_int, size_t: binding_int, \
        double: binding_real, \
        char *: binding_text, const char *: binding_text, \
        struct buffer *: binding_blob, const struct buffer *: binding_blob)(name, value)
// clang-format on

#define BINDINGS(...) ((const struct binding[]){__VA_OPT__(__VA_ARGS__, ){0}})

static inline struct binding binding_int(const char *name, int64_t value)
{
    return (struct binding){name, BINDING_INT, .integer = value};
}

static inline struct binding binding_real(const char *name, double value)
{
    return (struct binding){name, BINDING_REAL, .real = value};
}

static inline struct binding binding_text(const char *name, const char *value)
{
    return (struct binding){name, BINDING_TEXT, .text = value};
}

static inline struct binding binding_blob(const char *name, const struct buffer *value)
{
    return (struct binding){name, BINDING_BLOB, .blob = value};
}

#endif
