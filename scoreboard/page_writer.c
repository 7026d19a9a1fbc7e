#include "scoreboard/page_writer.h"

#include "scoreboard/private.h"

enum { BATCH_BYTES = 1 << 20 };

static void *write_batch(void *argument)
{
    struct page_writer *writer = argument;
    struct page_batch *batch = &writer->writing;
    for (size_t i = 0; i < batch->count; i++) {
        if (!writer->failed)
            writer->failed =
                private_write(batch->paths.items[i], &batch->pages[i], &writer->failure);
        buffer_free(&batch->pages[i]);
    }
    free(batch->pages);
    list_free(&batch->paths);
    return NULL;
}

static void take_next_batch(struct page_writer *writer)
{
    if (writer->is_running)
        pthread_join(writer->thread, NULL);
    writer->is_running = false;
    writer->writing = writer->filling;
    writer->filling = (struct page_batch){0};
}

void page_writer_add(struct page_writer *writer, const char *path, struct buffer *page)
{
    struct page_batch *batch = &writer->filling;
    list_add(&batch->paths, path);
    *ARRAY_ADD(batch->pages, batch->count) = *page;
    batch->bytes += page->length;
    *page = (struct buffer){0};
    if (batch->bytes < BATCH_BYTES)
        return;
    take_next_batch(writer);
    writer->is_running = pthread_create(&writer->thread, NULL, write_batch, writer) == 0;
    if (!writer->is_running)
        write_batch(writer);
}

int page_writer_finish(struct page_writer *writer, struct error *err)
{
    take_next_batch(writer);
    write_batch(writer);
    if (writer->failed)
        *err = writer->failure;
    return writer->failed ? -1 : 0;
}
