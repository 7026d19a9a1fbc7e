/* unpack_upload for a handout, by way of tar. The archive is the student's own, so there is nothing
 * to defend against; it only has to meet the limits that grading will hold it to. */
#include "intake/unpack.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/text.h"
#include "compile/source.h"

static int take_stock(const char *folder, const struct limits *limits, struct unpacked *unpacked,
                      struct error *err)
{
    SCOPED_LIST struct list entries = {0};
    if (source_list(folder, &entries, err))
        return -1;
    int64_t bytes = 0;
    for (size_t i = 0; i < entries.count; i++) {
        SCOPED_FREE char *path = path_join(folder, entries.items[i]);
        struct stat status;
        if (lstat(path, &status))
            return error_errno(err, "cannot look at '%s'", path);
        if (S_ISLNK(status.st_mode))
            list_add(&unpacked->links, entries.items[i]);
        bytes += S_ISREG(status.st_mode) ? status.st_size : 0;
    }
    if (bytes > limits->unpacked_mib << 20 || (int64_t)entries.count > limits->files)
        unpacked->rejection = xasprintf("it holds more than %" PRId64 " files or %" PRId64 " MiB",
                                        limits->files, limits->unpacked_mib);
    return 0;
}

int unpack_upload(const struct course *course, const struct jail *jail, const struct limits *limits,
                  const char *upload, const char *file_name, const char *folder,
                  struct unpacked *unpacked, struct error *err)
{
    (void)course;
    if (unpacked_begin(unpacked, limits, upload, err) || folder_make(folder, err))
        return -1;
    if (unpacked->rejection)
        return 0;
    if (!text_ends(file_name, ".tar.gz"))
        return error_set(err, "cannot check '%s': name a folder, a source file or a .tar.gz",
                         file_name);
    char *argv[] = {"tar", "--extract", "--gzip", "--no-same-owner", "--file=-", NULL};
    struct job job = {.argv = argv, .jail = jail, .folder = folder, .input = upload};
    if (sandbox_run_tool(&job, NULL, err))
        return error_set(err, "cannot unpack '%s': %s", file_name, err->text);
    return take_stock(folder, limits, unpacked, err);
}
