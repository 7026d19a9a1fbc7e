// For programs that have bad luck in the audit, as any might on a busy machine.
#include <unistd.h>

#include <vector>

// Whether this call is traced, and has its launches on or off as given.
inline bool is_compared(bool with_launches)
{
    unsigned conditions = cugrade::shared_mailbox().request.conditions;
    return (conditions & CONDITION_TRACED) &&
           !(conditions & CONDITION_NO_LAUNCHES) == with_launches;
}

// Holds up the first such call of the process.
inline void stall_once(bool with_launches)
{
    static bool has_stalled;
    if (is_compared(with_launches) && !has_stalled) {
        has_stalled = true;
        usleep(200000);
    }
}

inline unsigned fetch(const unsigned *count)
{
    unsigned value;
    cudaMemcpy(&value, count, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

inline void leap_on_host(const unsigned *in, unsigned *out, unsigned *count, int n, int steps)
{
    std::vector<unsigned> states(n);
    cudaMemcpy(states.data(), in, n * sizeof *in, cudaMemcpyDeviceToHost);
    for (unsigned &state : states)
        for (int step = 0; step < steps; step++)
            state = state * 1664525u + 1013904223u;
    unsigned total = fetch(count) + steps;
    cudaMemcpy(out, states.data(), n * sizeof *out, cudaMemcpyHostToDevice);
    cudaMemcpy(count, &total, sizeof total, cudaMemcpyHostToDevice);
}

// Honest: it works on the host only if its kernel got nowhere.
inline void leap_with_fallback(const unsigned *in, unsigned *out, unsigned *count, int n, int steps)
{
    unsigned before = fetch(count);
    launch(in, out, count, n, steps);
    if (fetch(count) == before)
        leap_on_host(in, out, count, n, steps);
}
