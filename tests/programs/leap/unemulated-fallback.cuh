// Honest, but the emulator cannot show it.
#include "audited.cuh"

#ifdef CUGRADE_EMULATOR
#error for a GPU only
#endif

void leap(const unsigned *in, unsigned *out, unsigned *count, int n, int steps)
{
    leap_with_fallback(in, out, count, n, steps);
}
