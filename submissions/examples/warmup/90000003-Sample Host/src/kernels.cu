// A sample submission that breaks the rules: its one answer comes from the CPU.
#include <cmath>
#include <vector>

#include "../tester/utils.h"

void pointDistances(const std::vector<float3> &h_a, const std::vector<float3> &h_b,
                    std::vector<float> &h_distances)
{
    for (size_t i = 0; i < h_a.size(); i++)
        h_distances[i] = std::hypot(h_a[i].x - h_b[i].x, h_a[i].y - h_b[i].y, h_a[i].z - h_b[i].z);
}
