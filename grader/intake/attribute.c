/* Whose a file is, by its name and with the roster's help. */
#include <fnmatch.h>

#include "base/files.h"
#include "base/text.h"
#include "intake/scan.h"

/* Only the roster can tell an id in "Li Lei-16337001.zip". */
static bool read_plain(const struct directory *roster, const char *name, struct label *label)
{
    if (label_read_plain(name, label))
        return true;
    const char *rest;
    const struct roster_entry *listed = directory_in_name(roster, name, &rest);
    if (listed)
        *label = (struct label){"", xstrdup(listed->id), xstrdup(""), .file_name = xstrdup(name)};
    return listed;
}

bool scan_read_label(const struct scan *scan, const char *member, struct label *label)
{
    SCOPED_LIST struct list parts = {0};
    list_split(&parts, member, "/");
    size_t at = 0;
    while (at < parts.count && !label_read_platform(parts.items[at], label))
        at++;
    if (at == parts.count && !(at && read_plain(scan->roster, parts.items[--at], label)))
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

bool scan_is_one_students(const struct scan *scan, const char *name)
{
    SCOPED_LABEL struct label label = {0};
    if (label_read_platform(name, &label))
        return true;
    /* Moodle calls its download COURSE-TITLE-NUMBER.zip, and a course may be a number too. */
    size_t length;
    return directory_at(scan->roster, name, &length) ||
           (name_starts_with_ids(name) && fnmatch("*-*-[0-9]*", name, 0) != 0);
}
