#include "declared.h"

ORACLE
{
    /* Each element is written, and overwritten unless it is kept: a branch would be a coin toss. */
    for (int64_t i = 0; i < n; i++) {
        kept[*count] = x[i];
        *count += x[i] > 0;
    }
}
