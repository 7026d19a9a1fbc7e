// How the parts of the harness reach each other. The harness is linked into each runner with the
// student's object and one problem's adapter, and gets the student's calls of a few CUDA functions
// through the linker's --wrap (compile/link.c has the list).
#pragma once

#include <cuda_runtime_api.h>

#include <cstdio>
#include <functional>
#include <map>
#include <set>
#include <string>

#include "harness/protocol.h"

namespace cugrade
{

// main.cpp or program.cpp, whichever is linked.
extern const bool is_whole_program;

// serve.cpp. An answer is to the request in hand, and returns with the next.
void serve_start();
action serve_answer();
void serve(const std::function<void()> &work);

// shared.cpp. These work from the first static constructor on, which may be the student's.
bool has_grader();
mailbox &shared_mailbox();
char *shared_memory();
size_t shared_bytes();
bool is_shared(const void *pointer);

inline bool under(condition wanted)
{
    return shared_mailbox().request.conditions & wanted;
}

// Keeps the first text that a field of the reply is given.
template <size_t BYTES>
void note(char (&field)[BYTES], const char *text)
{
    if (!field[0])
        snprintf(field, sizeof field, "%s", text);
}

// device.cpp
cudaError_t note_error(cudaError_t error);
void device_start();
void device_finish_call();
bool device_has_streams(); // whether the program has ever created one

// placement.cpp: the next operator new of that size on this thread returns `storage`.
void place_next(void *storage, size_t bytes);

// pool.cpp
void pin_shared_memory();
void pool_trim();
void pool_forget();
// The device pointers that the function is given, which it cannot free.
std::set<const void *> &callers_buffers();

// call.cpp
void call_prepare();
void call_run();

// device_call.cpp: the same under CONDITION_ON_DEVICE.
void device_call_prepare();
void device_call_run();
void device_call_let_go();

// gpu.cpp or emulated.cpp, whichever is linked.
void backend_prepare();
void backend_before_call();
void backend_after_call();
// The allocation is the harness's own, and holds an input if `is_written`.
void backend_adopt(const void *device, bool is_written);

// trace.cpp
void trace_report_kernels(const std::map<std::string, uint64_t> &costs, trace &out);

} // namespace cugrade
