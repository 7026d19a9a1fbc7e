// The device style: the student's function gets pointers to device memory.
#include <cstring>
#include <stdexcept>

#include "harness/adapter.h"
#include "harness/harness.h"

using namespace cugrade;

extern "C" {
cudaError_t __real_cudaMalloc(void **, size_t);
cudaError_t __real_cudaFree(void *);

// The emulator lacks these, and is never given a batch.
#pragma weak cudaIpcOpenMemHandle
#pragma weak cudaIpcCloseMemHandle
}

namespace
{

// Once the caller's own memory is out of reach, no call can follow.
void insist(cudaError_t error)
{
    if (note_error(error))
        shared_mailbox().reply.broken = true;
}

// The grader's device memory, while a series of batches lasts.
char *batch_memory;

// One call. On its own, each buffer is an allocation of its exact size, so that a checker sees an
// overrun. In a batch, the buffers are the grader's.
class DeviceCall : public Call
{
  public:
    DeviceCall(const request &wanted, uint32_t number) : wanted(wanted), number(number)
    {
        function = bind(*this);
    }

    ~DeviceCall() override
    {
        for (Slot &slot : slots) {
            callers_buffers().erase(slot.device);
            if (!wanted.batch.calls)
                __real_cudaFree(slot.device);
        }
    }

    int64_t arg(int index) const override
    {
        return wanted.args[index];
    }

    void copy_in()
    {
        for (Slot &slot : slots) {
            insist(cudaMemcpy(slot.device, slot.shared, slot.bytes, cudaMemcpyHostToDevice));
            backend_adopt(slot.device, slot.output < 0 || wanted.starts_filled[slot.output]);
        }
        // A copy from pageable memory may still be under way, and a stream need not wait for it.
        insist(cudaDeviceSynchronize());
    }

    void run()
    {
        function();
        for (Slot &slot : slots)
            if (slot.vector && slot.vector->bytes() == slot.bytes)
                insist(cudaMemcpyAsync(slot.device, slot.vector->data(), slot.bytes,
                                       cudaMemcpyHostToDevice));
    }

    void copy_out()
    {
        for (Slot &slot : slots)
            if (slot.output >= 0) {
                insist(cudaMemcpy(slot.shared, slot.device, slot.bytes, cudaMemcpyDeviceToHost));
                shared_mailbox().reply.output_bytes[slot.output] = slot.bytes;
            }
    }

  private:
    struct Slot {
        void *device;
        char *shared;
        size_t bytes;
        int output;                     // its index, or -1 for an input
        std::unique_ptr<Buffer> vector; // for a value that the function returns
    };

    void *locate(bool is_output, int index) override
    {
        const span &where = (is_output ? wanted.outputs : wanted.inputs)[index];
        const span &first = (is_output ? wanted.batch.outputs : wanted.batch.inputs)[index];
        void *device = nullptr;
        if (wanted.batch.calls)
            device = batch_memory + protocol_offset(&first, number);
        else if (note_error(__real_cudaMalloc(&device, where.bytes)))
            throw std::runtime_error("there is no room for the case on the device");
        callers_buffers().insert(device);
        slots.push_back(
            {device, shared_memory() + where.offset, where.bytes, is_output ? index : -1, nullptr});
        return device;
    }

    Buffer &attach(bool is_output, int index, const Factory &factory) override
    {
        if (!is_output)
            throw std::logic_error("the problem's adapter is written for the host style");
        locate(true, index);
        slots.back().vector = factory(slots.back().bytes);
        return *slots.back().vector;
    }

    const request wanted;
    const uint32_t number;
    std::vector<Slot> slots;
    std::function<void()> function;
};

// Not destroyed at exit, when CUDA may be gone.
std::vector<std::unique_ptr<DeviceCall>> &calls()
{
    static auto *instance = new std::vector<std::unique_ptr<DeviceCall>>;
    return *instance;
}

void map_batch(const shared_batch &batch)
{
    cudaIpcMemHandle_t handle;
    static_assert(sizeof handle == sizeof batch.handle);
    memcpy(&handle, batch.handle, sizeof handle);
    void *memory = nullptr;
    if (note_error(cudaIpcOpenMemHandle(&memory, handle, cudaIpcMemLazyEnablePeerAccess)))
        throw std::runtime_error("cannot map the grader's device memory");
    batch_memory = static_cast<char *>(memory);
}

// The default stream keeps calls in order by itself, and then the host's pace does not count.
void run_batch()
{
    for (auto &call : calls()) {
        if (device_has_streams() && call != calls().front())
            note_error(cudaDeviceSynchronize());
        call->run();
    }
    device_finish_call();
}

void run_single(DeviceCall &call)
{
    call.copy_in();
    backend_prepare();
    backend_before_call();
    call.run();
    device_finish_call();
    backend_after_call();
    call.copy_out();
}

} // namespace

void cugrade::device_call_prepare()
{
    const request &wanted = shared_mailbox().request;
    calls().clear();
    if (!batch_memory)
        pool_trim();
    if (!batch_memory && wanted.batch.calls)
        map_batch(wanted.batch);
    do
        calls().push_back(std::make_unique<DeviceCall>(wanted, calls().size()));
    while (calls().size() < wanted.batch.calls);
}

void cugrade::device_call_run()
{
    if (batch_memory)
        run_batch();
    else
        run_single(*calls().front());
}

void cugrade::device_call_let_go()
{
    calls().clear();
    if (batch_memory)
        cudaIpcCloseMemHandle(batch_memory);
    batch_memory = nullptr;
}
