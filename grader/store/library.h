/* What the queries need of SQLite. It is a shared library, so the one that is loaded may be older
 * than the one that cugrade was built with. */
#ifndef CUGRADE_LIBRARY_H
#define CUGRADE_LIBRARY_H

#include "base/error.h"

/* Fails, saying what is needed, if the loaded library will not do. */
int sqlite_check_library(struct error *err);

/* Such as "3.40.1". */
const char *sqlite_loaded_version(void);

#endif
