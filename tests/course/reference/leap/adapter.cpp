#include "harness/adapter.h"

void leap(const unsigned *in, unsigned *out, unsigned *count, int n, int steps);

std::function<void()> cugrade::bind(Call &call)
{
    const unsigned *in = call.device_input<unsigned>(0);
    unsigned *out = call.device_output<unsigned>(0), *count = call.device_output<unsigned>(1);
    int n = static_cast<int>(call.arg(0)), steps = static_cast<int>(call.arg(1));
    return [=] { leap(in, out, count, n, steps); };
}
