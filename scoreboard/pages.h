/* The files of scoreboard/pages/, built into the program. */
#ifndef CUGRADE_PAGES_H
#define CUGRADE_PAGES_H

/* The file's text, or NULL. */
const char *pages_find(const char *file);

#endif
