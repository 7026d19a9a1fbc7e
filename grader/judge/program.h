/* Inside the judge: the files through which a whole program gets its input and gives its output.
 *
 * They lie in a folder that the program may have done anything to. So they are touched only while
 * it is stopped or dead, and no link in there is followed. */
#ifndef CUGRADE_PROGRAM_H
#define CUGRADE_PROGRAM_H

#include "judge/fixture.h"

/* Writes the case's input `number` into the folder, and removes any output that is there. */
int program_write_input(const char *folder, struct fixture *fixture, uint32_t number,
                        struct error *err);

/* Leaves `why`, which holds PROBLEM_WHY_BYTES, empty if the output is there and right. */
int program_check_output(const char *folder, const struct fixture *fixture, char *why,
                         struct error *err);

#endif
