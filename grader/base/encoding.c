#include "base/encoding.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

enum { MOST_BYTES_PER_BYTE = 4 };

static bool is_utf16(const char *encoding)
{
    return strncasecmp(encoding, "UTF-16", strlen("UTF-16")) == 0;
}

static bool convert(const void *bytes, size_t count, const char *encoding, struct buffer *text)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    size_t room = MOST_BYTES_PER_BYTE * count;
    SCOPED_FREE char *converted = xcalloc(room + 1, 1);
    char *from = (char *)bytes, *to = converted;
    bool is_text = iconv(converter, &from, &count, &to, &room) != (size_t)-1 &&
                   converted + strlen(converted) == to;
    iconv_close(converter);
    if (is_text)
        buffer_add_text(text, converted);
    return is_text;
}

/* iconv's Shift_JIS, for one, makes a yen sign of every backslash. */
int encoding_check(const char *encoding, struct error *err)
{
    static const char SAMPLE[] = "#include \"a\"\\~|[]{}\n";
    SCOPED_BUFFER struct buffer text = {0};
    if (!*encoding)
        return 0;
    if (strchr(encoding, '/') || !convert("", 0, encoding, &text))
        return error_set(err,
                         "'%s' is not an encoding that `iconv -l` lists; write a name such as "
                         "GB18030, Big5, CP932, Windows-1252 or UTF-16",
                         encoding);
    convert(SAMPLE, strlen(SAMPLE), encoding, &text);
    if (!is_utf16(encoding) && !text_equal(buffer_text(&text), SAMPLE))
        return error_set(err,
                         "'%s' would change characters of source code, such as the backslash; "
                         "write the Windows code page (CP932 for Shift_JIS), or UTF-16",
                         encoding);
    return 0;
}

bool encoding_decode(const void *bytes, size_t count, const char *encoding, struct buffer *text)
{
    if (text_is_utf8(bytes, count)) {
        buffer_add(text, count ? bytes : "", count);
        return true;
    }
    /* Nearly any bytes pass for UTF-16, but a real line of it has a zero byte. */
    if (!*encoding || (is_utf16(encoding) && !memchr(bytes, 0, count)))
        return false;
    /* An editor that knows no byte order mark leaves it before what it saves. */
    size_t bom = text_bom_length(bytes, count);
    return convert((const char *)bytes + bom, count - bom, encoding, text);
}

char *encoding_complaint(const void *bytes, size_t count, const char *encoding)
{
    bool has_zero = memchr(bytes, 0, count);
    if (*encoding)
        return xasprintf(
            "is neither UTF-8 text nor %s, which [assignment] encoding names%s; save "
            "it as UTF-8",
            encoding, has_zero && !is_utf16(encoding) ? " (it has zero bytes, as UTF-16 has)" : "");
    return xasprintf("is not UTF-8 text%s; save it as UTF-8, or set [assignment] encoding to what "
                     "it is in, such as %s",
                     has_zero ? " (it has zero bytes, as UTF-16 has)" : "",
                     has_zero ? "UTF-16" : "GB18030, Big5 or Windows-1252");
}
