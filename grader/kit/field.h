/* Describes the keys of an .ini section as the members of a struct, so that one reader can fill
 * the struct and name any mistake with its line. A table of fields ends with {0}. */
#ifndef CUGRADE_FIELD_H
#define CUGRADE_FIELD_H

#include <stddef.h>
#include <stdint.h>

enum field_kind {
    FIELD_KIND_INT,  /* int64_t, written 1000, 1_000, 2^20 or 2^20+3 */
    FIELD_KIND_REAL, /* double */
    FIELD_KIND_BOOL, /* bool: yes, no, true, false, on, off, 1, 0 */
    FIELD_KIND_WORD, /* int or enum: the position of the value among words */
    FIELD_KIND_TEXT, /* const char *, which lives as long as the file it came from */
};

struct field {
    const char *key;
    enum field_kind kind;
    size_t offset;
    const char *fallback; /* the value if the key is absent; NULL makes the key required */
    double min, max;
    const char *words; /* separated by spaces */
};

// clang-format off
#define FIELD_INT(type, key, fallback, min, max) \
    {#key, FIELD_KIND_INT, offsetof(type, key), fallback, min, max, NULL}
#define FIELD_REAL(type, key, fallback, min, max) \
    {#key, FIELD_KIND_REAL, offsetof(type, key), fallback, min, max, NULL}
#define FIELD_BOOL(type, key, fallback) \
    {#key, FIELD_KIND_BOOL, offsetof(type, key), fallback, 0, 0, NULL}
#define FIELD_WORD(type, key, fallback, words) \
    {#key, FIELD_KIND_WORD, offsetof(type, key), fallback, 0, 0, words}
#define FIELD_TEXT(type, key, fallback) \
    {#key, FIELD_KIND_TEXT, offsetof(type, key), fallback, 0, 0, NULL}
// clang-format on

#endif
