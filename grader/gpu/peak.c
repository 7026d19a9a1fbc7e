#include "gpu/peak.h"

#include "base/memory.h"

/* Multiply-adds for each multiprocessor and cycle, which the driver does not tell. Those of tensor
 * cores are for dense FP16; a GeForce does half as many if it adds in FP32. */
static const struct {
    int capability, single, tensor;
} UNITS[] = {
    {50, 128, 0},     {52, 128, 0},     {60, 64, 0},     {61, 128, 0},   {70, 64, 512},
    {75, 64, 512},    {80, 64, 1024},   {86, 128, 512},  {89, 128, 512}, {90, 128, 2048},
    {100, 128, 4096}, {103, 128, 4096}, {120, 128, 512},
};

/* Memory moves data on both edges of its clock. */
struct peak peak_of_memory(const struct gpu *gpu)
{
    const int *facts = gpu->facts;
    return (struct peak){2e-6 * facts[GPU_MEMORY_KHZ] * facts[GPU_BUS_BITS] / 8,
                         "peak memory bandwidth"};
}

struct peak peak_of_arithmetic(const struct gpu *gpu, size_t number_bytes)
{
    const int *facts = gpu->facts;
    double single = 0, tensor = 0;
    for (size_t i = 0; i < COUNT(UNITS); i++)
        if (UNITS[i].capability == gpu->capability) {
            single = UNITS[i].single;
            tensor = UNITS[i].tensor;
        }
    double each = 2e-6 * facts[GPU_CLOCK_KHZ] * facts[GPU_MULTIPROCESSORS];
    if (number_bytes == sizeof(double))
        return (struct peak){facts[GPU_DOUBLE_RATIO] ? each * single / facts[GPU_DOUBLE_RATIO] : 0,
                             "FP64 peak without tensor cores"};
    if (number_bytes == 2 && tensor)
        return (struct peak){each * tensor, "FP16 peak on tensor cores"};
    return (struct peak){each * single, "FP32 peak without tensor cores"};
}
