// Calls a student's const_poly_eval for each x that cubic.c generates.
#include "harness/adapter.h"

int const_poly_eval(int *unused, int unused2, int x);

std::function<void()> cugrade::bind(Call &call)
{
    const auto &xs = call.input<int>(0);
    auto &values = call.output<int>(0);
    return [&] {
        int zeros[4] = {};
        for (size_t i = 0; i < xs.size(); i++)
            values[i] = const_poly_eval(zeros, 3, xs[i]);
    };
}
