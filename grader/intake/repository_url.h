/* What a link to a repository means, as people copy it from a browser. */
#ifndef CUGRADE_REPOSITORY_URL_H
#define CUGRADE_REPOSITORY_URL_H

#include "base/list.h"

/* Returns the url to clone, to free. Of .../tree/feature/x/hw3 it adds feature, x and hw3 to
 * *below: a branch, and perhaps a folder in it. Only the repository knows where the one ends. */
char *repository_url_split(const char *link, struct list *below);

#endif
