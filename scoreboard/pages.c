#include "scoreboard/pages.h"

#include <string.h>

#include "base/embed.h"
#include "base/text.h"

/* From mk/pages.mk. An empty name ends it. */
EMBED(pages_joined, "pages.joined");

const char *pages_find(const char *file)
{
    for (const char *name = pages_joined, *text; *name; name = text + strlen(text) + 1) {
        text = name + strlen(name) + 1;
        if (text_equal(name, file))
            return text;
    }
    return NULL;
}
