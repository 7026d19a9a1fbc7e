#include "emulator/handles.h"

#include "emulator/pool.h"

enum { FIRST_HANDLE = 0x1000 };

struct entry {
    enum handle_kind kind;
    void *object;
};

static struct pool pool;
static LIST(struct entry) entries;

void *handle_create(enum handle_kind kind, void *object)
{
    *LIST_ADD(&pool, entries) = (struct entry){kind, object};
    return (void *)(FIRST_HANDLE + entries.count - 1);
}

void *handle_create_object(enum handle_kind kind, size_t bytes, void **handle)
{
    void *object = pool_take(&pool, bytes);
    *handle = handle_create(kind, object);
    return object;
}

void *handle_find(const void *handle, enum handle_kind kind)
{
    uintptr_t index = (uintptr_t)handle - FIRST_HANDLE;
    return index < entries.count && entries.items[index].kind == kind ? entries.items[index].object
                                                                      : NULL;
}

void *handle_destroy(const void *handle, enum handle_kind kind)
{
    void *object = handle_find(handle, kind);
    if (object)
        entries.items[(uintptr_t)handle - FIRST_HANDLE].kind = HANDLE_DESTROYED;
    return object;
}

void handles_reset(void)
{
    for (size_t i = 0; i < entries.count; i++)
        entries.items[i].kind = HANDLE_DESTROYED;
}
