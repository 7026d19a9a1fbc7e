#include "declared.h"

ORACLE_FOR(row, nz *ny)
{
    int64_t z = row / ny, y = row % ny, plane = ny * nx, first = row * nx;
    for (int64_t i = first; i < first + nx; i++)
        out[i] = in[i];
    if (z == 0 || z == nz - 1 || y == 0 || y == ny - 1)
        return;
    for (int64_t i = first + 1; i < first + nx - 1; i++)
        out[i] = centre * in[i] + neighbour * ((double)in[i - 1] + in[i + 1] + in[i - nx] +
                                               in[i + nx] + in[i - plane] + in[i + plane]);
}
