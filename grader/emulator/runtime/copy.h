/* Copying and filling memory, as work for a stream or a graph. */
#ifndef CUGRADE_EMULATOR_COPY_H
#define CUGRADE_EMULATOR_COPY_H

#include "emulator/ops/texture.h"
#include "emulator/runtime/stream.h"

/* Laid out like cudaExtent and cudaPos. */
struct volume {
    size_t x, y, z;
};

struct rows {
    const void *first;
    size_t pitch, slice_pitch;
};

struct copy {
    struct rows to, from;
    struct volume size; /* x in bytes */
    unsigned direction;
    bool is_async;
};

static inline struct copy linear_copy(void *to, const void *from, size_t bytes, unsigned direction)
{
    return (struct copy){{to, bytes, 0}, {from, bytes, 0}, {bytes, 1, 1}, direction, false};
}

/* Laid out like cudaPitchedPtr. */
struct pitched_pointer {
    void *first;
    size_t pitch, width, height;
};

/* Laid out like cudaMemcpy3DParms. */
struct volume_copy {
    struct volume_end {
        const void *array;
        struct volume position;
        struct pitched_pointer pointer;
    } from, to;
    struct volume size;
    unsigned direction;
};

/* Laid out like cudaMemsetParams. */
struct fill {
    void *first;
    size_t pitch;
    uint32_t value, element_bytes;
    size_t width, height;
};

/* Each checks what it is given. */
enum status copy_work(struct copy copy, bool is_async, struct work *work);
enum status fill_work(const struct fill *fill, struct work *work);
enum status volume_copy_work(const struct volume_copy *copy, bool is_async, struct work *work);

enum status copy_submit(struct copy copy, struct queue queue);

/* Where the bytes are, or NULL after a warning. role is like "the source of a copy". */
char *memory_resolve(const void *pointer, uint64_t bytes, bool must_be_device, const char *role);

/* array.c. Laid out like cudaChannelFormatDesc. */
struct channel_format {
    int bits[CHANNELS];
    int kind;
};
enum status picture_set_format(struct picture *picture, const struct channel_format *format);

#endif
