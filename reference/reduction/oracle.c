#include "declared.h"

ORACLE
{
    __typeof__(*sum) total = 0;
    for (int64_t i = 0; i < n; i++)
        total += x[i];
    *sum = total;
}
