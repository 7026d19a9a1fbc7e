/* Copies from cugrade's templates/, with an assignment's name wherever they say @NAME@. */
#ifndef CUGRADE_COURSE_TEMPLATE_H
#define CUGRADE_COURSE_TEMPLATE_H

#include "base/buffer.h"

char *template_with_name(const char *text, const char *name);
int template_read(const char *path, const char *name, struct buffer *text, struct error *err);
int template_copy(const char *from, const char *to, const char *name, struct error *err);

/* The same for a whole folder, where @NAME@ may also stand in paths. Files that exist are left as
 * they are. Prints the path of each one that it writes. */
int template_lay_down(const char *from, const char *to, const char *name, struct error *err);

#endif
