// A std::vector cannot adopt memory, but it takes what operator new gives it.
//
// These are weak, so that a student may have their own. The vectors then lie elsewhere, and
// call.cpp copies.
#include <cstdlib>
#include <new>

#include "harness/harness.h"

namespace
{

thread_local void *next_storage;
thread_local size_t next_bytes;

} // namespace

void cugrade::place_next(void *storage, size_t bytes)
{
    next_storage = storage;
    next_bytes = bytes;
}

__attribute__((weak)) void *operator new(size_t bytes)
{
    void *block = next_storage && bytes == next_bytes ? next_storage : malloc(bytes ? bytes : 1);
    if (!block)
        throw std::bad_alloc();
    if (block == next_storage)
        next_storage = nullptr;
    return block;
}

__attribute__((weak)) void operator delete(void *block) noexcept
{
    if (!cugrade::is_shared(block))
        free(block);
}

__attribute__((weak)) void operator delete(void *block, size_t) noexcept
{
    operator delete(block);
}
