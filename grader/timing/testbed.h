/* What a run was built with and run on. Only times from one testbed can be compared. */
#ifndef CUGRADE_TESTBED_H
#define CUGRADE_TESTBED_H

#include "base/text.h"

#define TESTBED_EMULATOR "emulator"

struct testbed {
    const char *gpu; /* the model, or TESTBED_EMULATOR */
    const char *toolkit, *flags;
};

static inline bool testbed_is_emulator(const struct testbed *testbed)
{
    return text_equal(testbed->gpu, TESTBED_EMULATOR);
}

static inline bool testbed_equal(const struct testbed *a, const struct testbed *b)
{
    return text_equal(a->gpu, b->gpu) && text_equal(a->toolkit, b->toolkit) &&
           text_equal(a->flags, b->flags);
}

#endif
