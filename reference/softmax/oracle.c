#include "declared.h"

PREPARE_FOR(row, mask == LEADING ? rows : 0)
{
    for (int64_t col = (int64_t)(random_bits(seed, row) % cols); col > 0; col--)
        x[row * cols + col - 1] = -INFINITY;
}

ORACLE_FOR(row, rows)
{
    const float *in = &x[row * cols];
    double *out = &y[row * cols], most = -INFINITY, sum = 0;
    for (int64_t col = 0; col < cols; col++)
        most = MAX(most, in[col]);
    for (int64_t col = 0; col < cols; col++)
        sum += out[col] = exp(in[col] - most);
    for (int64_t col = 0; col < cols; col++)
        out[col] /= sum;
}
