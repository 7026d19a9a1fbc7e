/* The contents of grades.csv and grades.json, from the snapshot. */
#ifndef CUGRADE_DATA_FILES_H
#define CUGRADE_DATA_FILES_H

#include <stdio.h>

#include "base/draft.h"
#include "store/store.h"

/* Without a byte order mark Excel reads UTF-8 in the local code page. */
#define DATA_FILES_CSV_START "\xEF\xBB\xBF"

/* Each appends to the buffer, and from there to the draft. data_files_json_runs makes a line for
 * each student, with their times and verdicts. data_files_json reads those lines from `part`, which
 * the others do not use. */
void data_files_csv(struct store *store, FILE *part, struct buffer *csv, struct draft *draft);
void data_files_json_runs(struct store *store, FILE *part, struct buffer *lines,
                          struct draft *draft);
void data_files_json(struct store *store, FILE *part, struct buffer *json, struct draft *draft);

/* Appends a cell that every reader of CSV, and every spreadsheet, takes for text. */
void data_files_add_text(struct buffer *csv, const char *text);

/* Appends points, to hundredths, or nothing for NAN. */
void data_files_add_number(struct buffer *csv, double value);

#endif
