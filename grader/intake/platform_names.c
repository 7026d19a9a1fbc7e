/* The forms in which Canvas, Moodle and Blackboard name the files of a download. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "intake/names.h"

enum { MAX_NUMBER_DIGITS = 18, ANONYMOUS_ID_BYTES = 5 };

static const char DIGITS[] = "0123456789";
static const char LATE[] = "LATE_";
static const char ATTEMPT_PATTERN[] = "_attempt_####-##-##-##-##-##";

static char *slice(const char *start, const char *end)
{
    return xasprintf("%.*s", (int)(end - start), start);
}

/* What follows the number, or NULL. */
static const char *after_number(const char *text)
{
    size_t digits = strspn(text, DIGITS);
    return digits && digits <= MAX_NUMBER_DIGITS ? text + digits : NULL;
}

static const char *after_anonymous_id(const char *text)
{
    if (!text_starts(text, CANVAS_ANONYMOUS))
        return NULL;
    text += strlen(CANVAS_ANONYMOUS);
    for (int i = 0; i < ANONYMOUS_ID_BYTES; i++)
        if (!isalnum((unsigned char)*text++))
            return NULL;
    return text;
}

static bool starts_attempt(const char *text)
{
    for (const char *wanted = ATTEMPT_PATTERN; *wanted; wanted++, text++)
        if (*wanted == '#' ? !isdigit((unsigned char)*text) : *wanted != *text)
            return false;
    return true;
}

/* Moodle turns the underscores of a person's name into spaces. */
static bool read_moodle(const char *name, struct label *label)
{
    static const char marker[] = "_assignsubmission_";
    /* The team of those who are in no group has no number. */
    const char *number = strchrnul(name, '_'), *end = *number ? after_number(number + 1) : NULL;
    end = end ? end : number;
    if (!text_starts(end, marker))
        return false;
    const char *plugin = end + strlen(marker), *rest = strchrnul(plugin, '_');
    *label = (struct label){
        .platform = "moodle",
        .sender = end > number ? slice(number + 1, end) : xstrdup("0"),
        .name = name_of_person(name, number),
        .file_name = xstrdup(rest + (*rest == '_')),
        .aside = rest - plugin != 4 || !text_starts(plugin, "file"),
    };
    return true;
}

/* Reads [LATE_]USER_ATTACHMENT_FILE at `text`, which the person's name comes before. A link is
 * USER_link.html, and what `cugrade fetch` makes of it USER_link. */
static bool read_canvas_at(const char *name, const char *text,
                           const char *(*after_user)(const char *), struct label *label)
{
    bool late = text_starts(text, LATE);
    const char *user = text + (late ? strlen(LATE) : 0), *user_end = after_user(user);
    if (!user_end || *user_end != '_')
        return false;
    bool typed = text_equal(user_end, "_text.html") || text_equal(user_end, "_link.html");
    bool is_numbered = !typed && !text_equal(user_end, "_link");
    const char *rest = is_numbered ? after_number(user_end + 1) : user_end;
    if (!rest || *rest != '_' || !rest[1] || starts_attempt(rest))
        return false;
    *label = (struct label){
        .platform = "canvas",
        .sender = slice(user, user_end),
        .name = name_of_person(name, text - (text > name)),
        .file_name = xstrdup(rest + 1),
        .serial = is_numbered ? strtoll(user_end + 1, NULL, 10) : 0,
        .late = late,
        .aside = typed,
    };
    return true;
}

/* Canvas leaves only letters, digits and underscores of a person's name, in lower case. */
static bool read_canvas(const char *name, struct label *label)
{
    if (read_canvas_at(name, name, after_anonymous_id, label))
        return true;
    if (text_starts(name, LATE) || *name == '_')
        return false;
    for (const char *c = name; *c && !strchr(" -.", *c); c++)
        if (*c == '_' && read_canvas_at(name, c + 1, after_number, label))
            return true;
    return false;
}

bool label_read_canvas_later(const char *name, const struct label *first, struct label *label)
{
    SCOPED_FREE char *longer = xasprintf("%s_%s_", first->name, first->sender);
    return text_starts(name, longer) &&
           read_canvas_at(name, name + strlen(longer), after_number, label);
}

static bool read_nameless(const char *name, struct label *label)
{
    return read_canvas_at(name, name, after_number, label);
}

static bool read_blackboard(const char *name, struct label *label)
{
    const char *marker = name;
    while (*marker && !starts_attempt(marker))
        marker++;
    if (marker == name || !*marker || marker[-1] == '_')
        return false;
    const char *time = marker + strlen("_attempt_"), *rest = marker + strlen(ATTEMPT_PATTERN);
    *label = (struct label){
        .platform = "blackboard",
        .sender = slice(name, marker),
        .name = xstrdup(""),
        .file_name = xstrdup(rest + (*rest == '_')),
        .aside = text_equal(rest, ".txt"),
    };
    snprintf(label->time, sizeof label->time, "%.10s %.2s:%.2s:%.2s", time, time + 11, time + 14,
             time + 17);
    for (; time < rest; time++)
        label->serial = *time == '-' ? label->serial : label->serial * 10 + (*time - '0');
    return true;
}

bool label_read_form(enum name_form form, const char *name, struct label *label)
{
    static bool (*const readers[FORM_COUNT])(const char *, struct label *) = {
        [FORM_MOODLE] = read_moodle,
        [FORM_BLACKBOARD] = read_blackboard,
        [FORM_CANVAS] = read_canvas,
        [FORM_CANVAS_NAMELESS] = read_nameless,
    };
    return readers[form](name, label);
}

bool label_is_doubtful(const char *name, const struct label *label)
{
    return text_equal(label->platform, "canvas") && name[strspn(name, DIGITS)] == '_' &&
           !label->late && label->serial;
}

bool label_read_platform(const char *name, struct label *label)
{
    if (read_moodle(name, label))
        return true;
    if (read_canvas(name, label) || read_nameless(name, label)) {
        if (!label_is_doubtful(name, label))
            return true;
        label_free(label);
    }
    return read_blackboard(name, label);
}
