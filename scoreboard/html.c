#include "scoreboard/html.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/moment.h"
#include "base/shell.h"
#include "base/text.h"
#include "scoreboard/excerpt.h"
#include "scoreboard/highlight.h"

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

static void add_code(struct buffer *page, struct query *row, const char *column)
{
    SCOPED_FREE char *text = readable(row, column);
    size_t bytes = query_bytes(row, column);
    if (strlen(text) != bytes && !text_is_utf8(query_text(row, column), bytes))
        buffer_add_text(page, "<p class=\"notice\">Some characters are left out: this file is not "
                              "UTF-8. Set [assignment] encoding and grade again.</p>");
    buffer_add_text(page, "<pre class=\"source\" tabindex=\"0\">");
    highlight_source(page, text);
    buffer_add_text(page, "</pre>");
}

static void add_passage(struct buffer *page, struct query *row, const char *column)
{
    SCOPED_FREE char *text = readable(row, column);
    int64_t first = query_int(row, "first_line");
    buffer_printf(page,
                  "<pre class=\"source\" data-first=\"%" PRId64
                  "\" style=\"counter-reset: line %" PRId64 "\">",
                  first, first - 1);
    highlight_lines(page, text, first, query_int(row, "last_line"));
    buffer_add_text(page, "</pre>");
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

/* Many times quicker than printf, and a large class has a million figures. Takes no negative value.
 */
static void add_decimal(struct buffer *page, double value, int decimals)
{
    char text[32], *start = text + sizeof text;
    long long units = llround(fmin(value * (double[]){1, 1e1, 1e2, 1e3, 1e4, 1e5}[decimals], 1e18));
    for (int place = 0; units > 0 || place <= decimals; place++, units /= 10) {
        if (place && place == decimals)
            *--start = '.';
        *--start = (char)('0' + (units > 0 ? units % 10 : 0));
    }
    buffer_add(page, start, text + sizeof text - start);
}

/* To so many significant digits, but with all of its whole part. */
static void add_digits(struct buffer *page, double value, int digits, const char *unit)
{
    if (add_dash_if_null(page, value))
        return;
    int decimals = digits;
    for (double whole = 1 - 0.5 * pow(10, -digits); decimals && value >= whole; whole *= 10)
        decimals--;
    add_decimal(page, value, decimals);
    buffer_add_text(page, unit);
}

static void add_hundredths(struct buffer *page, double value, const char *plus)
{
    if (add_dash_if_null(page, value))
        return;
    buffer_add_text(page, value <= -0.005 ? "−" : value >= 0.005 ? plus : "");
    add_decimal(page, fabs(value), 2);
}

static void add_whole(struct buffer *page, struct query *row, const char *column)
{
    add_digits(page, query_real(row, column), 0, "");
}

static void add_micro(struct buffer *page, struct query *row, const char *column)
{
    add_digits(page, 1000 * query_real(row, column), 0, "");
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
    add_digits(page, query_real(row, column), 3, "\u00a0ms");
}

static const char *unit_of(struct query *row)
{
    return query_is_null(row, "measure") ? "\u00a0ms" : "\u00a0cycles";
}

static void add_figure(struct buffer *page, struct query *row, const char *column)
{
    add_digits(page, query_real(row, column), 3, unit_of(row));
}

static void add_exact(struct buffer *page, struct query *row, const char *column)
{
    add_digits(page, query_real(row, column), 4, unit_of(row));
}

html_format html_format_named(const char *name)
{
    static const struct {
        const char *name;
        html_format format;
    } formats[] = {
        {"text", add_text},       {"words", add_words},   {"url", add_url},
        {"bytes", add_bytes},     {"lines", add_lines},   {"code", add_code},
        {"passage", add_passage}, {"number", add_number}, {"points", add_points},
        {"signed", add_signed},   {"time", add_time},     {"figure", add_figure},
        {"rank", add_rank},       {"name", add_name},     {"shell", add_shell_word},
        {"excerpt", add_excerpt}, {"moment", add_moment}, {"exact", add_exact},
        {"whole", add_whole},     {"micro", add_micro},
    };
    for (size_t i = 0; i < COUNT(formats); i++)
        if (text_equal(formats[i].name, name))
            return formats[i].format;
    return NULL;
}
