// What the traces of both backends have in common.
#include <algorithm>
#include <vector>

#include "harness/harness.h"

void cugrade::trace_report_kernels(const std::map<std::string, uint64_t> &costs, trace &out)
{
    std::vector<std::pair<uint64_t, const char *>> sorted;
    sorted.reserve(costs.size());
    for (const auto &entry : costs)
        sorted.emplace_back(entry.second, entry.first.c_str());
    std::sort(sorted.rbegin(), sorted.rend());
    out.kernel_count = std::min<size_t>(sorted.size(), PROTOCOL_MAX_KERNELS);
    for (uint32_t i = 0; i < out.kernel_count; i++) {
        note(out.kernels[i].name, sorted[i].second);
        out.kernels[i].cost = sorted[i].first;
    }
    out.taken = true;
}
