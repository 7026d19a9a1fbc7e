#include "base/fingerprint.h"

#include <string.h>

#include "base/files.h"

uint64_t fingerprint_bytes(uint64_t so_far, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        so_far = (so_far ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    return so_far;
}

uint64_t fingerprint_text(uint64_t so_far, const char *text)
{
    return fingerprint_bytes(so_far, text, strlen(text) + 1);
}

int fingerprint_files(uint64_t *so_far, const struct list *paths, struct error *err)
{
    for (size_t i = 0; i < paths->count; i++) {
        SCOPED_BUFFER struct buffer content = {0};
        if (file_read(paths->items[i], SIZE_MAX, &content, err))
            return -1;
        *so_far = fingerprint_bytes(*so_far, buffer_text(&content), content.length + 1);
    }
    return 0;
}
