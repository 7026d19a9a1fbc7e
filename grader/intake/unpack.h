/* Turns what a student handed in into a folder of plain files.
 *
 * The content decides the format: tar or zip, 7z or rar, compressed in any usual way, or a bare
 * source file. libarchive parses it in the sandbox. Only regular files and folders are made, all of
 * them below the given folder, and nothing for which source_is_clutter holds. */
#ifndef CUGRADE_UNPACK_H
#define CUGRADE_UNPACK_H

#include "course/assignment.h"
#include "sandbox/sandbox.h"

struct unpacked {
    char *rejection;   /* the student's fault, in words for the student; otherwise NULL */
    bool wrong_format; /* it is not a gzipped tar named .tar.gz */

    /* The entries that were links, relative to the folder. One that led to a regular file in the
     * archive is now a copy of that file; any other is absent. */
    struct list links;

    struct list damaged; /* of a download: "PATH<tab>CAUSE" for each file that may not be whole */
};

#define SCOPED_UNPACKED SCOPED(unpacked_free)

/* Unpacks the file `upload`, which was handed in as `file_name`, into `folder`, making that if need
 * be. A file_name that ends with a slash stands for a folder that intake packed, which is never in
 * the wrong format. `jail` may be NULL. Returns -1 only for the machine's fault. */
int unpack_upload(const struct course *course, const struct jail *jail, const struct limits *limits,
                  const char *upload, const char *file_name, const char *folder,
                  struct unpacked *unpacked, struct error *err);

/* Unpacks a zip of many uploads. One that is past the limit for an archive is cut off there, to be
 * refused in its turn. With `only_names`, every file is left empty. */
int unpack_download(const struct course *course, const struct jail *jail,
                    const struct limits *limits, const char *zip, bool only_names,
                    const char *folder, struct unpacked *unpacked, struct error *err);

/* For unpack_upload: starts *unpacked, with a rejection if the upload is too large to be opened. */
int unpacked_begin(struct unpacked *unpacked, const struct limits *limits, const char *upload,
                   struct error *err);

void unpacked_free(struct unpacked *unpacked);

#endif
