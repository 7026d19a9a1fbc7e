#include "authoring/constants.h"

#include <string.h>

#include "judge/fixture.h"

static const struct {
    const char *name;
    uint64_t word; /* repeated over every output */
} CONSTANTS[] = {
    {"an untouched output", UINT64_MAX},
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

int constants_try(const struct judging *judging, const struct testcase *test,
                  struct list *complaints, struct error *err)
{
    const struct plan *plan = &test->plan;
    SCOPED_BUFFERS struct buffers room = {0};
    SCOPED_FIXTURE struct fixture fixture = {0};
    if (buffers_open(&room, plan, err) || fixture_open(&fixture, judging, test, err) ||
        fixture_write(&fixture, 0, room.inputs, err))
        return -1;
    for (size_t i = 0; i < COUNT(CONSTANTS); i++) {
        for (int j = 0; j < PROBLEM_MAX_BUFFERS; j++)
            fill(room.outputs[j], plan->output_bytes[j], CONSTANTS[i].word);
        char why[PROBLEM_WHY_BYTES];
        if (fixture_check(&fixture, (const void *const *)room.outputs, why)) {
            list_addf(complaints, "%s passes %s/%s: mend the checker, or say trivial = yes",
                      CONSTANTS[i].name, test->exercise->name, test->name);
            break;
        }
    }
    return 0;
}
