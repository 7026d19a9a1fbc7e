#include "course/template.h"

#include <stdio.h>
#include <string.h>

#include "base/files.h"

static const char MARK[] = "@NAME@";

char *template_with_name(const char *text, const char *name)
{
    struct buffer filled = {0};
    for (const char *mark; (mark = strstr(text, MARK)); text = mark + strlen(MARK))
        buffer_printf(&filled, "%.*s%s", (int)(mark - text), text, name);
    buffer_add_text(&filled, text);
    return buffer_take(&filled);
}

int template_read(const char *path, const char *name, struct buffer *text, struct error *err)
{
    SCOPED_BUFFER struct buffer template = {0};
    if (file_read(path, SIZE_MAX, &template, err))
        return -1;
    SCOPED_FREE char *filled = template_with_name(buffer_text(&template), name);
    buffer_add_text(text, filled);
    return 0;
}

int template_copy(const char *from, const char *to, const char *name, struct error *err)
{
    SCOPED_BUFFER struct buffer text = {0};
    return template_read(from, name, &text, err) ? -1 : file_write(to, text.data, text.length, err);
}

int template_lay_down(const char *from, const char *to, const char *name, struct error *err)
{
    SCOPED_LIST struct list files = {0};
    if (folder_walk(from, &files, err))
        return -1;
    for (size_t i = 0; i < files.count; i++) {
        SCOPED_FREE char *source = path_join(from, files.items[i]);
        SCOPED_FREE char *relative = template_with_name(files.items[i], name);
        SCOPED_FREE char *target = path_join(to, relative);
        if (file_exists(target))
            continue;
        if (template_copy(source, target, name, err))
            return -1;
        printf("    %s\n", relative);
    }
    return 0;
}
