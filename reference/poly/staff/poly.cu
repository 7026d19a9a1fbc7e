// The staff's versions. Both run on the CPU: a launch alone costs as much as 20,000 terms do there.
#include <cstddef>

struct peval_fun_rec {
    int (*evaluate)(int *a, int degree, int x);
    const char *description;
};

// Horner's rule is one chain of multiply and add, each waiting four cycles for the last. LANES
// chains in x^LANES are independent, and fill enough vector registers to hide that wait.
constexpr int LANES = 64;

#if defined(__x86_64__) && !defined(__CUDA_ARCH__)
__attribute__((target_clones("avx2", "default"), optimize("O3")))
#endif
static int
evaluateLong(int *a, int degree, int x)
{
    unsigned stride = x, sums[LANES] = {};
    for (int power = 1; power < LANES; power *= 2)
        stride *= stride;

    int at = degree - degree % LANES;
    for (int lane = 0; at + lane <= degree; lane++)
        sums[lane] = a[at + lane];
    while ((at -= LANES) >= 0)
        for (int lane = 0; lane < LANES; lane++)
            sums[lane] = sums[lane] * stride + a[at + lane];

    // Folding neighbours, with x, x^2, x^4 and so on, leaves the value in the first.
    unsigned power = x;
    for (int left = LANES / 2; left; left /= 2, power *= power)
        for (int lane = 0; lane < left; lane++)
            sums[lane] = sums[2 * lane] + sums[2 * lane + 1] * power;
    return sums[0];
}

// At degree 10 there is no loop to pay for: two short chains in x^2, the even and the odd terms.
static int evaluateShort(int *a, int degree, int x)
{
    if (degree != 10)
        return evaluateLong(a, degree, x);
    unsigned square = unsigned(x) * x;
    unsigned even =
        ((((a[10] * square + a[8]) * square + a[6]) * square + a[4]) * square + a[2]) * square +
        a[0];
    unsigned odd = (((a[9] * square + a[7]) * square + a[5]) * square + a[3]) * square + a[1];
    return even + odd * x;
}

peval_fun_rec peval_fun_tab[] = {
    {evaluateLong, "64 chains of Horner's rule, in vector registers"},
    {evaluateShort, "degree 10 written out"},
    {NULL, ""},
};
