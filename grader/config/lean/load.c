/* config_load for a handout. Its .ini files were written by handout_pack, so a line is a comment,
 * "[section]" or "key = value", exactly so, and a value is all the rest of its line. */
#include "config/config.h"

#include <string.h>

#include "base/files.h"
#include "base/text.h"

static int read_line(struct config *config, char *text, int line, struct error *err)
{
    if (!*text || *text == '#')
        return 0;
    if (*text == '[' && text_ends(text, "]")) {
        text[strlen(text) - 1] = '\0';
        return config_add_section(config, text + 1, line, err);
    }
    char *equals = strstr(text, " = ");
    if (!equals)
        return section_error(config, line, err, "expected [section] or key = value");
    *equals = '\0';
    return config_add_setting(config, text, equals + strlen(" = "), line, err);
}

int config_load(const char *path, struct config *config, struct error *err)
{
    *config = (struct config){.path = xstrdup(path)};
    SCOPED_BUFFER struct buffer content = {0};
    if (file_read(path, SIZE_MAX, &content, err))
        return -1;
    char *rest = content.data;
    for (int line = 1; rest; line++) {
        char *text = strsep(&rest, "\n");
        text[strcspn(text, "\r")] = '\0';
        if (read_line(config, text, line, err))
            return -1;
    }
    return 0;
}
