#include "declared.h"

ORACLE_FOR(row, rows)
{
    for (int64_t col = 0; col < cols; col++)
        y[row] += (double)a[row * cols + col] * x[col];
}
