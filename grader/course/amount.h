/* What a cost, an adjustment or a mark is worth. */
#ifndef CUGRADE_AMOUNT_H
#define CUGRADE_AMOUNT_H

#include <stdbool.h>

enum unit {
    UNIT_POINTS,
    UNIT_PERCENT, /* of the base and bonus that the cases earned */
    UNIT_FACTOR,  /* by which the total is multiplied, after all else */
};

struct amount {
    double value;
    enum unit unit;
};

/* Reads -2.5, 10% or x0.9, also as a spreadsheet writes them. Returns whether the text is one. */
bool amount_read(const char *text, struct amount *amount);

/* Such as +2.5, -10% or x0.9. Free it. */
char *amount_text(struct amount amount);

/* The word in the database, and back. */
const char *unit_name(enum unit unit);
enum unit unit_named(const char *name);

#endif
