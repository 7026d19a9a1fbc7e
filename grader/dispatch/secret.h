/* The secret from which hidden cases get their data. It is made on first use and kept with the
 * results, so that every student, late arrivals and regrades too, gets the same inputs. */
#ifndef CUGRADE_SECRET_H
#define CUGRADE_SECRET_H

#include <stdint.h>

#include "base/error.h"

struct secret {
    unsigned char key[32];
};

/* Makes RESULTS/secret unless it is there. Only the holder of the results' lock may. */
int secret_make(const char *results_path, struct error *err);
int secret_load(struct secret *secret, const char *results_path, struct error *err);

/* For struct seeds. It is a keyed hash: a runner that works out one input's seed from the input
 * learns nothing of the next. */
uint64_t secret_derive(const void *secret, const char *label);

#endif
