/* A small database that travels between hosts as one file: a result, or a batch for Slurm.
 *
 * SQLite cannot be trusted on a shared disk. So it works only on a local copy, and the file on the
 * shared disk is read or replaced whole. Start with {0}. */
#ifndef CUGRADE_PARCEL_H
#define CUGRADE_PARCEL_H

#include "base/scratch.h"
#include "store/store.h"

struct parcel {
    struct scratch scratch;
    char *path; /* of the local copy */
    struct store *store;
};

#define SCOPED_PARCEL SCOPED(parcel_close)

/* Makes a new database, and begins a transaction. Foreign keys are not enforced in it. */
int parcel_create(struct parcel *parcel, struct error *err);

/* Commits, and puts the file at `path`, whole or not at all. */
int parcel_send(struct parcel *parcel, const char *path, struct error *err);

/* Makes the local copy of the file at `path`. A failure says nothing about the file's content. */
int parcel_fetch(struct parcel *parcel, const char *path, struct error *err);

/* Opens that copy, bringing an older format up to date. */
int parcel_open(struct parcel *parcel, struct error *err);

void parcel_close(struct parcel *parcel);

#endif
