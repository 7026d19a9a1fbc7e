/* From what the TA was given to a list of uploads, each with a copy in RESULTS/uploads. Whose they
 * are and which of them count is for the gradebook to say. */
#ifndef CUGRADE_INTAKE_H
#define CUGRADE_INTAKE_H

#include "course/assignment.h"
#include "intake/directory.h"
#include "sandbox/sandbox.h"
#include "store/results.h"

/* The platform of an upload that came through our own server. Its sender is a roster's id. */
#define PLATFORM_SERVER "server"

/* What an upload is called, and who that says has sent it. No string is NULL. */
struct upload_name {
    const char *file_name, *origin;
    const char *platform; /* "canvas", "moodle", "blackboard", "github", "gradescope", ours or "" */
    const char *sender;   /* the platform's number or user name, or ids as in ID1+ID2-NAME */
    const char *sender_name; /* from Gradescope, "NAME <E-MAIL>" for each of those ids */
};

struct upload {
    struct upload_name name;
    const char *sha256; /* "" if it could not be read, for the reason in `trouble` */
    const char *trouble, *commit;
    int64_t serial;     /* rises with each attempt; 0 if the platform has no such number */
    int64_t dropped_ns; /* the date of its file */
    bool has_time, marked_late;
    int64_t time;
    bool is_document; /* it holds nothing that could be code */
    bool is_typed;    /* it is no file, but a text or a link that was typed into a form */
    bool has_report;  /* it is a whole PDF, or loose files with one among them */
    const char *link; /* of a scan only: what was typed, if Canvas says that it is a url */
};

struct note {
    const char *kind, *subject, *detail;
    bool may_hide_work; /* of somebody who seems to have handed in nothing */
};

/* A note of this kind says that something in SUBMISSIONS could not be read. */
#define NOTE_UNREAD "unread"

#define UPLOAD_IS_NO_CODE "it is no code, and the student has handed in something else"

struct scan_result {
    struct arena arena;
    const char *place; /* the absolute path of SUBMISSIONS */
    struct upload *uploads;
    size_t upload_count;
    struct note *notes;
    size_t note_count;
};

#define SCOPED_SCAN_RESULT SCOPED(scan_result_free)

struct intake {
    const struct results *results;
    const struct course *course;
    const struct assignment *assignment;
    const struct jail *jail; /* may be NULL */
};

/* Finds every upload in `submissions`, a folder or a platform's zip. The roster helps to tell a
 * student's file from a stray one. Call it outside a transaction: it may take minutes. */
int intake_scan(const struct intake *intake, const struct directory *roster,
                const char *submissions, struct scan_result *out, struct error *err);
void scan_result_free(struct scan_result *result);

/* Keeps staff's mended copy of the upload `original`. A folder or an archive replaces all of it,
 * and a single file only the file of its name, or else the source. Sets *copy, in the arena. */
int intake_patch(const struct intake *intake, const struct upload *original, const char *path,
                 struct arena *arena, struct upload *copy, struct error *err);

/* Whether the path would replace all of an upload, which then need not be unpacked. */
bool intake_patch_is_whole(const char *path);

/* Whether the drop folder is absent or holds only what comes with cugrade: examples/, README.md,
 * dot files, and folders named after an assignment. */
bool intake_is_empty(const struct course *course, const char *submissions);

/* The folder that is scanned along with a zip, for what its links lead to. Free it. */
char *intake_fetched_folder(const char *zip);

/* Where the copy of an upload lies. Free it. */
char *intake_upload_path(const struct results *results, const char *sha256);

#endif
