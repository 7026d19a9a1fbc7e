// Takes the host's noise out of timed cases: the vectors are pinned, and cudaMalloc recycles.
#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "harness/harness.h"

using namespace cugrade;

extern "C" {
cudaError_t __real_cudaMalloc(void **, size_t);
cudaError_t __real_cudaFree(void *);
cudaError_t __real_cudaHostRegister(void *, size_t, unsigned);
cudaError_t __real_cudaHostUnregister(void *);
cudaError_t __real_cudaGetLastError();
}

namespace
{

constexpr size_t KEPT_BETWEEN_CASES_BYTES = size_t{1} << 30;

struct Pool {
    std::mutex mutex;
    std::multimap<size_t, void *> idle;
    std::unordered_map<void *, size_t> lent;
    bool pinned = false;
};

// Never destroyed: a student's static destructor may still call cudaFree.
Pool &pool()
{
    static Pool *instance = new Pool;
    return *instance;
}

// Sizes that depend on the data differ from call to call, and should still find a block.
size_t size_class(size_t bytes)
{
    size_t step = 4096;
    while (step < bytes / 8)
        step *= 2;
    return bytes > SIZE_MAX - step ? bytes : (bytes + step - 1) / step * step;
}

void *take_idle(size_t bytes)
{
    std::lock_guard<std::mutex> lock(pool().mutex);
    auto found = pool().idle.lower_bound(bytes);
    if (found == pool().idle.end() || found->first / 2 > bytes)
        return nullptr;
    void *block = found->second;
    pool().lent[block] = found->first;
    pool().idle.erase(found);
    return block;
}

bool give_back(void *block)
{
    std::lock_guard<std::mutex> lock(pool().mutex);
    auto found = pool().lent.find(block);
    if (found == pool().lent.end())
        return false;
    pool().idle.emplace(found->second, block);
    pool().lent.erase(found);
    return true;
}

bool is_lent(void *block)
{
    std::lock_guard<std::mutex> lock(pool().mutex);
    return pool().lent.count(block);
}

bool is_idle(void *block)
{
    std::lock_guard<std::mutex> lock(pool().mutex);
    return std::any_of(pool().idle.begin(), pool().idle.end(),
                       [block](const auto &entry) { return entry.second == block; });
}

void drain_down_to(size_t most_bytes)
{
    std::lock_guard<std::mutex> lock(pool().mutex);
    size_t kept_bytes = 0;
    for (auto entry = pool().idle.begin(); entry != pool().idle.end();) {
        if ((kept_bytes += entry->first) <= most_bytes) {
            ++entry;
            continue;
        }
        __real_cudaFree(entry->second);
        entry = pool().idle.erase(entry);
    }
}

} // namespace

void cugrade::pin_shared_memory()
{
    if (pool().pinned)
        return;
    pool().pinned = !__real_cudaHostRegister(shared_memory(), shared_bytes(),
                                             cudaHostRegisterPortable | cudaHostRegisterMapped);
    __real_cudaGetLastError();
}

void cugrade::pool_trim()
{
    drain_down_to(KEPT_BETWEEN_CASES_BYTES);
}

void cugrade::pool_forget()
{
    std::lock_guard<std::mutex> lock(pool().mutex);
    pool().idle.clear();
    pool().lent.clear();
    pool().pinned = false;
}

std::set<const void *> &cugrade::callers_buffers()
{
    static auto *instance = new std::set<const void *>;
    return *instance;
}

extern "C" cudaError_t __wrap_cudaMalloc(void **block, size_t bytes)
{
    if (!under(CONDITION_TIMED) || !block || !bytes)
        return note_error(__real_cudaMalloc(block, bytes));
    size_t rounded = size_class(bytes);
    if ((*block = take_idle(rounded)))
        return cudaSuccess;
    if (__real_cudaMalloc(block, rounded) != cudaSuccess) {
        // The pool must never be the reason that memory runs out.
        __real_cudaGetLastError();
        drain_down_to(0);
        return note_error(__real_cudaMalloc(block, bytes));
    }
    std::lock_guard<std::mutex> lock(pool().mutex);
    pool().lent[*block] = rounded;
    return cudaSuccess;
}

extern "C" cudaError_t __wrap_cudaFree(void *block)
{
    if (!is_lent(block)) {
        // A second cudaFree must not take the block from the pool. This one fails as that would.
        if (is_idle(block))
            return __real_cudaFree(static_cast<char *>(block) + 1);
        if (!block || !callers_buffers().count(block))
            return __real_cudaFree(block);
        note(shared_mailbox().reply.warning,
             "cudaFree of one of the function's arguments was ignored: they belong to its caller");
        return cudaDeviceSynchronize();
    }
    // Programs rely on cudaFree to wait for the device.
    cudaError_t error = cudaDeviceSynchronize();
    give_back(block);
    return error;
}

// Registering what is already pinned would be an error that the student did not make.
extern "C" cudaError_t __wrap_cudaHostRegister(void *pointer, size_t bytes, unsigned flags)
{
    if (pool().pinned && is_shared(pointer))
        return cudaSuccess;
    return __real_cudaHostRegister(pointer, bytes, flags);
}

extern "C" cudaError_t __wrap_cudaHostUnregister(void *pointer)
{
    return pool().pinned && is_shared(pointer) ? cudaSuccess : __real_cudaHostUnregister(pointer);
}
