/* What a student's own Makefile finds ahead of the real tools: harness/nvcc.sh picks the
 * architecture, and harness/ld.sh links the harness into whatever program is made. */
#ifndef CUGRADE_STAND_INS_H
#define CUGRADE_STAND_INS_H

#include "compile/toolkit.h"

/* Adds the variables that put them in the way. `harness` is the folder of a recipe that has make
 * tools, and `wrapped` names the functions that its harness wraps, separated by spaces. */
void stand_ins_add_environment(const struct toolkit *toolkit, const char *harness,
                               const char *wrapped, struct list *environment);

#endif
