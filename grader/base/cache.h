/* Files that are costly to make, and are kept for later: compiled objects, the oracles' answers.
 *
 * Each has its hash beside it, in PATH.sum. A file that does not match counts as absent, so its
 * owner makes it again. That covers a power cut, a full disk and a half-finished copy alike, and
 * nothing here waits for the disk. The hash notices accidents, and is no defence against forgery.
 */
#ifndef CUGRADE_CACHE_H
#define CUGRADE_CACHE_H

#include <stdbool.h>

#include "base/buffer.h"

/* Whether the file is there, just as it was kept. */
bool cache_holds(const char *path);

/* Keeps a copy of the file `from`. */
int cache_keep(const char *from, const char *path, struct error *err);

/* The same two for bytes. `content` must be empty, and stays so unless the file is whole. */
bool cache_read(const char *path, size_t max_bytes, struct buffer *content);
int cache_write(const char *path, const void *bytes, size_t count, struct error *err);

/* From now on the file counts as absent. */
void cache_drop(const char *path);

#endif
