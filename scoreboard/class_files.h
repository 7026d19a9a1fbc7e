/* The files about the whole class: grades.csv, grades.json, the board and the staff's pages. */
#ifndef CUGRADE_CLASS_FILES_H
#define CUGRADE_CLASS_FILES_H

#include "scoreboard/update.h"

/* Writes them all, and before that their parts about the runs if those are stale. */
int class_files_write(struct results *results, struct update *update, struct error *err);

/* Of those parts as they are on the disk. */
uint64_t class_files_fingerprint_parts(const struct results *results);

#endif
