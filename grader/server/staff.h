/* The staff's routes. Their addresses mirror the results folder, so the links between its pages
 * hold as they are. Pages that have forms are filled for each request; the rest are its files. */
#ifndef CUGRADE_SERVER_STAFF_H
#define CUGRADE_SERVER_STAFF_H

#include "server/request.h"

/* staff_pages.c */
int staff_class_page(struct request *request);
int staff_student_page(struct request *request);
int staff_style(struct request *request);
int staff_script(struct request *request);

/* staff_files.c */
int staff_report(struct request *request);
int staff_feedback(struct request *request);
int staff_public_page(struct request *request);
int staff_grades(struct request *request);
int staff_document(struct request *request);
int staff_upload(struct request *request);

/* staff_decide.c: every form but that of the marking page. */
int staff_decide(struct request *request);

/* staff_mark.c */
int staff_mark_page(struct request *request);
int staff_mark(struct request *request);
int staff_next(struct request *request);

/* appeal.c: the student's end of what staff answer. */
int student_appeal(struct request *request);

#endif
