/* Inside intake: one look at SUBMISSIONS.
 *
 * The first half finds files, copies them and reads their names. The second groups the files that
 * were handed in together into uploads. */
#ifndef CUGRADE_SCAN_H
#define CUGRADE_SCAN_H

#include "intake/intake.h"
#include "intake/names.h"
#include "intake/uploads.h"

/* An archive or a folder is an upload by itself. The other kinds are parts of one. */
enum file_kind { FILE_WHOLE, FILE_SOURCE, FILE_OTHER, FILE_DOCUMENT, FILE_ASIDE, FILE_KINDS };

struct found_file {
    const char *group; /* the same for a platform's files of one student and time */
    enum file_kind kind;
    const char *time; /* as in struct label */
    struct upload upload;
};

struct scan {
    const struct intake *intake;
    struct store *store;
    struct uploads uploads;
    const struct directory *roster;
    const char *zone;
    struct found_file *files; /* in the arena of `out` */
    size_t file_count;
    struct scan_result *out;
    struct error *err;
};

/* The first half, for a folder or a single file. */
int scan_collect(struct scan *scan, const char *submissions);

/* The second half. */
int scan_group(struct scan *scan);

/* Whether an entry of the drop folder came with cugrade or is hidden. */
bool scan_passes_over(const struct course *course, const char *name);

/* Says whose a file or folder is. `member` is its path in the drop folder or in a download. */
bool scan_read_label(const struct scan *scan, const char *member, struct label *label);

/* Whether the name is so surely one student's that what it holds cannot be other students' work. */
bool scan_is_one_students(const struct scan *scan, const char *name);

/* A copy of the text as one line of UTF-8, which lasts as long as the scan's result. */
const char *scan_text(struct scan *scan, const char *text);

void scan_note(struct scan *scan, const char *kind, const char *subject, const char *detail);

#endif
