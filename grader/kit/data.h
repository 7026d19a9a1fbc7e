/* A problem's data files. Those in its folder data/ go into the handout, and those in hidden/ do
 * not. Both are part of its version. */
#ifndef CUGRADE_DATA_H
#define CUGRADE_DATA_H

/* Where the file of that name in the problem's folder lies, such as "data/photo.bin", or NULL if
 * the problem has none. It may lie in the folder of a problem that this one extends. */
const char *data_path(const char *name);

/* For the grader: the names and the paths of the files, each list ending with NULL. */
struct data_index {
    char **names, **paths;
};

extern struct data_index data_index;

#endif
