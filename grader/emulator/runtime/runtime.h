/* The CUDA runtime's functions, written without its headers. All work is done before a call
 * returns, which is one of the orders that streams allow. */
#ifndef CUGRADE_EMULATOR_RUNTIME_H
#define CUGRADE_EMULATOR_RUNTIME_H

#include "emulator/events.h"

#define UNUSED __attribute__((unused))

/* Opens the definition of a function that CUDA's headers declare. */
#define EXPORT(type, name, ...)                                                                    \
    type name(__VA_ARGS__);                                                                        \
    type name(__VA_ARGS__)

/* Defines a runtime call: work is done under the lock unless a kernel has faulted, and its status
 * becomes the thread's last error. Calls never use each other's public names, which the harness
 * wraps. */
#define RUNTIME_CALL(name, parameters, work)                                                       \
    int name parameters;                                                                           \
    int name parameters                                                                            \
    {                                                                                              \
        enum status status = runtime_enter();                                                      \
        return runtime_leave(status ? status : (work));                                            \
    }

/* Takes the lock and returns the sticky error. */
enum status runtime_enter(void);
/* Releases the lock and returns status. */
int runtime_leave(enum status status);
/* Starts a thread that makes an empty call. */
void runtime_settle_in_background(void);
/* The next call gets it, as does each after that. */
void runtime_set_sticky(enum status status);
enum status runtime_sticky(void);
/* The line that made this call, or the one that was set for it beforehand. */
struct place runtime_caller(void);
void runtime_set_caller(void *return_address);
/* Says why a call fails, since the program may never look at the error. cure may be NULL. */
void warn_of_call(struct phrase mistake, const char *cure);

/* Stores a result where the caller wants it. */
#define DELIVER(to, value) ((to) ? (*(to) = (value), STATUS_SUCCESS) : STATUS_INVALID_VALUE)

/* abi/toolkit.c: CUDART_VERSION. */
extern const int toolkit_version;

/* registry.c */
struct entry_point {
    const void *stub; /* the host's function */
    const char *mangled_name;
    struct image *image;
    char *name;
    struct kernel kernel;
    uint32_t dynamic_shared_limit;
    struct entry_point *next;
};
/* Decodes the kernel on first use. NULL if there is none. */
struct entry_point *entry_point_find(const void *stub);
const struct region *variable_find(const void *shadow);
void registry_reset(void);

/* memory.c. The first two are plain calls, which a capture may forbid; freeing waits for the
 * device. The others only do the work. */
enum status memory_allocate(void **pointer, size_t bytes, enum region_kind kind);
enum status memory_free(void *pointer, enum region_kind kind);
enum status memory_reserve(void **pointer, size_t bytes, enum region_kind kind);
enum status memory_release(void *pointer, enum region_kind kind);
/* memory_pool.c: that allocation is being freed. */
void memory_pools_take_back(uint64_t start);

/* launch.c */
struct launch_shape {
    struct extent grid, block;
    size_t dynamic_shared_bytes;
    void *stream;
    bool is_cooperative;
};
enum status launch_kernel(const void *stub, struct launch_shape shape, void **arguments);
/* A kernel that waits for the host goes on after its launch has returned, on a thread of its own.
 * The next call of the runtime settles it first: it waits for the kernel's end. */
bool launch_goes_on(void);
/* Says that this thread is about to wait for it. */
void launch_await(void);
void launch_settle(void);
uint64_t entry_point_max_threads(const struct entry_point *entry);

#endif
