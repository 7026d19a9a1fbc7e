/* Global memory: every allocation that a kernel may touch.
 *
 * A device pointer is an address at which nothing is mapped, so that the host faults on it as it
 * does with a real card; the bytes lie elsewhere. Allocations come out of 2 MiB pages, like the
 * driver's: a fresh page reads as zero, a reused block keeps what it held, and a stray access
 * within a page in use is no fault. Unlike the driver's they never touch, so that an overrun is
 * seen. Regions change only while no kernel runs. */
#ifndef CUGRADE_EMULATOR_REGIONS_H
#define CUGRADE_EMULATOR_REGIONS_H

#include <stdbool.h>
#include <stdint.h>

enum region_kind {
    REGION_DEVICE,
    REGION_VARIABLE, /* also the heap of the device's malloc */
    REGION_MANAGED,
    REGION_MANAGED_VARIABLE,
    REGION_PINNED,
    REGION_REGISTERED,
};

struct region {
    uint64_t start, bytes;
    char *host; /* where the bytes are */
    enum region_kind kind;
    void *note; /* the checks' own */
};

/* Whether host code can reach it without a copy. */
static inline bool region_is_hosts(const struct region *region)
{
    return !region || region->kind >= REGION_MANAGED;
}

/* The pointers that these return hold until the next change. */

/* Ends in needs_gpu if the emulator has no room. */
const struct region *region_allocate(enum region_kind kind, uint64_t bytes);
/* NULL if any of it is known already. */
const struct region *region_register(void *host, uint64_t bytes);
void region_set_note(const struct region *region, void *note);
void region_free(const struct region *region);
/* All but the variables. */
void regions_reset(void);

const struct region *region_at(uint64_t address);
/* Only its start and size, and only if it is among the last few to be freed. */
const struct region *region_freed_at(uint64_t address);
/* The nearest region whose pages hold address, if any does. */
const struct region *region_beside(uint64_t address);
/* Whether address is in the range of device pointers, allocated or not. */
bool is_device_address(uint64_t address);
/* Or in that of managed and pinned memory. */
bool is_zone_address(uint64_t address);
uint64_t regions_device_bytes(void);
/* False once the program has a handler of its own for SIGSEGV. */
bool host_faults_are_heard(void);

#endif
