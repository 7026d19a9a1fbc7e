#include "harness/adapter.h"

void twice(const int *in, int *out, int n);

std::function<void()> cugrade::bind(Call &call)
{
    const auto &in = call.input<int>(0);
    auto &out = call.output<int>(0);
    return [&] { twice(in.data(), out.data(), static_cast<int>(in.size())); };
}
