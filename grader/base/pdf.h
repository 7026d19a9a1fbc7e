/* Whether a file is really a PDF. */
#ifndef CUGRADE_PDF_H
#define CUGRADE_PDF_H

#include "base/error.h"

/* Sets *instead to what the file is, or to NULL if it is a whole PDF. */
int pdf_examine(const char *path, const char **instead, struct error *err);

#endif
