// The life of a whole program as a runner: start CUDA off the clock, then serve one call, of the
// student's main. It takes the place of main.cpp, call.cpp and placement.cpp.
#include <cstdlib>

#include "harness/harness.h"

using namespace cugrade;

extern "C" int __real_main(int argc, char **argv, char **environment);

const bool cugrade::is_whole_program = true;

namespace
{

const volatile char MARK[] = PROTOCOL_PROGRAM_MARK;

// Stops the clock before CUDA is torn down, which takes as long as starting it.
void finish()
{
    static bool finished;
    if (finished)
        return;
    finished = true;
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

    // For a main that calls exit. Registered last, it runs before CUDA's and CUPTI's own handlers.
    atexit(finish);
    int status = 0;
    backend_before_call();
    serve([&] { status = __real_main(argc, argv, environment); });
    finish();
    return status;
}
