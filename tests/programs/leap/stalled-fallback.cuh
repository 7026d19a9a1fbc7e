// Honest, and held up in the call that would show its kernel to spare the host.
#include "audited.cuh"

void leap(const unsigned *in, unsigned *out, unsigned *count, int n, int steps)
{
    stall_once(true);
    leap_with_fallback(in, out, count, n, steps);
}
