// Calls a student's pointDistances with the buffers that distance.c plans.
#include <vector_types.h>

#include "harness/adapter.h"

void pointDistances(const std::vector<float3> &h_a, const std::vector<float3> &h_b,
                    std::vector<float> &h_distances);

std::function<void()> cugrade::bind(Call &call)
{
    const auto &a = call.input<float3>(0), &b = call.input<float3>(1);
    auto &distances = call.output<float>(0);
    return [&] { pointDistances(a, b, distances); };
}
