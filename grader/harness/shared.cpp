// The runner's view of the memory that it shares with the grader.
#include <sys/mman.h>
#include <sys/stat.h>

#include "harness/harness.h"

namespace
{

// For a program that the grader did not start, as when a Makefile runs one.
mailbox unattended;

struct Mapping {
    char *base = reinterpret_cast<char *>(&unattended);
    size_t bytes = 0;

    Mapping()
    {
        struct stat status;
        void *mapped = MAP_FAILED;
        if (fstat(PROTOCOL_FD, &status) == 0)
            mapped =
                mmap(nullptr, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, PROTOCOL_FD, 0);
        if (mapped == MAP_FAILED)
            return;
        base = static_cast<char *>(mapped);
        bytes = status.st_size;
    }
};

const Mapping &mapping()
{
    static const Mapping instance;
    return instance;
}

} // namespace

bool cugrade::has_grader()
{
    return mapping().bytes;
}

mailbox &cugrade::shared_mailbox()
{
    return *reinterpret_cast<mailbox *>(mapping().base);
}

char *cugrade::shared_memory()
{
    return mapping().base;
}

size_t cugrade::shared_bytes()
{
    return mapping().bytes;
}

bool cugrade::is_shared(const void *pointer)
{
    return reinterpret_cast<uintptr_t>(pointer) - reinterpret_cast<uintptr_t>(mapping().base) <
           mapping().bytes;
}
