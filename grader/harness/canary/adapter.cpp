// Calls ../canary.cu as a function.
#include <algorithm>

#include "harness/adapter.h"

int canary();

std::function<void()> cugrade::bind(Call &call)
{
    auto &output = call.output<char>(0);
    return [&] { std::fill(output.begin(), output.end(), static_cast<char>(canary())); };
}
