#include "scoreboard/message.h"

#include <ctype.h>
#include <sodium.h>
#include <string.h>
#include <time.h>

#include "base/text.h"

/* Base64 makes lines of 76 signs of the first, and words of 64 of the second. */
enum { BYTES_IN_LINE = 57, BYTES_IN_WORD = 39, LONGEST_ADDRESS = 254 };

/* No part can hold it, since they are in base64. */
static const char BOUNDARY[] = "=_cugrade";

/* Past a part of an address: words with single dots between them. NULL if there is none. */
static const char *past_words(const char *at, const char *signs)
{
    for (;; at++) {
        const char *start = at;
        while (isalnum((unsigned char)*at) || (*at && strchr(signs, *at)))
            at++;
        if (at == start || *at != '.')
            return at == start ? NULL : at;
    }
}

static bool is_address(const char *text)
{
    const char *at = past_words(text, "_+-'");
    const char *end = at && *at == '@' ? past_words(at + 1, "-") : NULL;
    return end && !*end && *text != '-' && end - text <= LONGEST_ADDRESS;
}

static char *trimmed(const char *start, const char *end)
{
    while (start < end && strchr(" \"", *start))
        start++;
    while (start < end && strchr(" \"", end[-1]))
        end--;
    return xasprintf("%.*s", (int)(end - start), start);
}

bool mailbox_read(const char *text, struct mailbox *mailbox)
{
    const char *end = text + strlen(text);
    const char *bracket = text_ends(text, ">") ? strchr(text, '<') : NULL;
    mailbox->name = trimmed(text, bracket ? bracket : text);
    mailbox->address = bracket ? trimmed(bracket + 1, end - 1) : trimmed(text, end);
    return is_address(mailbox->address);
}

void mailbox_free(struct mailbox *mailbox)
{
    free(mailbox->name);
    free(mailbox->address);
}

static void add_base64(struct buffer *out, const char *bytes, size_t count)
{
    char line[sodium_base64_ENCODED_LEN(BYTES_IN_LINE, sodium_base64_VARIANT_ORIGINAL)];
    buffer_add_text(out, sodium_bin2base64(line, sizeof line, (const unsigned char *)bytes, count,
                                           sodium_base64_VARIANT_ORIGINAL));
}

/* As RFC 2047's encoded words, each of whole characters and on a line of its own. */
static void add_words(struct buffer *out, const char *raw)
{
    SCOPED_FREE char *text = text_from_bytes(raw, strlen(raw));
    for (char *at = text; (at = strpbrk(at, "\n\t"));)
        *at = ' ';
    for (const char *at = text; *at;) {
        size_t count = strnlen(at, BYTES_IN_WORD);
        while ((at[count] & 0xC0) == 0x80)
            count--;
        buffer_add_text(out, at == text ? " =?UTF-8?B?" : "\n =?UTF-8?B?");
        add_base64(out, at, count);
        buffer_add_text(out, "?=");
        at += count;
    }
}

static void add_mailbox(struct buffer *out, const char *header, const struct mailbox *mailbox)
{
    buffer_printf(out, "%s:", header);
    add_words(out, mailbox->name);
    buffer_printf(out, "%s <%s>\n", *mailbox->name ? "\n" : "", mailbox->address);
}

/* Text in a message has CRLF at the ends of its lines before it is encoded. */
static void add_part(struct buffer *out, const char *headers, const struct buffer *content)
{
    SCOPED_BUFFER struct buffer text = {0};
    for (size_t i = 0; i < content->length; i++) {
        if (content->data[i] == '\n')
            buffer_add_text(&text, "\r");
        buffer_add(&text, &content->data[i], 1);
    }
    buffer_printf(out, "\n--%s\n%s\nContent-Transfer-Encoding: base64\n\n", BOUNDARY, headers);
    for (size_t at = 0; at < text.length; at += BYTES_IN_LINE) {
        size_t left = text.length - at;
        add_base64(out, text.data + at, left < BYTES_IN_LINE ? left : BYTES_IN_LINE);
        buffer_add_text(out, "\n");
    }
}

void message_write(const struct message *message, struct buffer *out)
{
    char date[64];
    time_t now = time(NULL);
    strftime(date, sizeof date, "%a, %d %b %Y %H:%M:%S +0000", gmtime_r(&now, &(struct tm){0}));
    add_mailbox(out, "From", message->from);
    add_mailbox(out, "To", message->to);
    buffer_add_text(out, "Subject:");
    add_words(out, message->subject);
    buffer_printf(out,
                  "\nDate: %s\nAuto-Submitted: auto-generated\nMIME-Version: 1.0\n"
                  "Content-Type: multipart/mixed; boundary=\"%s\"\n",
                  date, BOUNDARY);
    add_part(out, "Content-Type: text/plain; charset=UTF-8", message->text);
    add_part(out,
             "Content-Type: text/html; charset=UTF-8\n"
             "Content-Disposition: attachment; filename=\"feedback.html\"",
             message->page);
    buffer_printf(out, "\n--%s--\n", BOUNDARY);
}
