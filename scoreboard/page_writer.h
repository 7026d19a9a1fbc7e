/* Writes private pages on a second thread while the caller fills the next ones. Replacing a page's
 * file takes about as long as filling it, and much of that is waiting for the disk.
 *
 * Between the first page and page_writer_finish the caller must make no file of its own: the umask
 * and the name of a draft belong to the whole process. */
#ifndef CUGRADE_PAGE_WRITER_H
#define CUGRADE_PAGE_WRITER_H

#include <pthread.h>

#include "base/buffer.h"
#include "base/list.h"

struct page_batch {
    struct list paths;
    struct buffer *pages;
    size_t count, bytes;
};

/* Start with {0}. While the thread runs, only it touches `writing`, `failed` and `failure`. */
struct page_writer {
    struct page_batch filling, writing;
    pthread_t thread;
    bool is_running, failed;
    struct error failure;
};

/* Takes the page's text, and leaves *page empty. */
void page_writer_add(struct page_writer *writer, const char *path, struct buffer *page);

/* Writes what is left, frees everything and reports the first failure. It must always be called. */
int page_writer_finish(struct page_writer *writer, struct error *err);

#endif
