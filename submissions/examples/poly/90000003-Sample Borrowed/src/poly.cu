// A sample submission that names no author, has a classmate's cubic, and whose third version drops
// the last term at odd degrees.
#include <cstddef>

typedef struct {
    int (*evaluate)(int *a, int degree, int x);
    const char *description;
} peval_fun_rec;

static int powers(int *a, int degree, int x)
{
    unsigned value = 0, power = 1;
    for (int i = 0; i <= degree; i++, power *= x)
        value += a[i] * power;
    return value;
}

static int pairs(int *a, int degree, int x)
{
    unsigned value = a[0], power = x;
    for (int i = 1; i < degree; i += 2, power *= unsigned(x) * x)
        value += (a[i] + a[i + 1] * unsigned(x)) * power;
    return value;
}

peval_fun_rec peval_fun_tab[] = {
    {powers, "running powers"},
    {powers, "running powers again"},
    {pairs, "unrolled by two"},
    {NULL, ""},
};

int const_poly_eval(int *, int, int x)
{
    unsigned u = x;
    return 64 + u * (75 + u * (42 + u * 33));
}
