/* The hooks through which nvcc's start-up code hands over a file's PTX, kernels and variables.
 * Nothing is parsed until it is needed. */
#include "emulator/runtime/runtime.h"

#include <stdlib.h>

enum { FATBIN_PTX = 1, WRAPPER_OF_LINKED = 2 };
#define FATBIN_MAGIC 0xba55ed50U

struct fatbin_wrapper {
    int32_t magic, version;
    const struct fatbin_header *header;
    const struct fatbin_header *const *linked; /* what nvcc -dlink was given, then NULL */
};

struct fatbin_header {
    uint32_t magic;
    uint16_t version, header_bytes;
    uint64_t bytes;
};

struct fatbin_entry {
    uint16_t kind, version;
    uint32_t header_bytes;
    uint64_t bytes;
    uint32_t compressed_bytes, reserved, code_version, architecture;
};

struct shadow {
    const void *host;
    const char *name;
    struct image *image;
};

struct image {
    LIST(const struct fatbin_header *) fatbins;
    LIST(struct shadow) managed; /* the host's pointers to its __managed__ variables */
    struct module module;
    bool is_loaded;
    struct image *next;
};

/* From the C++ library, which every CUDA program has. */
__attribute__((weak)) char *__cxa_demangle(const char *mangled, char *buffer, size_t *length,
                                           int *status);

static struct pool pool;
static struct image *images;
static struct entry_point *entry_points;
static LIST(struct shadow) shadows;

/* Of several, the newest that the emulator's card could run, or else the first. */
static struct text find_ptx(const struct fatbin_header *fatbin)
{
    const char *at = (const char *)fatbin + fatbin->header_bytes, *end = at + fatbin->bytes;
    struct text found = {0};
    uint32_t newest = 0;
    while (fatbin->magic == FATBIN_MAGIC && at < end) {
        struct fatbin_entry entry;
        memcpy(&entry, at, sizeof entry);
        at += entry.header_bytes;
        uint32_t rank =
            entry.architecture <= DEVICE_MAJOR * 10 + DEVICE_MINOR ? entry.architecture : 1;
        if (entry.kind == FATBIN_PTX && !entry.compressed_bytes && rank > newest) {
            found = (struct text){at, strnlen(at, entry.bytes)};
            newest = rank;
        }
        at += entry.bytes;
    }
    if (!found.start)
        report_needs_gpu("the program holds no uncompressed PTX for the emulator to run");
    return found;
}

static void initialize_variables(const struct module *module)
{
    for (size_t i = 0; i < module->variables.count; i++) {
        const struct variable *variable = &module->variables.items[i];
        const struct region *region = region_at(variable->address);
        if (region && !module_initialize(module, variable, memset(region->host, 0, region->bytes)))
            report_needs_gpu("the emulator cannot read the initial value of %.*s",
                             (int)variable->name.length, variable->name.start);
    }
}

static const struct region *region_of_variable(const struct module *module, const char *name)
{
    const struct variable *variable = module_variable(module, NULL, text_of(name));
    if (!variable)
        report_needs_gpu("the emulator cannot find the PTX of variable %s", name);
    return region_at(variable->address);
}

static struct module *image_module(struct image *image)
{
    struct module *module = &image->module;
    if (image->is_loaded)
        return module;
    image->is_loaded = true;
    for (size_t i = 0; i < image->fatbins.count; i++)
        module_add(module, find_ptx(image->fatbins.items[i]));
    for (size_t i = 0; i < module->variables.count; i++) {
        struct variable *variable = &module->variables.items[i];
        enum region_kind kind = variable->is_managed ? REGION_MANAGED_VARIABLE : REGION_VARIABLE;
        if (variable->space != SPACE_SHARED && variable->bytes)
            variable->address = region_allocate(kind, variable->bytes)->start;
    }
    initialize_variables(module);
    for (size_t i = 0; i < image->managed.count; i++) {
        const struct shadow *shadow = &image->managed.items[i];
        const struct region *region = region_of_variable(module, shadow->name);
        *(void **)shadow->host = region ? region->host : NULL;
    }
    return module;
}

/* "void ns::scan<int>(int*)" becomes "ns::scan<int>". */
static char *readable_name(const char *mangled)
{
    char *full = __cxa_demangle ? __cxa_demangle(mangled, NULL, NULL, &(int){0}) : NULL;
    const char *start = full ? full : mangled, *end = start + strlen(start);
    for (int depth = 0; full && end > start;) {
        end--;
        depth += (*end == ')') - (*end == '(');
        if (!depth)
            break;
    }
    for (const char *const *prefix =
             (const char *const[]){"void ", "(anonymous namespace)::", NULL};
         *prefix; prefix++)
        start += strncmp(start, *prefix, strlen(*prefix)) == 0 ? strlen(*prefix) : 0;
    size_t length = end > start ? (size_t)(end - start) : strlen(start);
    char *name = memcpy(pool_take(&pool, length + 1), start, length);
    free(full);
    return name;
}

static void reset_attributes(struct entry_point *entry)
{
    uint64_t used = entry->kernel.static_shared_bytes;
    entry->dynamic_shared_limit = used < MAX_SHARED_BYTES ? MAX_SHARED_BYTES - used : 0;
}

struct entry_point *entry_point_find(const void *stub)
{
    struct entry_point *entry = entry_points;
    while (entry && entry->stub != stub)
        entry = entry->next;
    if (!entry || entry->name)
        return entry;
    const struct module *module = image_module(entry->image);
    const struct routine *routine = module_routine(module, NULL, text_of(entry->mangled_name));
    entry->name = readable_name(entry->mangled_name);
    if (!routine || !routine->has_body || !routine->is_kernel)
        report_needs_gpu("the emulator cannot find the PTX of kernel %s", entry->name);
    kernel_decode(&entry->kernel, module, routine);
    reset_attributes(entry);
    return entry;
}

const struct region *variable_find(const void *shadow)
{
    for (size_t i = 0; i < shadows.count; i++)
        if (shadows.items[i].host == shadow)
            return region_of_variable(image_module(shadows.items[i].image), shadows.items[i].name);
    const struct region *region = region_at((uint64_t)shadow);
    return region && region->kind == REGION_MANAGED_VARIABLE ? region : NULL;
}

void registry_reset(void)
{
    for (struct image *image = images; image; image = image->next)
        initialize_variables(&image->module);
    for (struct entry_point *entry = entry_points; entry; entry = entry->next)
        reset_attributes(entry);
}

static struct image *image_create(void)
{
    struct image *image = pool_take(&pool, sizeof *image);
    image->next = images;
    return images = image;
}

EXPORT(struct image *, __cudaRegisterFatBinary, const struct fatbin_wrapper *wrapper)
{
    struct image *image = image_create();
    if (wrapper->version != WRAPPER_OF_LINKED)
        *LIST_ADD(&pool, image->fatbins) = wrapper->header;
    for (size_t i = 0;
         wrapper->version == WRAPPER_OF_LINKED && wrapper->linked && wrapper->linked[i]; i++)
        *LIST_ADD(&pool, image->fatbins) = wrapper->linked[i];
    return image;
}

void emulator_link(void (*register_contents)(void *image), const void *wrapper)
{
    static struct image *linked;
    if (!linked || linked->is_loaded)
        linked = image_create();
    *LIST_ADD(&pool, linked->fatbins) = ((const struct fatbin_wrapper *)wrapper)->header;
    register_contents(linked);
}

EXPORT(void, __cudaRegisterFatBinaryEnd, UNUSED struct image *image) {}

EXPORT(void, __cudaUnregisterFatBinary, UNUSED struct image *image) {}

/* Host code calls it before its first use of a __managed__ variable. */
EXPORT(char, __cudaInitModule, struct image *image)
{
    if (!image->is_loaded) {
        runtime_enter();
        image_module(image);
        runtime_leave(STATUS_SUCCESS);
    }
    return 1;
}

/* These three are passed further arguments, which say nothing that the PTX does not. */
EXPORT(void, __cudaRegisterFunction, struct image *image, const void *stub, UNUSED char *address,
       const char *name)
{
    struct entry_point *entry = pool_take(&pool, sizeof *entry);
    *entry = (struct entry_point){
        .stub = stub, .mangled_name = name, .image = image, .next = entry_points};
    entry_points = entry;
}

EXPORT(void, __cudaRegisterVar, struct image *image, const void *shadow, UNUSED char *address,
       const char *name)
{
    *LIST_ADD(&pool, shadows) = (struct shadow){shadow, name, image};
}

EXPORT(void, __cudaRegisterManagedVar, struct image *image, void **pointer, UNUSED char *address,
       const char *name)
{
    *LIST_ADD(&pool, image->managed) = (struct shadow){pointer, name, image};
}
