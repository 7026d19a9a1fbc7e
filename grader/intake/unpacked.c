/* The part of intake/unpack.h that needs no library, and that a handout therefore shares. */
#include "intake/unpack.h"

#include <inttypes.h>
#include <sys/stat.h>

int unpacked_begin(struct unpacked *unpacked, const struct limits *limits, const char *upload,
                   struct error *err)
{
    *unpacked = (struct unpacked){0};
    struct stat status;
    if (stat(upload, &status))
        return error_errno(err, "cannot open '%s'", upload);
    if (status.st_size > limits->archive_mib << 20)
        unpacked->rejection = xasprintf("it is larger than %" PRId64 " MiB", limits->archive_mib);
    return 0;
}

void unpacked_free(struct unpacked *unpacked)
{
    free(unpacked->rejection);
    list_free(&unpacked->links);
    list_free(&unpacked->damaged);
    *unpacked = (struct unpacked){0};
}
