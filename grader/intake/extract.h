/* Inside the unpacker: the part that runs in the sandbox, as `cugrade extract`.
 *
 * It reads standard input and writes below the current folder. Each line that it prints is one of
 * the words below and a text. It fails only if the machine does. */
#ifndef CUGRADE_EXTRACT_H
#define CUGRADE_EXTRACT_H

#include <stdint.h>

#include "base/error.h"

#define EXTRACT_REJECTED "rejected " /* why */
#define EXTRACT_LINK "link "         /* its path */
#define EXTRACT_DAMAGED "damaged "   /* a file of a download that may not be whole */
#define EXTRACT_TAR_GZ "tar.gz"      /* that was the format */

enum extract_mode {
    EXTRACT_UPLOAD,   /* one student's */
    EXTRACT_DOWNLOAD, /* a zip of many uploads, where a bad one costs only itself */
    EXTRACT_NAMES,    /* the same, but every file is left empty */
};

struct extraction {
    enum extract_mode mode;
    const char *file_name;
    int64_t most_bytes; /* in all; in a download, the length past which each file is cut off */
    int64_t most_files;
};

int extract_run(const struct extraction *extraction, struct error *err);

#endif
