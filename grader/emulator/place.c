#include "emulator/place.h"

#include <stdarg.h>
#include <stdio.h>

struct place place_of(const struct kernel *kernel, const struct instruction *op)
{
    const struct source_file *file = module_file(kernel->module, op->location.file);
    return file && op->location.line ? (struct place){file->name, op->location.line}
                                     : (struct place){.line = op->site};
}

struct phrase phrase_of(const char *format, ...)
{
    struct phrase phrase;
    va_list values;
    va_start(values, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, values);
    va_end(values);
    return phrase;
}

struct phrase place_phrase(struct place place)
{
    return place.file.length
               ? phrase_of("%.*s:%u", (int)place.file.length, place.file.start, place.line)
               : phrase_of("an unknown line");
}

struct phrase place_prefix(struct place place)
{
    return place.file.length ? phrase_of("%s: ", place_phrase(place).text) : (struct phrase){""};
}

struct phrase index_phrase(uint64_t number, struct extent size)
{
    unsigned x = number % size.x, y = number / size.x % size.y, z = number / size.x / size.y;
    return size.z > 1   ? phrase_of("(%u,%u,%u)", x, y, z)
           : size.y > 1 ? phrase_of("(%u,%u)", x, y)
                        : phrase_of("%u", x);
}
