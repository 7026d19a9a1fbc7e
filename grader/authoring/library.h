/* The library: those problems in reference/, the course's own too, that are declared and bring
 * their own cases. */
#ifndef CUGRADE_LIBRARY_H
#define CUGRADE_LIBRARY_H

#include "course/problem_folder.h"
#include "declared/declaration.h"

struct declared_folder {
    const char *name;
    struct problem_folder folder;
    struct declaration declaration;
};

#define SCOPED_DECLARED_FOLDER SCOPED(declared_folder_close)

/* Reads any declared problem, without compiling it. Close it also after a failure. */
int declared_folder_open(struct declared_folder *problem, const struct course *course,
                         const char *name, struct error *err);
void declared_folder_close(struct declared_folder *problem);

/* Appends one of its text files, which stays empty if the problem has none. */
int declared_folder_read(const struct declared_folder *problem, const char *name,
                         struct buffer *text, struct error *err);

/* Prints a line for each problem of the library. */
void library_print(const struct course *course);

#endif
