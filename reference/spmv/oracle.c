#include "declared.h"

enum { GROUP = 32 };

/* A group of rows shares out its entries along a power curve, every other group backwards. */
static int64_t ragged_start(int64_t row, int64_t rows, int64_t per_row, uint64_t seed)
{
    int64_t group = row / GROUP, first = group * GROUP, size = MIN(GROUP, rows - first);
    double along = (double)(row - first) / (double)size, base = group % 2 ? 1 - along : along;
    double curve = base * base;
    for (uint64_t power = random_bits(seed, group) % 7; power > 0; power--)
        curve *= base;
    return first * per_row + (int64_t)((group % 2 ? 1 - curve : curve) * (double)(size * per_row));
}

static int64_t start_of(int64_t row, int64_t rows, int64_t cols, int64_t per_row, int lengths,
                        uint64_t seed)
{
    if (lengths == EVEN || row == rows)
        return row * per_row;
    if (lengths == RAGGED)
        return ragged_start(row, rows, per_row, seed);
    int64_t longest = MIN(cols, rows * per_row / 2), is_past = row > (int64_t)(seed % rows);
    return (rows * per_row - longest) * (row - is_past) / (rows - 1) + is_past * longest;
}

/* Each entry has a stretch of the band to itself, so a row's columns ascend. */
PREPARE_FOR(row, rows)
{
    int64_t begin = start_of(row, rows, cols, per_row, lengths, seed);
    int64_t end = start_of(row + 1, rows, cols, per_row, lengths, seed);
    row_start[row + 1] = (int)end;
    int64_t width = MIN(cols, MAX(band, end - begin)), stretch = width / MAX(end - begin, 1);
    int64_t left = MAX(0, MIN(row * cols / rows - width / 2, cols - width));
    for (int64_t i = begin; i < end; i++, left += stretch)
        columns[i] = (int)(left + ((random_bits(~seed, i) >> 32) * stretch >> 32));
}

ORACLE_FOR(row, rows)
{
    for (int64_t i = row_start[row]; i < row_start[row + 1]; i++)
        y[row] += (double)values[i] * x[columns[i]];
}
