/* A problem's folder in reference/, laid over that of the problem which it extends. */
#ifndef CUGRADE_PROBLEM_FOLDER_H
#define CUGRADE_PROBLEM_FOLDER_H

#include "config/config.h"
#include "course/course.h"

struct problem_folder {
    struct list layers; /* the folders, the problem's own first */

    /* What makes inputs, calls and verdicts: sources and data files, by their names within a
     * folder, sorted. Not among them are problem.ini, solutions, texts and cases. */
    struct list names, paths;

    /* The layers' problem.ini as one, without `extends`. It may have no section. */
    struct config settings;
};

#define SCOPED_PROBLEM_FOLDER SCOPED(problem_folder_close)

/* `with_hidden` takes in the files under hidden/. Close it also after a failure. */
int problem_folder_open(struct problem_folder *folder, const struct course *course,
                        const char *name, bool with_hidden, struct error *err);
void problem_folder_close(struct problem_folder *folder);

/* The path of a file or folder in the first layer that has it, or else in the problem's own. */
char *problem_folder_path(const struct problem_folder *folder, const char *name);

/* Of one of `names`. */
bool problem_file_is_source(const char *name);
bool problem_file_is_data(const char *name);   /* cases and code may read it */
bool problem_file_is_public(const char *name); /* it goes into the handout */

#endif
