// ID:
// Name:
//
// Your solution. README.md has the full assignment; `make selfcheck ID=...` tests this file.
#include <cstddef>

typedef struct {
    int (*evaluate)(int *a, int degree, int x);
    const char *description;
} peval_fun_rec;

// Returns a[0] + a[1] x + ... + a[degree] x^degree, with 32-bit wrap-around.
static int poly_eval(int *a, int degree, int x)
{
    // TODO
    return 0;
}

// Every version is checked. The first is ranked on CPE, and the second on C10.
peval_fun_rec peval_fun_tab[] = {
    {poly_eval, "for CPE"},
    {poly_eval, "for C10"},
    {NULL, ""},
};

// Returns your own cubic at x. `make selfcheck ID=...` tells you its coefficients.
int const_poly_eval(int *unused, int unused2, int x)
{
    // TODO
    return 0;
}
