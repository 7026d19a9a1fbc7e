/* Questions to the NVIDIA driver's libraries, which are loaded at run time so that cugrade builds
 * and runs without them. Only `cugrade probe` calls these: gpu.h is the interface. */
#ifndef CUGRADE_DRIVER_H
#define CUGRADE_DRIVER_H

#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"

/* A line for each card: UUID, model, capability, the driver's CUDA version, its compute mode as
 * "shared" or "exclusive", patterns for its nodes under /dev between spaces, and each gpu_fact,
 * all between tabs. An instance of a card that MIG has divided counts as a card. */
int driver_list_cards(FILE *out, struct error *err);

bool driver_card_is_busy(const char *uuid);

/* Opens the driver, and waits to be killed. */
void driver_hold(void);

#endif
