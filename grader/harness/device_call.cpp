// The device style: the student's function gets pointers to device memory.
#include <stdexcept>

#include "harness/adapter.h"
#include "harness/harness.h"

using namespace cugrade;

extern "C" {
cudaError_t __real_cudaMalloc(void **, size_t);
cudaError_t __real_cudaFree(void *);
}

namespace
{

// Once the caller's own memory is out of reach, as after cudaDeviceReset, no call can follow.
void insist(cudaError_t error)
{
    if (note_error(error))
        shared_mailbox().reply.broken = true;
}

// Each buffer is an allocation of its own and of its exact size, so that a checker sees an overrun.
class DeviceCall : public Call
{
  public:
    explicit DeviceCall(const request &wanted) : wanted(wanted)
    {
        function = bind(*this);
    }

    ~DeviceCall() override
    {
        for (Slot &slot : slots)
            __real_cudaFree(slot.device);
    }

    int64_t arg(int index) const override
    {
        return wanted.args[index];
    }

    void copy_in()
    {
        for (Slot &slot : slots)
            insist(cudaMemcpy(slot.device, slot.shared, slot.bytes, cudaMemcpyHostToDevice));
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
        const span &where = is_output ? wanted.outputs[index] : wanted.inputs[index];
        void *device = nullptr;
        if (note_error(__real_cudaMalloc(&device, where.bytes)))
            throw std::runtime_error("there is no room for the case on the device");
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
    std::vector<Slot> slots;
    std::function<void()> function;
};

// Not destroyed at exit, when CUDA may be gone.
DeviceCall *current;

} // namespace

void cugrade::device_call_prepare()
{
    delete current;
    current = nullptr;
    pool_trim();
    current = new DeviceCall(shared_mailbox().request);
}

void cugrade::device_call_run()
{
    current->copy_in();
    backend_prepare();
    backend_before_call();
    current->run();
    device_finish_call();
    backend_after_call();
    current->copy_out();
}
