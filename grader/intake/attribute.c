/* Whose a file is, by its name and with the roster's help. */
#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"
#include "intake/scan.h"
#include "intake/students.h"

enum { FEWEST_STRAY_ID_BYTES = 5 };

/* The roster's student whose id is the longest that starts at `text` and ends with a word. */
static char *listed_at(struct store *store, const char *text, size_t fewest, size_t *length)
{
    for (*length = strlen(text); *length >= fewest; --*length) {
        if (isalnum((unsigned char)text[*length]))
            continue;
        SCOPED_FREE char *id = xasprintf("%.*s", (int)*length, text);
        char *listed = students_on_roster(store, id);
        if (listed)
            return listed;
    }
    return NULL;
}

/* As in "Li Lei-16337001.zip" and "hw3_16337001.tar.gz". Two such ids are as good as none. */
static char *listed_within(struct store *store, const char *name)
{
    char *found = NULL;
    for (const char *c = name + 1; *c; c++) {
        size_t length;
        bool starts_word = isalnum((unsigned char)*c) && !isalnum((unsigned char)c[-1]);
        char *listed = starts_word ? listed_at(store, c, FEWEST_STRAY_ID_BYTES, &length) : NULL;
        if (listed && found) {
            free(listed);
            free(found);
            return NULL;
        }
        found = listed ? listed : found;
    }
    return found;
}

static bool has_number_for_id(const char *name)
{
    SCOPED_LABEL struct label label = {0};
    return label_read_plain(name, &label) && !label.sender[strspn(label.sender, "0123456789")];
}

static bool read_plain(struct store *store, const char *name, struct label *label)
{
    size_t length;
    char *listed = listed_at(store, name, 1, &length);
    if (!listed && !has_number_for_id(name))
        listed = listed_within(store, name);
    if (!listed)
        return label_read_plain(name, label);
    *label = (struct label){
        .platform = "", .sender = listed, .name = xstrdup(""), .file_name = xstrdup(name)};
    return true;
}

bool scan_read_label(struct scan *scan, const char *member, struct label *label)
{
    SCOPED_LIST struct list parts = {0};
    list_split(&parts, member, "/");
    size_t at = 0;
    while (at < parts.count && !label_read_platform(parts.items[at], label))
        at++;
    if (at == parts.count && !(at && read_plain(scan->store, parts.items[--at], label)))
        return false;

    /* Moodle gives each student a folder, and the file's name is then its path in there. */
    struct buffer file_name = {0};
    buffer_add_text(&file_name, label->file_name);
    while (++at < parts.count)
        buffer_printf(&file_name, "%s%s", file_name.length ? "/" : "", parts.items[at]);
    if (text_ends(member, "/"))
        buffer_add_text(&file_name, "/");
    free(label->file_name);
    label->file_name = buffer_take(&file_name);
    return true;
}

bool scan_is_one_students(struct scan *scan, const char *name)
{
    SCOPED_LABEL struct label label = {0};
    if (label_read_platform(name, &label))
        return true;
    /* Moodle calls its download COURSE-TITLE-NUMBER.zip, and a course may be a number too. */
    size_t length;
    SCOPED_FREE char *listed = listed_at(scan->store, name, 1, &length);
    return listed || (has_number_for_id(name) && fnmatch("*-*-[0-9]*", name, 0) != 0);
}
