#include "declared.h"

enum { MODULUS = 100 };

/* The oracle may take the short cut that the lab forbids. */
ORACLE_FOR(i, n)
{
    h_result[i] = (int)((h_b[i] + h_a[i] * repeats) % MODULUS);
}

BASELINE_FOR(i, n)
{
    int value = h_b[i];
    for (int64_t done = 0; done < repeats; done++)
        value = (value + h_a[i]) % MODULUS;
    h_result[i] = value;
}
