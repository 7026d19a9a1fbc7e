/* The right answer, in plain C. The function's parameters and the case's keys are in scope. */
#include "declared.h"

ORACLE_FOR(i, n)
{
    h_y[i] = h_x[i] * h_x[i];
}
