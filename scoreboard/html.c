#include "scoreboard/html.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/moment.h"
#include "base/shell.h"
#include "base/text.h"
#include "scoreboard/excerpt.h"

enum { RANK_BYTES = 7 };

/* U+202A to U+202E and U+2066 to U+2069 would reorder the text that follows them. */
static bool is_direction_control(const unsigned char *c)
{
    return (c[1] == 0x80 && c[2] >= 0xAA && c[2] <= 0xAE) ||
           (c[1] == 0x81 && c[2] >= 0xA6 && c[2] <= 0xA9);
}

void html_escape(struct buffer *page, const char *text)
{
    static const char special[] = "&<>\"'\xE2";
    static const char *const written[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;", "\xE2"};
    for (;; text++) {
        size_t plain = strcspn(text, special);
        buffer_add(page, text, plain);
        text += plain;
        if (!*text)
            return;
        if (*text == '\xE2' && is_direction_control((const unsigned char *)text)) {
            buffer_add_text(page, "\uFFFD");
            text += 2;
        } else {
            buffer_add_text(page, written[strchr(special, *text) - special]);
        }
    }
}

static char *readable(struct query *row, const char *column)
{
    const char *bytes = query_text(row, column);
    return text_from_bytes(bytes, query_bytes(row, column));
}

static void add_text(struct buffer *page, struct query *row, const char *column)
{
    html_escape(page, query_text(row, column));
}

static void add_name(struct buffer *page, struct query *row, const char *column)
{
    buffer_add_text(page, "<bdi>");
    add_text(page, row, column);
    buffer_add_text(page, "</bdi>");
}

static void add_shell_word(struct buffer *page, struct query *row, const char *column)
{
    SCOPED_BUFFER struct buffer word = {0};
    shell_add_word(&word, query_text(row, column));
    html_escape(page, buffer_text(&word));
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
    html_escape(page, text);
}

static void add_lines(struct buffer *page, struct query *row, const char *column)
{
    SCOPED_FREE char *text = readable(row, column);
    for (char *rest = text; rest && *rest;) {
        buffer_add_text(page, "<span>");
        html_escape(page, strsep(&rest, "\n"));
        buffer_add_text(page, "</span>\n");
    }
}

static void add_excerpt(struct buffer *page, struct query *row, const char *column)
{
    enum { MOST_LINE_BYTES = 240 };
    SCOPED_FREE char *source = readable(row, column), *path = readable(row, "path");
    struct excerpt excerpt =
        excerpt_find(path, source, query_text(row, "signs"), query_text(row, "detail"));
    if (!excerpt.count)
        return;
    buffer_add_text(page, "<figure class=\"excerpt\"><figcaption>Lines to look at in ");
    html_escape(page, path);
    if (excerpt.left_out)
        buffer_printf(page, " (the first %zu of %zu)", excerpt.count,
                      excerpt.count + excerpt.left_out);
    buffer_add_text(page, "</figcaption><pre>");
    for (struct excerpt_line *line = excerpt.lines; line < excerpt.lines + excerpt.count; line++) {
        bool is_cut = line->length > MOST_LINE_BYTES;
        SCOPED_FREE char *text =
            text_from_bytes(line->text, is_cut ? MOST_LINE_BYTES : line->length);
        buffer_printf(page, "<span><i>%d</i> ", line->number);
        html_escape(page, text + strspn(text, " \t"));
        buffer_add_text(page, is_cut ? "…</span>" : "</span>");
    }
    buffer_add_text(page, "</pre></figure>");
}

static void add_moment(struct buffer *page, struct query *row, const char *column)
{
    SCOPED_FREE char *text = moment_text(query_int(row, column), query_text(row, "zone"));
    html_escape(page, query_is_null(row, column) ? "–" : text);
}

void html_add_rank(struct buffer *page, int64_t rank)
{
    if (rank)
        buffer_printf(page, "%-*" PRId64, RANK_BYTES, rank);
    else
        buffer_printf(page, "%-*s", RANK_BYTES, "–");
}

static void add_rank(struct buffer *page, struct query *row, const char *column)
{
    html_add_rank(page, query_int(row, column));
}

static bool add_dash_if_null(struct buffer *page, double value)
{
    if (isnan(value))
        buffer_add_text(page, "–");
    return isnan(value);
}

static void add_number(struct buffer *page, struct query *row, const char *column)
{
    double value = query_real(row, column);
    if (!add_dash_if_null(page, value))
        buffer_printf(page, "%g", value);
}

static void add_hundredths(struct buffer *page, double value, const char *plus)
{
    const char *sign = value <= -0.005 ? "−" : value >= 0.005 ? plus : "";
    if (!add_dash_if_null(page, value))
        buffer_printf(page, "%s%.2f", sign, fabs(value));
}

static void add_points(struct buffer *page, struct query *row, const char *column)
{
    add_hundredths(page, query_real(row, column), "");
}

static void add_signed(struct buffer *page, struct query *row, const char *column)
{
    add_hundredths(page, query_real(row, column), "+");
}

static void add_time(struct buffer *page, struct query *row, const char *column)
{
    double ms = query_real(row, column);
    if (add_dash_if_null(page, ms))
        return;
    /* Whole numbers print many times quicker, and a large class has half a million times. */
    int decimals = ms >= 99.95 ? 0 : ms >= 9.995 ? 1 : ms >= 0.9995 ? 2 : 3;
    long unit = (long[]){1, 10, 100, 1000}[decimals], units = lround(ms * unit);
    buffer_printf(page, "%ld%s%.*ld\u00a0ms", units / unit, decimals ? "." : "", decimals,
                  units % unit);
}

static void add_figure(struct buffer *page, struct query *row, const char *column)
{
    if (query_is_null(row, "measure")) {
        add_time(page, row, column);
        return;
    }
    double cycles = query_real(row, column);
    if (!add_dash_if_null(page, cycles))
        buffer_printf(page, "%.*f\u00a0cycles", cycles < 1000 ? 2 : 0, cycles);
}

html_format html_format_named(const char *name)
{
    static const struct {
        const char *name;
        html_format format;
    } formats[] = {
        {"text", add_text},        {"words", add_words},     {"url", add_url},
        {"bytes", add_bytes},      {"lines", add_lines},     {"number", add_number},
        {"points", add_points},    {"signed", add_signed},   {"time", add_time},
        {"figure", add_figure},    {"rank", add_rank},       {"name", add_name},
        {"shell", add_shell_word}, {"excerpt", add_excerpt}, {"moment", add_moment},
    };
    for (size_t i = 0; i < COUNT(formats); i++)
        if (text_equal(formats[i].name, name))
            return formats[i].format;
    return NULL;
}
