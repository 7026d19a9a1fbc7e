// The life of a whole program as a runner: start CUDA off the clock, then serve one call, of the
// student's main. It takes the place of main.cpp, call.cpp and placement.cpp.
#include "harness/harness.h"

using namespace cugrade;

extern "C" int __real_main(int argc, char **argv, char **environment);
extern "C" [[noreturn]] void __real_exit(int status);

const bool cugrade::is_whole_program = true;

namespace
{

const volatile char MARK[] = PROTOCOL_PROGRAM_MARK;

bool is_in_main;

// Stops the clock before CUDA is torn down, which takes as long as starting it.
void finish()
{
    if (!is_in_main)
        return;
    is_in_main = false;
    fflush(nullptr);
    device_finish_call();
    backend_after_call();
    serve_answer();
}

} // namespace

extern "C" int __wrap_main(int argc, char **argv, char **environment)
{
    // Reading the mark keeps it in the program. Without a grader, a Makefile is running a tool.
    if (!MARK[0] || !has_grader())
        return __real_main(argc, argv, environment);
    serve_start();
    serve_answer();
    backend_prepare();
    serve_answer();

    int status = 0;
    is_in_main = true;
    backend_before_call();
    serve([&] { status = __real_main(argc, argv, environment); });
    finish();
    return status;
}

extern "C" void __wrap_exit(int status)
{
    finish();
    __real_exit(status);
}
