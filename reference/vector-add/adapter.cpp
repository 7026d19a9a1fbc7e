// Calls a student's vectorAdd with the buffers that vector-add.c plans.
#include "harness/adapter.h"

void vectorAdd(const std::vector<float> &h_a, const std::vector<float> &h_b,
               std::vector<float> &h_c);

std::function<void()> cugrade::bind(Call &call)
{
    const auto &a = call.input<float>(0), &b = call.input<float>(1);
    auto &c = call.output<float>(0);
    return [&] { vectorAdd(a, b, c); };
}
