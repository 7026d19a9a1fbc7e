#include "base/id.h"

#include <ctype.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"

char *id_from_cell(const char *cell)
{
    SCOPED_FREE char *id = text_fold(cell);
    bool is_formula = text_starts(id, "=\"") && text_ends(id + 2, "\"");
    if (is_formula)
        id[strlen(id) - 1] = '\0';
    return text_trim(id + (is_formula ? 2 : *id == '\''));
}

static bool is_reformatted_number(const char *id)
{
    size_t digits = strspn(id, "0123456789");
    const char *rest = id + digits;
    if (!digits || !*rest || rest[strspn(rest, "0123456789.,Ee+")])
        return false;
    return strcasestr(rest, "e+") || *rest == ',' ||
           (*rest == '.' && !rest[1 + strspn(rest + 1, "0")]);
}

int id_check(const char *id, struct error *err)
{
    if (text_equal(id, "#N/A") || (*id == '#' && (text_ends(id, "!") || text_ends(id, "?"))))
        return error_set(err, "the id '%s' is a spreadsheet's error; mend its formula", id);
    if (is_reformatted_number(id))
        return error_set(
            err, "the id '%s' has been turned into a number; format the column as text", id);
    if (strchr(id, '+') && !id[strspn(id, "0123456789+")])
        return error_set(err, "the id '%s' is a team's; give each student a row", id);
    return 0;
}

char *id_key(const char *id)
{
    SCOPED_FREE char *folded = text_is_utf8(id, strlen(id)) ? text_fold(id) : xstrdup(id);
    char *key = xstrdup(folded + strspn(folded, "0"));
    for (char *c = key; *c; c++)
        *c = isascii(*c) ? (char)tolower(*c) : *c;
    return key;
}

/* Letter case, width and a closing period make no difference to a team's name, nor does what Moodle
 * does to it in a file's name. */
char *id_team_key(const char *name)
{
    struct buffer key = {0};
    SCOPED_FREE char *folded = text_fold(name);
    if (text_ends(folded, "."))
        folded[strlen(folded) - 1] = '\0';
    for (const char *c = folded; *c; c++)
        if (!isascii(*c) || isalnum((unsigned char)*c) || *c == '-' || *c == '.' || *c == '+')
            buffer_add(&key, &(char){isascii(*c) ? (char)tolower(*c) : *c}, 1);
    if (!key.length)
        buffer_add_text(&key, name);
    return buffer_take(&key);
}
