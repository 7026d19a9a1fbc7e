#include "base/memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25
#endif

enum { HUGE_PAGE_BYTES = 2 << 20 };

static void *checked(void *block)
{
    if (!block) {
        fputs("cugrade: out of memory\n", stderr);
        _exit(2);
    }
    return block;
}

void *xcalloc(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *xrealloc(void *block, size_t bytes)
{
    return checked(realloc(block, bytes ? bytes : 1));
}

char *xstrdup(const char *text)
{
    return checked(strdup(text));
}

char *xasprintf(const char *format, ...)
{
    char *text;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    return checked(length < 0 ? NULL : text);
}

void *memory_share(size_t bytes, struct error *err)
{
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        (void)error_errno(err, "cannot make memory to share with another process");
    return pages == MAP_FAILED ? NULL : pages;
}

void *array_grow(void *items, size_t count, size_t size)
{
    /* The capacity is the next power of two, so it need not be stored. */
    if ((count & (count - 1)) == 0)
        items = xrealloc(items, (count ? 2 * count : 1) * size);
    memset((char *)items + count * size, 0, size);
    return items;
}

/* Huge pages make these quick to fill, and DONTFORK keeps them from slowing a child's start. */
void *memory_map(size_t bytes, struct error *err)
{
    void *block = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) {
        (void)error_errno(err, "cannot get %zu bytes for a case", bytes);
        return NULL;
    }
    madvise(block, bytes, MADV_HUGEPAGE);
    madvise(block, bytes, MADV_DONTFORK);
    return block;
}

void *memory_map_file(int fd, size_t bytes)
{
    size_t room_bytes = bytes + HUGE_PAGE_BYTES;
    char *room = mmap(NULL, room_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return NULL;
    munmap(room, room_bytes);
    /* The address is only a hint, which the kernel takes while that place is free. */
    char *aligned = room + -(uintptr_t)room % HUGE_PAGE_BYTES;
    void *block = mmap(aligned, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    return block == MAP_FAILED ? NULL : block;
}

void memory_wipe(void *block, size_t bytes)
{
    /* The kernel makes a huge page only where there is a small one. */
    for (size_t at = 0; at < bytes; at += HUGE_PAGE_BYTES)
        ((char *)block)[at] = 0;
    madvise(block, bytes, MADV_COLLAPSE);
    memset(block, 0, bytes);
}

void memory_release(void *address_of_pointer)
{
    free(*(void **)address_of_pointer);
}

void descriptor_release(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}
