/* Structs as files, for cugrade on another host. One function describes a struct for both ways:
 *
 *     static void transfer(struct wire *wire, void *item)
 *     {
 *         struct note *note = item;
 *         wire_text(wire, &note->words);
 *         WIRE_NUMBER(wire, note->count);
 *     }
 *
 * In the file each value is a string that ends with a NUL. */
#ifndef CUGRADE_WIRE_H
#define CUGRADE_WIRE_H

#include "base/buffer.h"
#include "base/list.h"

struct wire {
    bool reading, ran_out;
    struct buffer bytes;
    size_t at;
};

typedef void wire_transfer(struct wire *wire, void *item);

int wire_save(const char *path, wire_transfer *transfer, void *item, struct error *err);

/* Fills *item, which starts zeroed. Free it also after a failure. */
int wire_load(const char *path, wire_transfer *transfer, void *item, struct error *err);

/* NULL arrives as "". */
void wire_text(struct wire *wire, char **text);
void wire_list(struct wire *wire, struct list *list);

#define WIRE_NUMBER(wire, variable) ((variable) = (__typeof__(variable))wire_number(wire, variable))
double wire_number(struct wire *wire, double value);

/* Stands before each element of an array, and after the last. Returns whether one follows. */
bool wire_more(struct wire *wire, bool more);

#endif
