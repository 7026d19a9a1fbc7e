/* From a student's sources to one runner for each exercise.
 *
 * These return -1 only for the machine's fault. A step that fails is recorded in the build, and
 * whether the student is to blame for that is for judge/binaries.h to find out. */
#ifndef CUGRADE_BUILD_H
#define CUGRADE_BUILD_H

#include <stdint.h>

#include "base/scratch.h"
#include "compile/compiler.h"

struct build {
    struct scratch scratch;
    struct scratch products; /* apart from the sources, whose names could be in the way */
    struct list files;       /* the sources, relative to scratch.path */
    struct list units;       /* those of them that are compiled; the others are included */
    char *command;           /* what compiles them, a line for each step */
    struct buffer log;       /* what compiler and linker said, as they said it */
    char *failure;           /* why there is no object, or NULL */
    char *link_failure;      /* why a runner is missing, or NULL */
    char *doubt;             /* why a failure may not be the student's (recode.h), or NULL */
    char *object;            /* its path */
    struct list symbols;     /* the object's, mangled */
    struct list imports;     /* those of them that it uses and does not define */
    uint64_t static_bytes;   /* the size of its global and static variables */

    struct list lacked_targets; /* of a whole program's Makefile */
};

#define SCOPED_BUILD SCOPED(build_free)

/* Fails, with the compiler's words, unless the assignment's own flags and headers work here. */
int build_check_settings(const struct compiler *compiler, struct error *err);

/* Compiles `source`, an absolute path within `tree`, and the assignment's other sources into one
 * object. Unless `kept` is NULL it names a file where the object of exactly these sources is kept
 * from one run to the next. */
int build_compile(struct build *build, const struct compiler *compiler, const char *tree,
                  const char *source, const char *kept, struct error *err);

/* Links the object for one exercise. *runner becomes the program's path, or NULL if the student's
 * code does not link; link_failure and the log then say why. */
int build_link(struct build *build, const struct compiler *compiler,
               const struct exercise *exercise, char **runner, struct error *err);

/* Instead of those two, for a whole program: runs the student's Makefile on a copy of their work.
 * *runner becomes the program, among the files that were made with it, unless build->failure is
 * set. The program also stands for the build's object. */
int build_make(struct build *build, const struct compiler *compiler, const char *tree,
               const char *source, char **runner, struct error *err);

/* Whether the file is the program, its input or its output, which count only when made anew. */
bool build_is_leftover(const struct program *program, const char *path);

/* The rest is for those above. */

/* The functions that the harness wraps, separated by spaces. */
extern const char BUILD_WRAPPED[];

/* How the names of CUDA's functions start, as a regular expression for harness/stubs.sh. Free it.
 */
char *build_cuda_prefixes(void);

/* The cause, if a linker's output says that the static arrays do not fit; otherwise NULL. */
const char *build_explain_overflow(const char *output);

/* Sets symbols and imports from build->object, which lies among the products; or else failure. */
int build_read_symbols(struct build *build, const struct compiler *compiler, struct error *err);

/* Runs a step in one of the build's folders and adds its output to the log. *failure stays NULL if
 * `product` was made, and otherwise says how the step ended. */
int build_step(struct build *build, const struct compiler *compiler, const char *folder,
               const struct list *argv, const char *product, char **failure, struct error *err);

void build_free(struct build *build);

#endif
