/* Inside intake: the copies in RESULTS/uploads, each named by its SHA-256. */
#ifndef CUGRADE_UPLOADS_H
#define CUGRADE_UPLOADS_H

#include "intake/intake.h"

/* What the functions below return, with *err filled, if one upload is at fault and the rest may go
 * on. They return -1 if no copy can be written. */
enum { UPLOAD_UNREADABLE = 1 };

struct uploads {
    const struct results *results;
    int64_t most_bytes; /* a copy is cut off just past this, which is enough to have it refused */
};

struct digest {
    char hex[65];
};

struct uploads uploads_of(const struct intake *intake);

/* Keeps a file as it is. A folder, less its clutter, becomes a tar that has neither times nor
 * owners, so that the same content always has the same digest. */
int uploads_add(const struct uploads *uploads, const char *path, struct digest *digest,
                struct error *err);

/* The same, but reads nothing that has not changed since the last time. */
int uploads_add_if_new(const struct uploads *uploads, const char *path, struct digest *digest,
                       struct error *err);

/* Packs uploads that are already kept into one, under the given names. */
int uploads_bundle(const struct uploads *uploads, const struct list *names,
                   const struct list *digests, struct digest *digest, struct error *err);

/* The key of a file or folder in the table known_files. Under another `purpose` it is another. */
int uploads_signature(const struct uploads *uploads, const char *path, const char *purpose,
                      struct digest *signature, struct error *err);

/* Writes and reads that table, during a scan. */
void uploads_remember(const struct uploads *uploads, const char *signature, const char *member,
                      const char *sha256);
bool uploads_recall(const struct uploads *uploads, const char *signature, const char *member,
                    struct digest *digest);

/* Notes that the copy, which a scan has just made, is whole. */
void uploads_trust(const struct uploads *uploads, const char *sha256);

/* Whether the copy is there and whole. One that has not changed since it was last read is not read
 * again, unless judging has had trouble with it. */
bool uploads_has(const struct uploads *uploads, const char *sha256);

/* The same by reading all of it, also outside a scan. */
bool uploads_is_whole(const struct uploads *uploads, const char *sha256);

#endif
