// Carries buffers between the shared memory and the vectors that the student's function gets.
#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "harness/adapter.h"
#include "harness/harness.h"

using namespace cugrade;

namespace
{

struct Slot {
    std::unique_ptr<Buffer> vector;
    char *shared;
    size_t bytes;
    int output; // its index, or -1 for an input
    bool was_placed;

    bool is_in_place() const
    {
        return vector->data() == shared && vector->bytes() == bytes;
    }
};

class SharedCall : public Call
{
  public:
    explicit SharedCall(const request &wanted) : wanted(wanted)
    {
        function = bind(*this);
    }

    int64_t arg(int index) const override
    {
        return wanted.args[index];
    }

    // A student who assigns to an output takes its vector away from the shared memory.
    bool serves(const request &next) const
    {
        return next.binding == wanted.binding &&
               std::all_of(slots.begin(), slots.end(), [](const Slot &slot) {
                   return slot.was_placed ? slot.is_in_place() : slot.vector->bytes() == slot.bytes;
               });
    }

    uint64_t binding() const
    {
        return wanted.binding;
    }

    void run()
    {
        for (Slot &slot : slots)
            if (!slot.is_in_place() && slot.bytes)
                memcpy(slot.vector->data(), slot.shared, slot.bytes);
        backend_before_call();
        function();
        device_finish_call();
        backend_after_call();
        for (Slot &slot : slots)
            if (slot.output >= 0)
                hand_back(slot);
    }

  private:
    static void hand_back(Slot &slot)
    {
        shared_mailbox().reply.output_bytes[slot.output] = slot.vector->bytes();
        if (!slot.is_in_place() && slot.vector->bytes() == slot.bytes && slot.bytes)
            memmove(slot.shared, slot.vector->data(), slot.bytes);
    }

    Buffer &attach(bool is_output, int index, const Factory &factory) override
    {
        const span &where = is_output ? wanted.outputs[index] : wanted.inputs[index];
        Slot slot = {nullptr, shared_memory() + where.offset, where.bytes, is_output ? index : -1,
                     false};
        if (wanted.conditions & CONDITION_TIMED)
            place_next(slot.shared, slot.bytes);
        slot.vector = factory(slot.bytes);
        place_next(nullptr, 0);
        slot.was_placed = slot.is_in_place();
        slots.push_back(std::move(slot));
        return *slots.back().vector;
    }

    void *locate(bool, int) override
    {
        throw std::logic_error("the problem's adapter is written for `style = device`");
    }

    const request wanted;
    std::vector<Slot> slots;
    std::function<void()> function;
};

// Not destroyed at exit, when the student's code may still be using its vectors.
SharedCall *current;

} // namespace

void cugrade::call_prepare()
{
    const request &wanted = shared_mailbox().request;
    if (under(CONDITION_TIMED))
        pin_shared_memory();
    if (current && current->binding() != wanted.binding)
        pool_trim();
    if (!current || !current->serves(wanted)) {
        delete current;
        current = nullptr;
        current = new SharedCall(wanted);
    }
    backend_prepare();
}

void cugrade::call_run()
{
    current->run();
}
