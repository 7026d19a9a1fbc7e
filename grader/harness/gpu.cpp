// The backend for runners on a real GPU: traces a call with CUPTI, where the toolkit has it.
#include "harness/harness.h"

#if !__has_include(<cupti.h>)

void cugrade::backend_prepare() {}
void cugrade::backend_before_call() {}
void cugrade::backend_after_call() {}

#else

#include <cupti.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <vector>

// CUPTI is loaded only once a trace is wanted, after the calls that are ranked.
#define CUPTI(function) reinterpret_cast<decltype(&(function))>(dlsym(library, #function))

namespace
{

enum Kind { KERNEL, COPY, ALLOCATION, OTHER_CALL };

struct Activity {
    uint64_t start, end;
    Kind kind;
    std::string name;
};

constexpr size_t BUFFER_BYTES = 1 << 20;

void *library;
std::mutex mutex;
std::vector<Activity> activities;
uint64_t call_start, copied_bytes;

bool is_allocation(CUpti_CallbackId id)
{
    const char *name = "";
    CUPTI(cuptiGetCallbackName)(CUPTI_CB_DOMAIN_RUNTIME_API, id, &name);
    return name && (strstr(name, "Malloc") || strstr(name, "Free") || strstr(name, "cudaHost"));
}

// Newer records only add to the end of these, so the old layouts serve every toolkit.
void collect(const CUpti_Activity *record)
{
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
        auto *kernel = reinterpret_cast<const CUpti_ActivityKernel4 *>(record);
        activities.push_back(
            {kernel->start, kernel->end, KERNEL, kernel->name ? kernel->name : ""});
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
        auto *copy = reinterpret_cast<const CUpti_ActivityMemcpy *>(record);
        activities.push_back({copy->start, copy->end, COPY, ""});
        copied_bytes += copy->bytes;
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
        auto *fill = reinterpret_cast<const CUpti_ActivityMemset *>(record);
        activities.push_back({fill->start, fill->end, COPY, ""});
    } else if (record->kind == CUPTI_ACTIVITY_KIND_RUNTIME) {
        auto *api = reinterpret_cast<const CUpti_ActivityAPI *>(record);
        activities.push_back(
            {api->start, api->end, is_allocation(api->cbid) ? ALLOCATION : OTHER_CALL, ""});
    }
}

void CUPTIAPI lend_buffer(uint8_t **buffer, size_t *bytes, size_t *most_records)
{
    *buffer = static_cast<uint8_t *>(malloc(BUFFER_BYTES));
    *bytes = *buffer ? BUFFER_BYTES : 0;
    *most_records = 0;
}

void CUPTIAPI take_buffer(CUcontext, uint32_t, uint8_t *buffer, size_t, size_t valid_bytes)
{
    std::lock_guard<std::mutex> lock(mutex);
    auto next_record = CUPTI(cuptiActivityGetNextRecord);
    for (CUpti_Activity *record = nullptr; !next_record(buffer, valid_bytes, &record);)
        collect(record);
    free(buffer);
}

bool start_tracing()
{
    library = dlopen("libcupti.so", RTLD_NOW);
    if (!library || CUPTI(cuptiActivityRegisterCallbacks)(lend_buffer, take_buffer))
        return false;
    for (auto kind : {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                      CUPTI_ACTIVITY_KIND_MEMSET, CUPTI_ACTIVITY_KIND_RUNTIME})
        if (CUPTI(cuptiActivityEnable)(kind))
            return false;
    return true;
}

bool is_tracing()
{
    if (!cugrade::under(CONDITION_TRACED))
        return false;
    static const bool started = start_tracing();
    return started;
}

uint64_t timestamp()
{
    uint64_t now = 0;
    CUPTI(cuptiGetTimestamp)(&now);
    return now;
}

// For how long something of this kind or an earlier one was going on. Activities are sorted.
uint64_t covered_ns(Kind last_kind)
{
    uint64_t total = 0, reached = 0;
    for (const Activity &activity : activities)
        if (activity.kind <= last_kind && activity.end > std::max(reached, activity.start)) {
            total += activity.end - std::max(reached, activity.start);
            reached = activity.end;
        }
    return total;
}

} // namespace

void cugrade::backend_prepare()
{
    if (!is_tracing())
        return;
    CUPTI(cuptiActivityFlushAll)(1);
    std::lock_guard<std::mutex> lock(mutex);
    activities.clear();
    copied_bytes = 0;
}

void cugrade::backend_before_call()
{
    if (is_tracing())
        call_start = timestamp();
}

void cugrade::backend_after_call()
{
    if (!is_tracing())
        return;
    uint64_t call_ns = timestamp() - call_start;
    CUPTI(cuptiActivityFlushAll)(1);
    std::lock_guard<std::mutex> lock(mutex);
    std::sort(activities.begin(), activities.end(),
              [](const Activity &a, const Activity &b) { return a.start < b.start; });

    trace &out = shared_mailbox().reply.trace;
    std::map<std::string, uint64_t> costs;
    for (const Activity &activity : activities)
        if (activity.kind == KERNEL) {
            costs[activity.name] += activity.end - activity.start;
            out.launches++;
        }
    uint64_t busy_ns = covered_ns(COPY), accounted_ns = covered_ns(ALLOCATION);
    out.kernel_ns = covered_ns(KERNEL);
    out.copy_ns = busy_ns - out.kernel_ns;
    out.allocation_ns = accounted_ns - busy_ns;
    out.host_ns = call_ns - std::min(call_ns, accounted_ns);
    out.call_ns = call_ns;
    out.own_code_ns = call_ns - std::min(call_ns, covered_ns(OTHER_CALL));
    out.copied_bytes = copied_bytes;
    out.has_times = true;
    trace_report_kernels(costs, out);
}

#endif

void cugrade::backend_adopt(const void *, bool) {}
