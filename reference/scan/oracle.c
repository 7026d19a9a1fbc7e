#include "declared.h"

ORACLE
{
    for (int64_t i = 1; i < n; i++)
        y[i] = y[i - 1] + x[i - 1];
}
