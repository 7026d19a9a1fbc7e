/* The C++ that follows from a declaration: the adapter, and the student's function left empty. */
#ifndef CUGRADE_STUDENT_SOURCES_H
#define CUGRADE_STUDENT_SOURCES_H

#include "declared/declaration.h"

/* `on_device` gives the function pointers to device memory, and otherwise it has vectors. */
void student_sources_adapter(const struct declaration *declaration, bool on_device,
                             struct buffer *text);

/* The function with an empty body, and its instantiations. */
void student_sources_starter(const struct declaration *declaration, bool on_device,
                             struct buffer *text);

/* Adds the #include lines that its types need, unless the list has them. */
void student_sources_includes(const struct declaration *declaration, struct list *lines);

#endif
