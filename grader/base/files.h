/* Files and folders. What can fail returns 0, or -1 with *err filled. */
#ifndef CUGRADE_FILES_H
#define CUGRADE_FILES_H

#include <stdint.h>
#include <sys/types.h>

#include "base/buffer.h"
#include "base/list.h"
#include "base/paths.h"

bool file_exists(const char *path);

/* Appends the file to *content. One that holds more than max_bytes is an error. */
int file_read(const char *path, size_t max_bytes, struct buffer *content, struct error *err);

/* Appends only the file's first max_bytes. */
int file_read_start(const char *path, size_t max_bytes, struct buffer *content, struct error *err);

/* Hands the file to `take` in pieces, so that it is never held whole, until that returns false. */
int file_stream(const char *path, bool (*take)(void *context, const char *bytes, size_t count),
                void *context, struct error *err);

/* Says whether the text is anywhere in the file, which may be of any size. */
int file_search(const char *path, const char *text, bool *found, struct error *err);

/* Replaces the file whole, making its folder if need be: a reader sees the old or the new. */
int file_write(const char *path, const void *bytes, size_t count, struct error *err);

/* Like file_write, and keeps the permission to execute and the holes of a sparse file. */
int file_copy(const char *from, const char *to, struct error *err);

/* The same two for what a power cut must neither lose nor leave empty. They wait for the disk. */
int file_write_durably(const char *path, const void *bytes, size_t count, struct error *err);
int file_copy_durably(const char *from, const char *to, struct error *err);

/* Waits until a file's content, or a folder's names, are on the disk. */
int file_sync(const char *path, struct error *err);

/* Waits until no other process is making the file `path`, which is costly to make. Returns a
 * descriptor that keeps the others waiting until it is closed, or -1. */
int file_lock_for(const char *path, struct error *err);

bool folder_exists(const char *path);

/* Makes the folder and any that it needs above it. */
int folder_make(const char *path, struct error *err);

/* Makes just that folder, closed to users outside our group, unless it is there. */
int folder_make_private(const char *path, struct error *err);

/* Closes whatever is made from now on to users outside our group. Returns the umask to restore. */
mode_t files_shut_others_out(void);

/* Adds the names in the folder, sorted, without "." and "..". */
int folder_list(const char *path, struct list *names, struct error *err);

/* Adds the paths of the folder's entries that match the shell pattern, sorted. */
void folder_match(const char *path, const char *pattern, struct list *paths);

/* Adds every regular file below the folder, relative to it and sorted. Links are passed over. */
int folder_walk(const char *path, struct list *files, struct error *err);

/* Copies what folder_walk finds. */
int folder_copy(const char *from, const char *to, struct error *err);

/* Removes a file or a whole tree, following no link, whatever permissions were left on it. */
void folder_remove(const char *path);

#endif
