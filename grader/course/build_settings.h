/* How an assignment's solutions are compiled: its section [build], its own headers in
 * kernels/NAME/tester/, and the harness that they are linked with. */
#ifndef CUGRADE_BUILD_SETTINGS_H
#define CUGRADE_BUILD_SETTINGS_H

#include "config/config.h"
#include "course/course.h"

#define TESTER "tester"

/* All zero is what an assignment without either gets. */
struct build_settings {
    struct list flags;    /* nvcc's arguments, to compile and to link */
    struct list includes; /* the folders that they name with -I */
    bool is_relocatable;  /* they ask for separate compilation */
    struct list sources;  /* patterns of the files that are compiled besides `source` */

    char *tester;        /* the folder of the assignment's own headers, or NULL */
    struct list headers; /* its files, relative to it */

    uint64_t version; /* of all that, and of the harness */
};

/* `config` is the assignment.ini of the assignment `name`. Free it also after a failure. */
int build_settings_load(struct build_settings *build, const struct config *config,
                        const struct course *course, const char *name, struct error *err);
void build_settings_free(struct build_settings *build);

/* Whether the staff have set anything that could break a solution that is right. */
bool build_settings_are_own(const struct build_settings *build);

/* Whether a path such as src/scan.cu fits a pattern of `sources`, in any letter case. */
bool build_settings_want(const struct build_settings *build, const char *path);

/* Writes FOLDER/tester/: cugrade's utils.h, and over it the assignment's own headers. */
int build_settings_supply_headers(const struct build_settings *build, const struct course *course,
                                  const char *folder, struct error *err);

#endif
