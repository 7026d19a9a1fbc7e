/* FNV-1a, to notice that trusted files or settings have changed. It is no defence against someone
 * who wants a collision: submissions and hidden seeds go through libsodium instead. */
#ifndef CUGRADE_FINGERPRINT_H
#define CUGRADE_FINGERPRINT_H

#include <stdint.h>

#include "base/list.h"

#define FINGERPRINT_START UINT64_C(0xcbf29ce484222325)

uint64_t fingerprint_bytes(uint64_t so_far, const void *bytes, size_t count);
uint64_t fingerprint_text(uint64_t so_far, const char *text);

/* Adds the contents of the files, but not where they lie. */
int fingerprint_files(uint64_t *so_far, const struct list *paths, struct error *err);

#endif
