#include "intake/names.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/list.h"
#include "base/text.h"

enum { MAX_ID_BYTES = 100, FEWEST_BARE_ID_DIGITS = 4 };

static const char ARCHIVE_EXTENSIONS[] = ".tar .gz .tgz .zip .xz .txz .bz2 .tbz2 .zst .7z .rar";
static const char DOCUMENT_EXTENSIONS[] =
    ".pdf .doc .docx .odt .txt .md .html .png .jpg .csv .xlsx .rtf .wps .tex .ppt .pptx .xls "
    ".jpeg " LINK_EXTENSION;
static const char ACCESSORY_EXTENSIONS[] = ".h .hpp .cuh .sh .py .log";
static const char DIGITS[] = "0123456789";

static char *slice(const char *start, const char *end)
{
    return xasprintf("%.*s", (int)(end - start), start);
}

/* A name in another encoding would come out as other letters, which is worse than none. */
char *name_of_person(const char *start, const char *end)
{
    SCOPED_FREE char *raw = slice(start, end);
    return name_printable(text_is_utf8(raw, strlen(raw)) ? raw : "");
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

bool name_is_c(const char *name)
{
    return has_extension(name, ".c .cc .cpp .cxx");
}

bool name_is_document(const char *name)
{
    return has_extension(name, DOCUMENT_EXTENSIONS);
}

bool name_is_accessory(const char *name)
{
    return has_extension(name, ACCESSORY_EXTENSIONS);
}

bool name_is_link(const char *name)
{
    return has_extension(name, LINK_EXTENSION);
}

bool name_is_pdf(const char *name)
{
    return has_extension(name, ".pdf");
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
    while (name_is_archive(stem) || name_is_source(stem) || name_is_c(stem) ||
           name_is_document(stem)) {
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

/* Chinese keyboards give digits and hyphens of full width. */
static char *stem_with_id(const char *name)
{
    SCOPED_FREE char *stem = stem_of(name);
    return guess_id_length(stem) || !text_is_utf8(stem, strlen(stem)) ? xstrdup(stem)
                                                                      : text_fold(stem);
}

bool name_starts_with_ids(const char *name)
{
    SCOPED_FREE char *stem = stem_with_id(name);
    size_t length = guess_id_length(stem);
    return length && (strspn(stem, DIGITS) == length || memchr(stem, '+', length));
}

bool label_read_plain(const char *name, struct label *label)
{
    SCOPED_FREE char *stem = stem_with_id(name);
    size_t id_length = guess_id_length(stem);
    if (!id_length)
        return false;
    const char *rest = stem + id_length + strspn(stem + id_length, "-_+ ");
    *label = (struct label){
        .platform = "",
        .sender = slice(stem, stem + id_length),
        .name = name_of_person(rest, strchr(rest, '\0')),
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
    SCOPED_FREE char *shown =
        text_is_utf8(id, strlen(id)) ? text_from_bytes(id, strlen(id)) : xstrdup(id);
    char *safe = xasprintf("%.*s", MAX_ID_BYTES, *shown ? shown : "_");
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
