/* Inputs that come from a problem's data files: raw elements in a .bin, or else numbers as text. */
#ifndef CUGRADE_DATA_FILE_H
#define CUGRADE_DATA_FILE_H

#include "base/buffer.h"
#include "declared/element.h"

/* The files that have been read, each once for a type. Start with {0}. */
struct data_files {
    struct data_file {
        char *path;
        const struct element *type;
        struct buffer lanes;
    } * items;
    size_t count;
};

/* The file's elements, or NULL. Once it has succeeded for a file and a type, it cannot fail for
 * them and changes nothing, so threads may then call it together. */
const struct buffer *data_files_get(struct data_files *files, const char *path,
                                    const struct element *type, struct error *err);
void data_files_free(struct data_files *files);

#endif
