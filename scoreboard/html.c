#include "scoreboard/html.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/text.h"

static void escape(struct buffer *page, const char *text)
{
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    for (;; text++) {
        size_t plain = strcspn(text, special);
        buffer_add(page, text, plain);
        text += plain;
        if (!*text)
            return;
        buffer_add_text(page, entities[strchr(special, *text) - special]);
    }
}

static char *readable(struct query *row, const char *column)
{
    const char *bytes = query_text(row, column);
    return text_from_bytes(bytes, query_bytes(row, column));
}

static void add_text(struct buffer *page, struct query *row, const char *column)
{
    escape(page, query_text(row, column));
}

static void add_words(struct buffer *page, struct query *row, const char *column)
{
    size_t at = page->length;
    add_text(page, row, column);
    for (; at < page->length; at++)
        if (page->data[at] == '_')
            page->data[at] = ' ';
}

static void add_url(struct buffer *page, struct query *row, const char *column)
{
    for (const unsigned char *c = (const unsigned char *)query_text(row, column); *c; c++)
        if (*c < 128 && (isalnum(*c) || strchr("-._", *c)))
            buffer_add(page, c, 1);
        else
            buffer_printf(page, "%%%02X", *c);
}

static void add_bytes(struct buffer *page, struct query *row, const char *column)
{
    SCOPED_FREE char *text = readable(row, column);
    escape(page, text);
}

static void add_lines(struct buffer *page, struct query *row, const char *column)
{
    SCOPED_FREE char *text = readable(row, column);
    for (char *rest = text; rest && *rest;) {
        buffer_add_text(page, "<span>");
        escape(page, strsep(&rest, "\n"));
        buffer_add_text(page, "</span>\n");
    }
}

static void add_number(struct buffer *page, double value, const char *plus)
{
    value = round(value * 100) / 100;
    if (isnan(value))
        buffer_add_text(page, "–");
    else
        buffer_printf(page, "%s%.12g", value < 0 ? "−" : value > 0 ? plus : "", fabs(value));
}

static void add_points(struct buffer *page, struct query *row, const char *column)
{
    add_number(page, query_real(row, column), "");
}

static void add_signed(struct buffer *page, struct query *row, const char *column)
{
    add_number(page, query_real(row, column), "+");
}

static void add_time(struct buffer *page, struct query *row, const char *column)
{
    double ms = query_real(row, column);
    if (isnan(ms))
        buffer_add_text(page, "–");
    else if (ms >= 999.5)
        buffer_printf(page, "%.3g\u00a0s", ms / 1e3);
    else if (ms >= 0.09995 || ms == 0)
        buffer_printf(page, "%.3g\u00a0ms", ms);
    else
        buffer_printf(page, "%.3g\u00a0µs", ms * 1e3);
}

html_format html_format_named(const char *name)
{
    static const struct {
        const char *name;
        html_format format;
    } formats[] = {
        {"text", add_text},   {"words", add_words},   {"url", add_url},       {"bytes", add_bytes},
        {"lines", add_lines}, {"points", add_points}, {"signed", add_signed}, {"time", add_time},
    };
    for (size_t i = 0; i < COUNT(formats); i++)
        if (text_equal(formats[i].name, name))
            return formats[i].format;
    return NULL;
}
