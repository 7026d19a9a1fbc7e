#include "emulator/checks/shadow.h"

#include <stdlib.h>
#include <string.h>

/* Enough for 20 million words in use at once. */
#define MAX_SHADOW_BYTES ((size_t)512 << 20)

static size_t used_bytes;

static size_t page_bytes(unsigned spare_bits)
{
    return (SHADOW_PAGE_BYTES >> spare_bits) * sizeof(struct cell);
}

bool shadow_reserve(struct shadow *shadow, uint64_t bytes)
{
    size_t count = (bytes + SHADOW_PAGE_BYTES - 1) / SHADOW_PAGE_BYTES;
    if (count <= shadow->page_count)
        return true;
    struct shadow_page *pages = realloc(shadow->pages, count * sizeof *pages);
    if (!pages)
        return false;
    memset(pages + shadow->page_count, 0, (count - shadow->page_count) * sizeof *pages);
    shadow->pages = pages;
    shadow->page_count = count;
    return true;
}

static void page_free(struct shadow_page *page)
{
    used_bytes -= page->cells ? page_bytes(page->spare_bits) : 0;
    free(page->cells);
}

void shadow_free(struct shadow *shadow)
{
    for (size_t i = 0; i < shadow->page_count; i++)
        page_free(&shadow->pages[i]);
    free(shadow->pages);
    free(shadow->backlog);
    *shadow = (struct shadow){0};
}

bool shadow_refine(struct shadow_page *page, unsigned spare_bits)
{
    size_t bytes = page_bytes(spare_bits);
    struct cell *cells = used_bytes + bytes <= MAX_SHADOW_BYTES ? calloc(1, bytes) : NULL;
    for (size_t i = 0; cells && page->cells && i < bytes / sizeof *cells; i++)
        cells[i] = *shadow_cell(page, i << spare_bits);
    /* A page that misses an access must not remember older ones either. */
    page_free(page);
    *page = (struct shadow_page){cells, spare_bits};
    used_bytes += cells ? bytes : 0;
    return cells;
}
