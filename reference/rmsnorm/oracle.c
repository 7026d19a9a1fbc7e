#include "declared.h"

ORACLE_FOR(row, rows)
{
    const T *in = &x[row * cols];
    double squares = 0;
    for (int64_t col = 0; col < cols; col++)
        squares += (double)in[col] * in[col];
    double factor = 1 / sqrt(squares / (double)cols + epsilon);
    for (int64_t col = 0; col < cols; col++)
        y[row * cols + col] = in[col] * factor * weight[col];
}
