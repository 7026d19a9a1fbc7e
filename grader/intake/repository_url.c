#include "intake/repository_url.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

static void decode_percents(char *text)
{
    char *out = text;
    for (const char *c = text; *c; c++)
        if (*c == '%' && isxdigit((unsigned char)c[1]) && isxdigit((unsigned char)c[2])) {
            *out++ = (char)strtol((char[]){c[1], c[2], '\0'}, NULL, 16);
            c += 2;
        } else {
            *out++ = *c;
        }
    *out = '\0';
}

/* Past HOST/OWNER/NAME, since an owner or a repository may be called tree too. */
static char *after_name(char *url)
{
    char *c = url + strlen("https://");
    for (int i = 0; i < 2 && strchr(c, '/'); i++)
        c = strchr(c, '/') + 1;
    return c;
}

char *repository_url_split(const char *link, struct list *below)
{
    static const char *const MARKERS[] = {"/-/tree/", "/-/blob/", "/-/commit/",
                                          "/tree/",   "/blob/",   "/commit/"};
    /* Canvas puts http:// before a link that was typed without. */
    char *url = text_starts(link, "http://") ? xasprintf("https%s", link + 4) : xstrdup(link);
    bool is_web = text_starts(url, "https://");
    if (is_web)
        url[strcspn(url, "?#")] = '\0';
    char *cut = NULL, *rest = NULL;
    for (size_t i = 0; i < COUNT(MARKERS); i++) {
        char *found = strstr(is_web ? after_name(url) : url, MARKERS[i]);
        if (found && (!cut || found < cut)) {
            cut = found;
            rest = found + strlen(MARKERS[i]);
        }
    }
    if (cut) {
        decode_percents(rest);
        list_split(below, rest, "/");
        *cut = '\0';
    }
    return url;
}
