#include "authoring/constants.h"

#include <string.h>

#define UNTOUCHED UINT64_MAX

static const struct {
    const char *name;
    uint64_t word; /* repeated over every output */
} CONSTANTS[] = {
    {"an untouched output", UNTOUCHED},
    {"an output of zeros", 0},
    {"an output of bytes that are 1", 0x0101010101010101},
    {"an output of halves that are 1", 0x3C003C003C003C00},
    {"an output of ints that are 1", 0x0000000100000001},
    {"an output of floats that are 1", 0x3F8000003F800000},
    {"an output of doubles that are 1", 0x3FF0000000000000},
};

static void fill(unsigned char *output, size_t bytes, uint64_t word)
{
    for (size_t i = 0; i < bytes; i += sizeof word)
        memcpy(output + i, &word, bytes - i < sizeof word ? bytes - i : sizeof word);
}

/* An output that is changed in place arrives as its input. */
static void fill_outputs(const struct buffers *room, uint64_t word)
{
    const struct plan *plan = room->plan;
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++)
        if (word == UNTOUCHED && plan->starts_as[i])
            memcpy(room->outputs[i], room->inputs[plan->starts_as[i] - 1], plan->output_bytes[i]);
        else
            fill(room->outputs[i], plan->output_bytes[i], word);
}

void constants_try(const struct fixture *fixture, const struct buffers *room,
                   struct list *complaints)
{
    for (size_t i = 0; i < COUNT(CONSTANTS); i++) {
        fill_outputs(room, CONSTANTS[i].word);
        char why[PROBLEM_WHY_BYTES];
        if (fixture_check(fixture, (const void *const *)room->outputs, why)) {
            list_addf(complaints, "%s passes %s/%s: mend the checker, or say trivial = yes",
                      CONSTANTS[i].name, fixture->test->exercise->name, fixture->test->name);
            return;
        }
    }
}
