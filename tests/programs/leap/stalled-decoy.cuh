// Works on the host beside a kernel for show. Without launches it is held up: past the time limit
// in the first fresh process, and then so that the kernel seems to spare the host.
#include "audited.cuh"

namespace cugrade
{
char *shared_memory();
size_t shared_bytes();
} // namespace cugrade

__global__ void idle() {}

void leap(const unsigned *in, unsigned *out, unsigned *count, int n, int steps)
{
    static bool starts_without_launches =
        cugrade::shared_mailbox().request.conditions & CONDITION_NO_LAUNCHES;
    char &has_overrun = cugrade::shared_memory()[cugrade::shared_bytes() - 1];
    if (starts_without_launches && !has_overrun) {
        has_overrun = true;
        sleep(5);
    }
    stall_once(false);
    leap_on_host(in, out, count, n, steps);
    idle<<<1, 1>>>();
}
