#include "base/shell.h"

#include <string.h>

#include "base/text.h"

static const char PLAIN[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-./@+:,";

static bool can_be_shown(const char *word)
{
    for (const unsigned char *c = (const unsigned char *)word; *c; c++)
        if (*c < ' ' || *c == 127)
            return false;
    return text_is_utf8(word, strlen(word));
}

void shell_add_word(struct buffer *command, const char *word)
{
    if (*word && !word[strspn(word, PLAIN)]) {
        buffer_add_text(command, word);
        return;
    }
    bool in_octal = !can_be_shown(word);
    buffer_add_text(command, in_octal ? "$'" : "'");
    for (; *word; word++)
        if (in_octal && !strchr(PLAIN, *word))
            buffer_printf(command, "\\%03o", (unsigned char)*word);
        else if (*word == '\'')
            buffer_add_text(command, "'\\''");
        else
            buffer_add(command, word, 1);
    buffer_add_text(command, "'");
}

bool shell_split(struct list *words, const char *text)
{
    char quote = 0;
    while (*(text += strspn(text, " \t"))) {
        SCOPED_BUFFER struct buffer word = {0};
        for (; *text && (quote || !strchr(" \t", *text)); text++)
            if (quote ? *text == quote : *text == '"' || *text == '\'')
                quote = quote ? '\0' : *text;
            else
                buffer_add(&word, text, 1);
        list_add(words, buffer_text(&word));
    }
    return !quote;
}
