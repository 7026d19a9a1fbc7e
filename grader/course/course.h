/* Where things are. */
#ifndef CUGRADE_COURSE_H
#define CUGRADE_COURSE_H

#include "base/list.h"

/* All paths are absolute. */
struct course {
    char *root;    /* the TA's folder, which may hold cases/, kernels/ and reference/ */
    char *program; /* this executable */
    char *library; /* the folder that holds it, and the emulator */
    char *share;   /* the harness, the kit and the assignments that come with cugrade */
    char *cache;   /* compiled harnesses and problems; nothing secret, and safe to delete */
};

/* `cache` may be NULL, for the user's cache folder. */
int course_open(struct course *course, const char *root, const char *cache, struct error *err);
void course_close(struct course *course);

/* Adds the names of the folders in KIND/, the course's own and those that come with cugrade. */
void course_list(const struct course *course, const char *kind, struct list *names);

/* The folder KIND/NAME, such as cases/kth-attention: the course's own, or else the one that comes
 * with cugrade. If there is neither, NULL and an error that lists the names which there are. */
char *course_find(const struct course *course, const char *kind, const char *name,
                  struct error *err);

#endif
