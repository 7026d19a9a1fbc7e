#include "declared.h"

/* Columns are taken several at a time, so that a cache line of the input is read once. */
enum { STRIP = 16 };

ORACLE_FOR(strip, howmany(cols, STRIP))
{
    for (int64_t row = 0; row < rows; row++)
        for (int64_t col = strip * STRIP; col < MIN((strip + 1) * STRIP, cols); col++)
            out[col * rows + row] = in[row * cols + col];
}
