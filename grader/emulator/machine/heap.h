/* The heap behind the device's malloc and free. To the bounds check it is one allocation. */
#ifndef CUGRADE_EMULATOR_HEAP_H
#define CUGRADE_EMULATOR_HEAP_H

#include <stdbool.h>
#include <stdint.h>

/* These four are for the time between kernels. */
uint64_t heap_limit(void);
/* Fails once a kernel has had the heap, as on a GPU. */
bool heap_set_limit(uint64_t bytes);
void heap_prepare(void);
void heap_reset(void);

bool is_heap(uint64_t region_start);

/* 0 if the heap is full. */
uint64_t heap_allocate(uint64_t bytes);
/* False if address is not one that heap_allocate gave out. */
bool heap_free(uint64_t address);

#endif
