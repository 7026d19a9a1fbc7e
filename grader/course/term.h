/* A term.ini: the assignments of a term, in their order. */
#ifndef CUGRADE_COURSE_TERM_H
#define CUGRADE_COURSE_TERM_H

#include "config/config.h"

/* A section [assignment NAME]. */
struct term_part {
    const struct section *section;
    const char *name;
    double weight, out_of;
    char *results; /* the folder's path */
};

struct term {
    struct config config;
    const char *title;
    int64_t late_days; /* that each student may use for free, over all the assignments */
    struct term_part *parts;
    size_t count;
};

#define SCOPED_TERM SCOPED(term_close)

/* Reads the section [term]. Close it also after a failure. */
int term_open(struct term *term, const char *path, struct error *err);
int term_read_parts(struct term *term, struct error *err);
void term_close(struct term *term);

#endif
