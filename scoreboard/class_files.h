/* The files about the whole class: grades.csv, grades.json, staff/index.html, public/index.html. */
#ifndef CUGRADE_CLASS_FILES_H
#define CUGRADE_CLASS_FILES_H

#include "scoreboard/update.h"

/* Writes all four, and before that their parts about the runs if those are stale. */
int class_files_write(struct results *results, struct update *update, struct error *err);

/* Of those parts as they are on the disk. */
uint64_t class_files_fingerprint_parts(const struct results *results);

#endif
