/* The types of a declared function's elements, and their way to and from doubles. */
#ifndef CUGRADE_ELEMENT_H
#define CUGRADE_ELEMENT_H

#include <stdbool.h>
#include <stddef.h>

enum element_kind {
    ELEMENT_FLOAT,
    ELEMENT_DOUBLE,
    ELEMENT_HALF,
    ELEMENT_BFLOAT16,
    ELEMENT_INT8,
    ELEMENT_UINT8,
    ELEMENT_INT16,
    ELEMENT_UINT16,
    ELEMENT_INT32,
    ELEMENT_UINT32,
    ELEMENT_INT64,
    ELEMENT_UINT64,
};

struct element {
    const char *name;   /* in problem.ini and in cases */
    const char *cuda;   /* in the student's function; problem.ini may say this too */
    const char *oracle; /* of one lane, in oracle.c, where the 16-bit reals are floats */
    enum element_kind kind;
    size_t bytes; /* of one lane */
    size_t lanes; /* 3 for float3 */
    double min, max;
    double tolerance; /* unless the problem gives one */
};

/* Work on elements goes through arrays of this many doubles, which stay in the nearest cache. */
enum { ELEMENT_CHUNK = 1024 };

/* NULL if no type has that name. */
const struct element *element_find(const char *name);

/* The names, for a message. */
char *element_names(void);

bool element_is_real(const struct element *element);

/* Whether oracle.c sees it as a float. */
bool element_is_narrow(const struct element *element);

/* Read and write `count` lanes from the one at `first`. Storing rounds a real to the nearest and a
 * whole number down, which must be within the type's range. */
void element_load(const struct element *element, const void *buffer, size_t first, size_t count,
                  double *values);
void element_store(const struct element *element, void *buffer, size_t first, size_t count,
                   const double *values);

/* The value as the type would hold it. */
double element_round(const struct element *element, double value);

/* Copies from one type of reals to another, or within any one type. */
void element_convert(const struct element *from_type, const void *from,
                     const struct element *to_type, void *to, size_t count);

#endif
