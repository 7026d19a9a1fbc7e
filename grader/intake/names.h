/* What the name of a file in a drop folder says. All of it is untrusted bytes. */
#ifndef CUGRADE_NAMES_H
#define CUGRADE_NAMES_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

/* A name taken apart. Every string is set, if only to "". */
struct label {
    const char *platform; /* as in struct upload_name */
    char *sender;         /* the id; Blackboard's comes after the assignment's title and a "_" */
    char *name;           /* the student's, as UTF-8 */
    char *file_name;      /* the student's own name for the file; "" for Moodle's folder */
    int64_t serial;       /* rises with each attempt; 0 if the platform has no such number */
    char time[32];        /* as 2026-03-01 23:58:10, perhaps with an offset */
    bool late;
    bool aside; /* no upload, but Blackboard's receipt or text typed into a form */
};

/* With this starts what Canvas has in place of a user's number while it hides who they are. */
#define CANVAS_ANONYMOUS "anon_"

/* ID-NAME.url stands for work that lies elsewhere, such as a repository that was not fetched. */
#define LINK_EXTENSION ".url"

#define SCOPED_LABEL SCOPED(label_free)

/* How a platform names each file of a download. Of two that fit, the first is the surer. */
enum name_form {
    FORM_MOODLE,          /* Jane Doe_657792_assignsubmission_file_hw3.tar.gz */
    FORM_BLACKBOARD,      /* HW3_jdoe_attempt_2026-03-01-23-58-10_hw3.tar.gz */
    FORM_CANVAS,          /* doejane_LATE_3143_207797_hw3.tar.gz; anon_Xk3pQ_207797_hw3.tar.gz */
    FORM_CANVAS_NAMELESS, /* LATE_3143_207797_hw3.tar.gz, of older anonymous downloads */
    FORM_COUNT,
};

/* platform_names.c: reads the name in that form, or returns false. */
bool label_read_form(enum name_form form, const char *name, struct label *label);

/* Reads Canvas's name again, with the number that `first` takes for the user's as the end of their
 * name: team_2_3143_207797_hw3.tar.gz is Team_2's. */
bool label_read_canvas_later(const char *name, const struct label *first, struct label *label);

/* Whether a name that is in Canvas's form might as well be ID-NAME, as 16337001_2026_03_hw.zip. */
bool label_is_doubtful(const char *name, const struct label *label);

/* Reads a name by itself, in a form that leaves no such doubt. The platform's own part comes first
 * and decides, so the student's part cannot pose as it. */
bool label_read_platform(const char *name, struct label *label);

/* Reads ID-NAME.tar.gz, ID1+ID2-NAME.tar.gz and the like, or returns false. */
bool label_read_plain(const char *name, struct label *label);

void label_free(struct label *label);

/* Whether it starts with a student number, or with a team's ids. */
bool name_starts_with_ids(const char *name);

/* These judge by the extension, in any letter case. */
bool name_is_archive(const char *name);
bool name_is_source(const char *name);
bool name_is_c(const char *name);
bool name_is_document(const char *name);
bool name_is_accessory(const char *name); /* a header, a script or a log: no program by itself */
bool name_is_link(const char *name);
bool name_is_pdf(const char *name);

/* All that judging takes from a name: the same bytes under two names of one format fare alike. */
const char *name_format(const char *name);

/* The name without the number that Canvas or a browser put before its last extension, as in
 * hw.tar-1.gz and "kernels (2).cu". Free it. */
char *name_without_copy_number(const char *name);

/* The id with "_" for whatever is unsafe in a file name, and no longer than a name may be. */
char *name_safe_id(const char *id);

/* That part of a file's name as a person's: one line, and "" unless it is UTF-8. Free it. */
char *name_of_person(const char *start, const char *end);

/* The text as one line of UTF-8. Free it. */
char *name_printable(const char *text);

#endif
