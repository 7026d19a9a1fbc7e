/* Inside the unpacker: writes an archive's entries below the current folder, within limits.
 *
 * No link is ever made, so a path that has been through tree_path cannot lead outside.
 * What can fail returns -1 with tree->why filled, and sets tree->machine_failed if it is not the
 * archive that is to blame. */
#ifndef CUGRADE_TREE_H
#define CUGRADE_TREE_H

#include <archive.h>

#include "base/list.h"

struct tree {
    int64_t most_bytes, most_files;
    int64_t cut_at;  /* unless 0, a longer file is cut off here */
    bool only_names; /* files are left empty */

    int64_t bytes, files;
    struct list links, targets; /* "" is the target of a link that leads outside */
    struct error why;
    bool machine_failed;
};

/* `name` as seen from the folder `base`, with no ".", ".." or leading slash. Sets *leaves, unless
 * that is NULL, if the name itself would have led outside. Free it. */
char *tree_path(const char *base, const char *name, bool *leaves);

int tree_add_folder(struct tree *tree, const char *path);

/* Writes the data of the archive's current entry. */
int tree_add_file(struct tree *tree, const char *path, bool executable, struct archive *archive);

/* Notes a link, whose target is seen from the folder `base`. */
int tree_add_link(struct tree *tree, const char *path, const char *base, const char *target);

/* Puts a copy in place of each link that leads to a file of the tree. */
int tree_resolve_links(struct tree *tree);

/* Evaluates to -1, with what libarchive has to say. */
int tree_refuse_damage(struct tree *tree, struct archive *archive);

void tree_free(struct tree *tree);

#endif
