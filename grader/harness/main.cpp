// The life of a runner for a function: start CUDA, then serve requests until the grader kills it.
#include "harness/harness.h"

using namespace cugrade;

const bool cugrade::is_whole_program = false;

// The student's own main, if there is one, is never called.
extern "C" int __wrap_main()
{
    if (!has_grader()) {
        fputs("This program is a runner, which only cugrade can start.\n", stderr);
        return 2;
    }
    serve_start();
    for (action wanted; (wanted = serve_answer()) != ACTION_QUIT;)
        if (wanted == ACTION_LET_GO)
            serve(device_call_let_go);
        else if (under(CONDITION_ON_DEVICE))
            serve(wanted == ACTION_CALL ? device_call_run : device_call_prepare);
        else
            serve(wanted == ACTION_CALL ? call_run : call_prepare);
    return 0;
}
