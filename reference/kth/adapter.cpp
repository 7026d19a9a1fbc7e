// Calls a student's kthLargest with the arguments that kth.c plans.
#include "harness/adapter.h"

template <typename T>
T kthLargest(const std::vector<T> &h_input, size_t k);

namespace
{

template <typename T>
std::function<void()> bind_as(cugrade::Call &call)
{
    auto k = static_cast<size_t>(call.arg(1));
    const auto &input = call.input<T>(0);
    auto &answer = call.output<T>(0);
    return [&input, &answer, k] { answer[0] = kthLargest<T>(input, k); };
}

} // namespace

std::function<void()> cugrade::bind(Call &call)
{
    bool is_float = call.arg(0) != 0;
    return is_float ? bind_as<float>(call) : bind_as<int>(call);
}
