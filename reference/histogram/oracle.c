#include "declared.h"

ORACLE
{
    for (int64_t i = 0; i < n; i++)
        counts[data[i]]++;
}
