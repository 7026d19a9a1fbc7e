/* What the program holds of a stream, an event, a graph and the like. A handle is a number that is
 * never used again, so that a stale or wild one is an error and not a crash. */
#ifndef CUGRADE_EMULATOR_HANDLES_H
#define CUGRADE_EMULATOR_HANDLES_H

#include <stddef.h>

enum handle_kind {
    HANDLE_DESTROYED,
    HANDLE_STREAM,
    HANDLE_EVENT,
    HANDLE_GRAPH,
    HANDLE_NODE,
    HANDLE_READY_GRAPH,
    HANDLE_MEMORY_POOL,
    HANDLE_ARRAY,
    HANDLE_TEXTURE,
    HANDLE_SURFACE,
    HANDLE_CUBLAS,
};

/* The object stays its maker's. */
void *handle_create(enum handle_kind kind, void *object);
/* Returns a zeroed object that lasts as long as the program, and sets its handle. */
void *handle_create_object(enum handle_kind kind, size_t bytes, void **handle);
/* Both return the object, or NULL if that is no handle of that kind. */
void *handle_find(const void *handle, enum handle_kind kind);
void *handle_destroy(const void *handle, enum handle_kind kind);
void handles_reset(void);

#endif
