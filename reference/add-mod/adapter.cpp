// Calls a student's addMod with the arguments that add-mod.c plans.
#include "harness/adapter.h"

void addMod(const std::vector<int> &h_a, const std::vector<int> &h_b, std::vector<int> &h_result,
            int repeats);

std::function<void()> cugrade::bind(Call &call)
{
    auto repeats = static_cast<int>(call.arg(0));
    const auto &a = call.input<int>(0), &b = call.input<int>(1);
    auto &result = call.output<int>(0);
    return [&, repeats] { addMod(a, b, result, repeats); };
}
