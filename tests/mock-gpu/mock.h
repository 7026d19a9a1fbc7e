/* What the two files of the mock driver share. */
#ifndef CUGRADE_MOCK_H
#define CUGRADE_MOCK_H

#include <limits.h>

/* The file NAME-CARD beside the library, and the number in it, or 0 if there is none. */
void card_path(char path[PATH_MAX], const char *name, long card);
long card_number(const char *name, long card);

#endif
