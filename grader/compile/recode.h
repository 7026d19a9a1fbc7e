/* Turns the build's copy of a source into UTF-8, which is what the compiler reads.
 *
 * A file that cannot be turned is compiled as it is. Other bytes in comments do no harm, so most
 * such files are judged like any other. But nvcc refuses them in a string, and in Big5, GBK and
 * Shift_JIS a character may end in the byte of a backslash, which takes the next line into a
 * comment. Such a file raises a doubt, and a failure is not held against work that is in doubt. */
#ifndef CUGRADE_RECODE_H
#define CUGRADE_RECODE_H

#include "base/list.h"

/* Rewrites FOLDER/NAME. Sets *doubt, unless it is set, to a sentence with cause and remedy. */
int recode_file(const char *folder, const char *name, const char *encoding, char **doubt,
                struct error *err);

/* The same for all sources, headers and Makefiles below the folder. One whose name is in
 * the encoding gets a copy under that name in UTF-8. */
int recode_folder(const char *folder, const char *encoding, char **doubt, struct error *err);

#endif
