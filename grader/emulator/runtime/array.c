/* CUDA arrays, and copies in three dimensions. An array is a plain allocation, row after row. */
#include "emulator/runtime/copy.h"

enum { ARRAY_LAYERED = 1, ARRAY_CUBEMAP = 4, MAX_ARRAY_SIDE = 1 << 17 };

/* The picture comes first: that is all that texture.c reads. */
struct array {
    struct picture picture;
    struct channel_format format;
    struct volume size; /* as it was asked for */
    unsigned flags;
};

enum status picture_set_format(struct picture *picture, const struct channel_format *format)
{
    if (format->kind > CHANNEL_FLOAT + 1)
        emulator_lacks("a texture function with a packed or compressed format");
    int bits = format->bits[0];
    unsigned channels = 0;
    while (channels < CHANNELS && format->bits[channels] == bits)
        channels++;
    bool is_valid = format->kind >= 0 && format->kind <= CHANNEL_FLOAT && channels != 3 &&
                    (bits == 32 || bits == 16 || (bits == 8 && format->kind != CHANNEL_FLOAT));
    for (unsigned i = channels; i < CHANNELS; i++)
        is_valid &= !format->bits[i];
    picture->kind = format->kind;
    picture->channels = channels;
    picture->channel_bytes = bits / 8;
    return is_valid ? STATUS_SUCCESS : STATUS_INVALID_CHANNELS;
}

static enum status allocate_array(void **out, const struct channel_format *format,
                                  struct volume size, unsigned flags)
{
    struct picture picture = {.size = {size.x, size.y ? size.y : 1, size.z ? size.z : 1}};
    if (!out || !format || size.x - 1 >= MAX_ARRAY_SIDE || size.y > MAX_ARRAY_SIDE ||
        size.z > MAX_ARRAY_SIDE || (size.z && !size.y && !(flags & ARRAY_LAYERED)))
        return STATUS_INVALID_VALUE;
    if (flags & ARRAY_CUBEMAP)
        emulator_lacks("cudaMalloc3DArray for a cube map");
    enum status status = picture_set_format(&picture, format);
    picture.pitch = size.x * picture_texel_bytes(&picture);
    status =
        status ? status
               : memory_allocate((void **)&picture.start,
                                 picture.pitch * picture.size[1] * picture.size[2], REGION_DEVICE);
    if (!status)
        *(struct array *)handle_create_object(HANDLE_ARRAY, sizeof(struct array), out) =
            (struct array){picture, *format, size, flags};
    return status;
}

static enum status free_array(const void *handle)
{
    const struct array *array = handle_destroy(handle, HANDLE_ARRAY);
    if (array)
        return memory_free((void *)array->picture.start, REGION_DEVICE);
    return handle ? STATUS_INVALID_VALUE : STATUS_SUCCESS;
}

static enum status describe(const void *handle, struct channel_format *format, struct volume *size,
                            unsigned *flags)
{
    const struct array *array = handle_find(handle, HANDLE_ARRAY);
    if (!array)
        return STATUS_INVALID_HANDLE;
    (void)DELIVER(format, array->format);
    (void)DELIVER(size, array->size);
    (void)DELIVER(flags, array->flags);
    return STATUS_SUCCESS;
}

static bool fits(size_t start, size_t count, size_t size)
{
    return start <= size && count <= size - start;
}

/* x counts bytes, in both. */
static enum status array_rows(const void *handle, struct volume at, struct volume size,
                              struct rows *rows)
{
    const struct picture *picture = handle_find(handle, HANDLE_ARRAY);
    if (!picture)
        return STATUS_INVALID_HANDLE;
    *rows = (struct rows){(void *)picture_address(picture, at.x, at.y, at.z), picture->pitch,
                          picture->pitch * picture->size[1]};
    if (fits(at.x, size.x, picture->pitch) && fits(at.y, size.y, picture->size[1]) &&
        fits(at.z, size.z, picture->size[2]))
        return STATUS_SUCCESS;
    warn_of_call(phrase_of("a copy of %zu rows of %zu bytes is out of the bounds of an array of "
                           "%zu rows of %zu bytes",
                           size.y * size.z, size.x, picture->size[1] * picture->size[2],
                           picture->pitch),
                 "check the offsets and the size");
    return STATUS_INVALID_VALUE;
}

static enum status volume_rows(struct volume_end end, struct volume size, size_t texel_bytes,
                               struct rows *rows)
{
    struct volume at = end.position;
    if (!end.array == !end.pointer.first)
        return STATUS_INVALID_VALUE;
    if (end.array)
        return array_rows(end.array, (struct volume){at.x * texel_bytes, at.y, at.z}, size, rows);
    size_t pitch = end.pointer.pitch, slice_pitch = pitch * end.pointer.height;
    *rows = (struct rows){(char *)end.pointer.first + at.z * slice_pitch + at.y * pitch + at.x,
                          size.y > 1 || size.z > 1 ? pitch : size.x, slice_pitch};
    return STATUS_SUCCESS;
}

/* With an array at either end, the width counts its texels. */
enum status volume_copy_work(const struct volume_copy *given, bool is_async, struct work *work)
{
    if (!given)
        return STATUS_INVALID_VALUE;
    const struct picture *picture =
        handle_find(given->to.array ? given->to.array : given->from.array, HANDLE_ARRAY);
    size_t texel_bytes = picture ? picture_texel_bytes(picture) : 1;
    struct copy copy = {.size = given->size, .direction = given->direction};
    copy.size.x *= texel_bytes;
    enum status status = volume_rows(given->to, copy.size, texel_bytes, &copy.to);
    status = status ? status : volume_rows(given->from, copy.size, texel_bytes, &copy.from);
    return status ? status : copy_work(copy, is_async, work);
}

static enum status copy_volume(const struct volume_copy *copy, struct queue queue)
{
    struct work work;
    enum status status = volume_copy_work(copy, queue.is_async, &work);
    return status ? status : stream_submit(queue.stream, work);
}

struct array_copy {
    const void *array;
    struct volume at;
    bool is_upload;
    unsigned direction;
};

static enum status copy_plane(struct array_copy given, struct rows other, size_t width,
                              size_t height, struct queue queue)
{
    struct copy copy = {other, other, {width, height, 1}, given.direction, false};
    enum status status =
        array_rows(given.array, given.at, copy.size, given.is_upload ? &copy.to : &copy.from);
    return status ? status : copy_submit(copy, queue);
}

/* The bytes run on from one row into the next. */
static enum status copy_run(struct array_copy given, const void *other, size_t bytes,
                            struct queue queue)
{
    struct copy copy = linear_copy((void *)other, other, bytes, given.direction);
    struct rows rows;
    enum status status = array_rows(given.array, given.at, (struct volume){0}, &rows);
    if (!status)
        (given.is_upload ? &copy.to : &copy.from)->first = rows.first;
    return status ? status : copy_submit(copy, queue);
}

EXPORT(struct channel_format, cudaCreateChannelDesc, int x, int y, int z, int w, int kind)
{
    return (struct channel_format){{x, y, z, w}, kind};
}

#define ARRAY_AT(is_upload) ((struct array_copy){array, {x, y, 0}, is_upload, direction})

/* clang-format off */
RUNTIME_CALL(cudaMallocArray, (void **out, const struct channel_format *format, size_t width,
                               size_t height, unsigned flags),
             allocate_array(out, format, (struct volume){width, height, 0}, flags))
RUNTIME_CALL(cudaMalloc3DArray, (void **out, const struct channel_format *format,
                                 struct volume size, unsigned flags),
             allocate_array(out, format, size, flags))
RUNTIME_CALL(cudaFreeArray, (void *array), free_array(array))
RUNTIME_CALL(cudaGetChannelDesc, (struct channel_format *format, void *array),
             describe(array, format, NULL, NULL))
RUNTIME_CALL(cudaArrayGetInfo, (struct channel_format *format, struct volume *size,
                                unsigned *flags, void *array),
             describe(array, format, size, flags))
QUEUED_CALLS(cudaMemcpy3D, (const struct volume_copy *copy), copy_volume(copy, queue))
QUEUED_CALLS(cudaMemcpy2DToArray, (void *array, size_t x, size_t y, const void *from, size_t pitch,
                                   size_t width, size_t height, unsigned direction),
             copy_plane(ARRAY_AT(true), (struct rows){from, pitch, 0}, width, height, queue))
QUEUED_CALLS(cudaMemcpy2DFromArray, (void *to, size_t pitch, void *array, size_t x, size_t y,
                                     size_t width, size_t height, unsigned direction),
             copy_plane(ARRAY_AT(false), (struct rows){to, pitch, 0}, width, height, queue))
QUEUED_CALLS(cudaMemcpyToArray, (void *array, size_t x, size_t y, const void *from, size_t bytes,
                                 unsigned direction),
             copy_run(ARRAY_AT(true), from, bytes, queue))
QUEUED_CALLS(cudaMemcpyFromArray, (void *to, void *array, size_t x, size_t y, size_t bytes,
                                   unsigned direction),
             copy_run(ARRAY_AT(false), to, bytes, queue))
/* clang-format on */
