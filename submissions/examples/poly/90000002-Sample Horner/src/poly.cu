/* 学号：90000002
 * 姓名：Sample Horner
 *
 * A sample submission: Horner's rule for both measures. */
#include <cstddef>

typedef struct {
    int (*evaluate)(int *a, int degree, int x);
    const char *description;
} peval_fun_rec;

static int horner(int *a, int degree, int x)
{
    unsigned value = 0;
    for (int i = degree; i >= 0; i--)
        value = value * x + a[i];
    return value;
}

peval_fun_rec peval_fun_tab[] = {{horner, "Horner"}, {horner, "Horner again"}, {NULL, ""}};

int const_poly_eval(int *, int, int x)
{
    unsigned u = x;
    return 64 + u * (75 + u * (42 + u * 33));
}
