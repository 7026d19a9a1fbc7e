#include "base/pdf.h"

#include <string.h>

#include "base/files.h"
#include "base/text.h"

enum { PDF_HEADER_WITHIN = 1024 };

int pdf_examine(const char *path, const char **instead, struct error *err)
{
    SCOPED_BUFFER struct buffer head = {0};
    bool has_end = false;
    if (!folder_exists(path) && (file_read_start(path, PDF_HEADER_WITHIN, &head, err) ||
                                 file_search(path, "%%EOF", &has_end, err)))
        return -1;
    const char *bytes = buffer_text(&head);
    if (text_starts(bytes, "PK\3\4") || text_starts(bytes, "\xD0\xCF\x11\xE0") ||
        text_starts(bytes, "{\\rtf"))
        *instead = "a Word file or the like under another name; export it as PDF";
    else if (!memmem(bytes, head.length, "%PDF-", strlen("%PDF-")))
        *instead = head.length ? "not a PDF; export it as one" : "empty";
    else
        *instead = has_end ? NULL : "a PDF cut short";
    return 0;
}
