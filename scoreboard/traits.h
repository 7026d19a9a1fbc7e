/* What tells the cases that failed from those that passed, going by their shapes alone. */
#ifndef CUGRADE_TRAITS_H
#define CUGRADE_TRAITS_H

#include "base/buffer.h"
#include "base/list.h"

/* A shape is a list of KEY=VALUE, and the shapes of one problem have the same keys in one order. */
struct shapes {
    const struct list **items;
    size_t count;
};

/* Adds up to three traits such as "type is float" or "n is 4096 or more", which every failed shape
 * has and no passed one. It adds nothing if the shapes are too few to say. */
void traits_describe(const struct shapes *failed, const struct shapes *passed, struct buffer *text);

#endif
