/* Files that hold grades, and so are not for other users of the machine. */
#ifndef CUGRADE_PRIVATE_H
#define CUGRADE_PRIVATE_H

#include "base/draft.h"
#include "base/files.h"

/* Like draft_open and file_write. Others get no access to the file, nor to a folder that has to be
 * made. */
int private_open(struct draft *draft, const char *path, struct error *err);
int private_write(const char *path, const struct buffer *content, struct error *err);

/* A folder with a file for each student, in which those of former students must not linger. */
struct private_folder {
    char *path;
    const char *suffix; /* of the files that are ours to remove */
    struct list claimed;
};

#define SCOPED_PRIVATE_FOLDER SCOPED(private_folder_free)

struct private_folder private_folder_at(const char *parent, const char *name, const char *suffix);

/* Returns the path of the student's file, to free. The second also writes the file. */
char *private_folder_claim(struct private_folder *folder, const char *student_id);
int private_folder_write(struct private_folder *folder, const char *student_id,
                         const struct buffer *content, struct error *err);

/* Removes the files with the suffix that were not claimed. */
void private_folder_sweep(struct private_folder *folder);
void private_folder_free(struct private_folder *folder);

#endif
