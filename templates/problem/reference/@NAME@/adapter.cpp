// The runner's half of the problem: it calls the student's function with what problem.c plans.
#include "harness/adapter.h"

void square(const std::vector<float> &h_x, std::vector<float> &h_y);

std::function<void()> cugrade::bind(Call &call)
{
    const auto &x = call.input<float>(0);
    auto &y = call.output<float>(0);
    return [&x, &y] { square(x, y); };
}
