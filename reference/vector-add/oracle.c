#include "declared.h"

ORACLE_FOR(i, n)
{
    h_c[i] = h_a[i] + h_b[i];
}

BASELINE_FOR(i, n)
{
    h_c[i] = h_a[i] + h_b[i];
}
