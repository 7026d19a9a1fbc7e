/* Inside intake: one look at SUBMISSIONS.
 *
 * It has three steps. collect.c finds files and folders, also within downloads. attribute.c tells
 * whose each is, one download at a time, and keeps a copy. group.c makes uploads of the files that
 * were handed in together. */
#ifndef CUGRADE_SCAN_H
#define CUGRADE_SCAN_H

#include "intake/intake.h"
#include "intake/naming.h"
#include "intake/uploads.h"

/* A file or a folder, and where it was found. */
struct find {
    const char *download; /* the zip or the folder that it came in; "" for the drop folder */
    const char *member;   /* its path in there; a folder's ends with a slash */
    const char *path;     /* NULL if it has been copied already */
    struct digest digest;
    int64_t dropped_ns;
    const char *commit, *trouble; /* either may be NULL */
};

struct finds {
    struct find *items; /* in the arena of the scan's result */
    size_t count;
};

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
    int depth;                /* of folders and zips within SUBMISSIONS */
    struct found_file *files; /* in the arena of `out` */
    size_t file_count;
    struct scan_result *out;
    struct error *err;
};

/* The three steps. SUBMISSIONS is a folder or a single file. */
int scan_collect(struct scan *scan, const char *submissions, struct finds *finds);
int scan_attribute(struct scan *scan, struct finds *finds);
int scan_group(struct scan *scan);

/* collect.c: adds what the folder holds, as a download of that name. */
int scan_folder(struct scan *scan, const char *folder, const char *download, struct finds *finds);

/* collect.c: whether the folder holds students' uploads, and is not itself one. It or its zip is
 * called `name`. */
bool scan_holds_uploads(const struct scan *scan, const char *folder, const char *name);

/* collect.c: the folder below any that merely wrap its entries. Free it. */
char *scan_unwrap(const struct scan *scan, const char *folder);

/* Whether an entry of the drop folder came with cugrade or is hidden. */
bool scan_passes_over(const struct course *course, const char *name);

/* zipped.c: adds what the archive holds, as a download of that name. Unless it is `known` to be a
 * download, it must hold uploads. Returns one of these, with *err filled for the last, or -1. */
enum { ZIP_TAKEN, ZIP_IS_NO_DOWNLOAD, ZIP_UNREADABLE };
int scan_zip(struct scan *scan, const char *path, const char *download, bool known,
             struct finds *finds);

/* A copy of the text as one line of UTF-8, which lasts as long as the scan's result. */
const char *scan_text(struct scan *scan, const char *text);

struct note *scan_note(struct scan *scan, const char *kind, const char *subject,
                       const char *detail);

#endif
