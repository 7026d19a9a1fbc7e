// The backend for runners that are linked with the emulator: passes on what it reports.
#include "emulator/emulator.h"
#include "harness/harness.h"

using namespace cugrade;

namespace
{

std::map<std::string, uint64_t> costs;

void report(emulator_event event, const char *text)
{
    reply &reply = shared_mailbox().reply;
    note(event == EMULATOR_WARNING ? reply.warning
         : event == EMULATOR_FAULT ? reply.fault
                                   : reply.needs_gpu,
         text);
}

void found(const emulator_finding *finding)
{
    reply &reply = shared_mailbox().reply;
    if (reply.mistake_count >= PROTOCOL_MAX_MISTAKES)
        return;
    reported_mistake &mistake = reply.mistakes[reply.mistake_count++];
    mistake.is_hint = finding->is_hint;
    note(mistake.rule, finding->rule);
    note(mistake.cause, finding->cause);
    note(mistake.text, finding->text);
    note(mistake.cure, finding->cure);
}

void kernel_began()
{
    __atomic_store_n(&shared_mailbox().emulating, 1, __ATOMIC_RELAXED);
}

void kernel_ended(const char *name, uint64_t thread_instructions)
{
    __atomic_store_n(&shared_mailbox().emulating, 0, __ATOMIC_RELAXED);
    if (under(CONDITION_TRACED)) {
        costs[name] += thread_instructions;
        shared_mailbox().reply.trace.launches++;
    }
}

// Ahead of the student's constructors, which may already ask for what the emulator lacks.
__attribute__((constructor(101))) void observe()
{
    emulator_observer observer = {report, kernel_began, kernel_ended, nullptr};
    if (under(CONDITION_CHECKED)) {
        observer.found = found;
        emulator_listen("checks");
    }
    if (under(CONDITION_COUNTED))
        emulator_listen("work");
    emulator_observe(&observer);
}

} // namespace

void cugrade::backend_prepare() {}

void cugrade::backend_before_call()
{
    costs.clear();
    emulator_set_budget(shared_mailbox().request.instruction_budget);
}

void cugrade::backend_adopt(const void *device, bool is_written)
{
    emulator_adopt(device, is_written);
}

void cugrade::backend_after_call()
{
    emulator_finish();
    shared_mailbox().reply.instructions = emulator_budget_spent();
    emulator_work work = emulator_work_done();
    shared_mailbox().reply.work = {work.launches,      work.read_bytes,     work.up_bytes,
                                   work.down_bytes,    work.host_ns,        work.host_steps,
                                   work.late_up_bytes, work.late_host_steps};
    if (under(CONDITION_TRACED))
        trace_report_kernels(costs, shared_mailbox().reply.trace);
}
