/* The students' side of an assignment. Staff see the same pages, with everybody's receipts. */
#ifndef CUGRADE_SERVER_STUDENT_H
#define CUGRADE_SERVER_STUDENT_H

#include "server/request.h"

int student_assignment(struct request *request);
int student_upload(struct request *request);

/* As plain text it has the status 202 for as long as verdicts are still to come. */
int student_receipt(struct request *request);

int student_file(struct request *request);
int student_practice_board(struct request *request);
int student_feedback(struct request *request);
int student_scoreboard(struct request *request);

#endif
