#include "base/list.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/buffer.h"

static void add_owned(struct list *list, char *item)
{
    list->items = xrealloc(list->items, (list->count + 2) * sizeof *list->items);
    list->items[list->count++] = item;
    list->items[list->count] = NULL;
}

void list_add_all(struct list *list, const char *const *items)
{
    for (; items && *items; items++)
        add_owned(list, xstrdup(*items));
}

void list_extend(struct list *list, const struct list *more)
{
    list_add_all(list, (const char *const *)more->items);
}

void list_addf(struct list *list, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    size_t bytes = (size_t)vsnprintf(NULL, 0, format, args) + 1;
    va_end(args);
    char *item = xcalloc(bytes, 1);
    va_start(args, format);
    vsnprintf(item, bytes, format, args);
    va_end(args);
    add_owned(list, item);
}

void list_split(struct list *list, const char *text, const char *separators)
{
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        list_addf(list, "%.*s", (int)length, text);
        text += length;
    }
}

bool list_has(const struct list *list, const char *item)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], item) == 0)
            return true;
    return false;
}

static int compare(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void list_sort(struct list *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare);
}

char *list_join(const struct list *list, const char *separator)
{
    struct buffer joined = {0};
    for (size_t i = 0; i < list->count; i++)
        buffer_printf(&joined, "%s%s", i ? separator : "", list->items[i]);
    return buffer_take(&joined);
}

void list_free(struct list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (struct list){0};
}
