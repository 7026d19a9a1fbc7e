/* Students' ids and teams' names, as people and spreadsheets write them. */
#ifndef CUGRADE_ID_H
#define CUGRADE_ID_H

#include "base/error.h"

/* The id in a cell: folded by text_fold, and without the ="" or ' that keeps its zeros. Free it. */
char *id_from_cell(const char *cell);

/* Refuses what a spreadsheet has made of an id: 1.6337E+07, 16337001.0, 16,337,001 or #N/A. Also
 * refuses a team's, such as 103+104. */
int id_check(const char *id, struct error *err);

/* What all spellings of an id have in common, whatever their letter case, leading zeros, width and
 * invisible characters. Free it. */
char *id_key(const char *id);

/* The key under which two spellings of a team's name are equal. Free it. */
char *id_team_key(const char *name);

#endif
