/* A list of owned strings. Start with {0}. Once it has one, `items` ends with NULL like argv. */
#ifndef CUGRADE_LIST_H
#define CUGRADE_LIST_H

#include <stdbool.h>

#include "base/memory.h"

struct list {
    char **items;
    size_t count;
};

#define SCOPED_LIST SCOPED(list_free)

/* Adds a copy of each argument. */
#define list_add(list, ...) list_add_all(list, (const char *const[]){__VA_ARGS__, NULL})

void list_add_all(struct list *list, const char *const *items);
void list_extend(struct list *list, const struct list *more);
void list_addf(struct list *list, const char *format, ...) PRINTF_LIKE(2);

/* Adds the non-empty pieces of text that lie between any of the separators. */
void list_split(struct list *list, const char *text, const char *separators);

bool list_has(const struct list *list, const char *item);
void list_sort(struct list *list);
char *list_join(const struct list *list, const char *separator);
void list_free(struct list *list);

#endif
