#include "declared.h"

ORACLE_FOR(y, height)
{
    int64_t side = 2 * radius + 1;
    for (int64_t i = MAX(-radius, -y); i <= MIN(radius, height - 1 - y); i++)
        for (int64_t j = -radius; j <= radius; j++) {
            double factor = filter[(radius + i) * side + radius + j];
            for (int64_t x = MAX(0, -j); x < MIN(width, width - j); x++)
                out[y * width + x] += factor * image[(y + i) * width + x + j];
        }
}
