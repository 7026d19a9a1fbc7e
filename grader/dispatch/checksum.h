/* The SHA-256 of a file, which is read in pieces. */
#ifndef CUGRADE_CHECKSUM_H
#define CUGRADE_CHECKSUM_H

#include "base/error.h"

struct checksum {
    char hex[65];
};

int checksum_file(const char *path, struct checksum *checksum, struct error *err);

#endif
