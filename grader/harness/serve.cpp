// The runner's end of protocol.h, for functions and whole programs alike.
#include <poll.h>
#include <sched.h>
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <new>

#include "harness/harness.h"

using namespace cugrade;

namespace
{

// As init of its namespace a runner ignores the signals that it sends itself, such as abort's.
// This runs ahead of the student's constructors, which may already abort.
__attribute__((constructor(101))) void exit_on_signals()
{
    if (!has_grader())
        return;
    for (int number : {SIGABRT, SIGSEGV, SIGFPE, SIGILL, SIGBUS, SIGTERM, SIGINT, SIGXFSZ}) {
        struct sigaction now;
        if (sigaction(number, nullptr, &now) == 0 && now.sa_handler == SIG_DFL)
            signal(number, [](int caught) { _exit(128 + caught); });
    }
}

// Spinning costs nothing, since the grader stops the process as soon as it has an answer.
uint32_t next_request(uint32_t answered)
{
    for (uint32_t spins = 1;; spins++) {
        uint32_t asked = __atomic_load_n(&shared_mailbox().asked, __ATOMIC_ACQUIRE);
        if (asked != answered)
            return asked;
        if (spins % (1 << 14))
            continue;
        pollfd output = {STDERR_FILENO, 0, 0};
        if (poll(&output, 1, 0) > 0 && (output.revents & POLLERR))
            _exit(0); // The grader is gone.
        sched_yield();
    }
}

} // namespace

void cugrade::serve_start()
{
    // What was printed just before a crash is what a student most wants to see.
    setvbuf(stdout, nullptr, _IOLBF, 0);
    device_start();
}

action cugrade::serve_answer()
{
    static uint32_t number = 1;
    std::cout.flush();
    __atomic_store_n(&shared_mailbox().answered, number, __ATOMIC_RELEASE);
    number = next_request(number);
    return static_cast<action>(shared_mailbox().request.action);
}

void cugrade::serve(const std::function<void()> &work)
{
    reply &reply = shared_mailbox().reply;
    try {
        work();
        return;
    } catch (const std::bad_alloc &) {
        reply.out_of_memory = true;
    } catch (const std::exception &thrown) {
        note(reply.exception, thrown.what());
    } catch (...) {
    }
    note(reply.exception, reply.out_of_memory ? "std::bad_alloc" : "not a std::exception");
    exit(1);
}
