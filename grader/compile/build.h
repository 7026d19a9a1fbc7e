/* From a student's source to one runner for each exercise.
 *
 * These return -1 only for the machine's fault. The student's is recorded in the build. */
#ifndef CUGRADE_BUILD_H
#define CUGRADE_BUILD_H

#include "base/scratch.h"
#include "compile/compiler.h"

struct build {
    struct scratch scratch;
    struct list files;   /* the sources, relative to scratch.path */
    char *command;       /* the one that compiles them */
    struct buffer log;   /* what compiler and linker said, as they said it */
    char *failure;       /* why there is no object, or NULL */
    char *object;        /* its path */
    struct list symbols; /* the object's, mangled */
    struct list imports; /* those of them that it uses and does not define */
};

#define SCOPED_BUILD SCOPED(build_free)

/* Compiles `source`, an absolute path within `tree`. Unless `kept` is NULL it names a file where
 * the object of exactly these sources is kept from one run to the next. */
int build_compile(struct build *build, const struct compiler *compiler, const char *tree,
                  const char *source, const char *kept, struct error *err);

/* Links the object for one exercise. *runner becomes the program's path, or NULL if the student's
 * code does not link; the log then says why. */
int build_link(struct build *build, const struct compiler *compiler,
               const struct exercise *exercise, char **runner, struct error *err);

/* For the two above: runs a step in the build's folder and adds its output to the log. *failure
 * stays NULL if `product` was made, and says how the step ended if the student is to blame. */
int build_step(struct build *build, const struct compiler *compiler, const struct list *argv,
               const char *product, char **failure, struct error *err);

void build_free(struct build *build);

#endif
