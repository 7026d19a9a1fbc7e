#include "intake/names.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/list.h"
#include "base/text.h"

enum { MAX_ID_BYTES = 100, MAX_NUMBER_DIGITS = 18, FEWEST_BARE_ID_DIGITS = 4 };

static const char ARCHIVE_EXTENSIONS[] = ".tar .gz .tgz .zip .xz .txz .bz2 .tbz2 .zst .7z .rar";
static const char DOCUMENT_EXTENSIONS[] =
    ".pdf .doc .docx .odt .txt .md .html .png .jpg .csv .xlsx";
static const char DIGITS[] = "0123456789";
static const char ATTEMPT_PATTERN[] = "_attempt_####-##-##-##-##-##";

static char *slice(const char *start, const char *end)
{
    return xasprintf("%.*s", (int)(end - start), start);
}

/* A name in another encoding would come out as other letters, which is worse than none. */
static char *person(const char *start, const char *end)
{
    SCOPED_FREE char *raw = slice(start, end);
    return name_printable(text_is_utf8(raw, strlen(raw)) ? raw : "");
}

/* What follows "_DIGITS", or NULL. */
static const char *after_number(const char *text)
{
    size_t digits = *text == '_' ? strspn(text + 1, DIGITS) : 0;
    return digits && digits <= MAX_NUMBER_DIGITS ? text + 1 + digits : NULL;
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
    const char *number = strchrnul(name, '_'), *end = after_number(number);
    end = end ? end : number;
    if (!text_starts(end, marker))
        return false;
    const char *plugin = end + strlen(marker), *rest = strchrnul(plugin, '_');
    *label = (struct label){
        .platform = "moodle",
        .sender = end > number ? slice(number + 1, end) : xstrdup("0"),
        .name = person(name, number),
        .file_name = xstrdup(rest + (*rest == '_')),
        .aside = rest - plugin != 4 || !text_starts(plugin, "file"),
    };
    return true;
}

static bool read_canvas_at(const char *name, const char *name_end, struct label *label)
{
    bool late = text_starts(name_end, "_LATE_");
    const char *user = name_end + (late ? strlen("_LATE") : 0), *user_end = after_number(user);
    if (!user_end)
        return false;
    bool typed = text_equal(user_end, "_text.html") || text_equal(user_end, "_link.html");
    const char *rest = typed ? user_end : after_number(user_end);
    if (!rest || *rest != '_' || !rest[1] || starts_attempt(rest))
        return false;
    *label = (struct label){
        .platform = "canvas",
        .sender = slice(user + 1, user_end),
        .name = person(name, name_end),
        .file_name = xstrdup(rest + 1),
        .serial = typed ? 0 : strtoll(user_end + 1, NULL, 10),
        .late = late,
        .aside = typed,
    };
    return true;
}

/* Canvas leaves only letters, digits and underscores of a person's name. */
static bool read_canvas(const char *name, struct label *label)
{
    if (name[strspn(name, DIGITS)] == '_')
        return false;
    for (const char *c = name; *c && !strchr(" -.", *c); c++)
        if (*c == '_' && read_canvas_at(name, c, label))
            return true;
    return false;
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

bool label_read_platform(const char *name, struct label *label)
{
    return read_moodle(name, label) || read_canvas(name, label) || read_blackboard(name, label);
}

static bool has_extension(const char *name, const char *extensions)
{
    const char *own = strrchr(name, '.');
    SCOPED_LIST struct list known = {0};
    list_split(&known, extensions, " ");
    for (size_t i = 0; own && i < known.count; i++)
        if (strcasecmp(own, known.items[i]) == 0)
            return true;
    return false;
}

bool name_is_archive(const char *name)
{
    return has_extension(name, ARCHIVE_EXTENSIONS);
}

bool name_is_source(const char *name)
{
    return has_extension(name, ".cu");
}

bool name_is_document(const char *name)
{
    return has_extension(name, DOCUMENT_EXTENSIONS);
}

/* Where the "-1" or " (1)" starts that ends at `end`; `end` if there is none. */
static const char *copy_number(const char *name, const char *end)
{
    bool bracketed = end > name && end[-1] == ')';
    const char *last = end - bracketed, *first = last;
    while (first > name && isdigit((unsigned char)first[-1]))
        first--;
    if (first == last || first - name < 2 || first[-1] != (bracketed ? '(' : '-'))
        return end;
    return first - 1 - (bracketed && first[-2] == ' ');
}

const char *name_format(const char *name)
{
    SCOPED_FREE char *own = name_without_copy_number(name);
    if (text_ends(name, "/"))
        return "folder";
    return text_ends(own, ".tar.gz") ? "tar.gz" : name_is_source(name) ? "source" : "other";
}

char *name_without_copy_number(const char *name)
{
    const char *dot = strrchr(name, '.');
    if (!dot)
        return xstrdup(name);
    return xasprintf("%.*s%s", (int)(copy_number(name, dot) - name), name, dot);
}

/* "7-Li Lei" of "7-Li Lei.tar-1.gz" and of "7-Li Lei (1).zip". */
static char *stem_of(const char *name)
{
    char *stem = xstrdup(name);
    while (name_is_archive(stem) || name_is_source(stem) || name_is_document(stem)) {
        char *end = strrchr(stem, '.');
        *end = '\0';
        const char *number = copy_number(stem, end);
        SCOPED_FREE char *shorter = slice(stem, number);
        if (*number != '-' || name_is_archive(shorter))
            stem[number - stem] = '\0';
    }
    return stem;
}

/* A student number ends with its digits. Any other id is ASCII, and a hyphen follows it. */
static size_t guess_id_length(const char *stem)
{
    size_t digits = strspn(stem, DIGITS), word = strcspn(stem, "- ");
    if (digits >= FEWEST_BARE_ID_DIGITS && !isalnum((unsigned char)stem[digits])) {
        /* A plus sign stands between a team's ids, but also for a space in a name. */
        const char *next = stem + digits + 1;
        bool team = stem[digits] == '+' && strcspn(next, DIGITS) < strcspn(next, "+- _");
        size_t more = team ? guess_id_length(next) : 0;
        return more ? digits + 1 + more : digits;
    }
    for (size_t i = 0; i < word; i++)
        if (!isascii(stem[i]))
            return 0;
    return stem[word] == '-' || text_starts(stem + word, " - ") ? word : 0;
}

bool name_starts_with_ids(const char *name)
{
    SCOPED_FREE char *stem = stem_of(name);
    size_t length = guess_id_length(stem);
    return length && (strspn(stem, DIGITS) == length || memchr(stem, '+', length));
}

bool label_read_plain(const char *name, struct label *label)
{
    SCOPED_FREE char *stem = stem_of(name);
    size_t id_length = guess_id_length(stem);
    if (!id_length)
        return false;
    const char *rest = stem + id_length + strspn(stem + id_length, "-_+ ");
    *label = (struct label){
        .platform = "",
        .sender = slice(stem, stem + id_length),
        .name = person(rest, strchr(rest, '\0')),
        .file_name = xstrdup(name),
    };
    return true;
}

void label_free(struct label *label)
{
    free(label->sender);
    free(label->name);
    free(label->file_name);
    *label = (struct label){0};
}

char *name_safe_id(const char *id)
{
    char *safe = xasprintf("%.*s", MAX_ID_BYTES, *id ? id : "_");
    bool is_text = text_is_utf8(safe, strlen(safe));
    for (char *c = safe; *c; c++) {
        bool letter = isascii(*c) ? isalnum((unsigned char)*c) : is_text;
        if (!letter && (c == safe || !strchr("._-@+", *c)))
            *c = '_';
    }
    return safe;
}

char *name_printable(const char *text)
{
    SCOPED_FREE char *valid = text_from_bytes(text, strlen(text));
    SCOPED_LIST struct list words = {0};
    list_split(&words, valid, " \t\n");
    return list_join(&words, " ");
}
