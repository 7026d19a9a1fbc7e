/* Texture and surface objects, as a kernel sees them. Their handles lead to a struct texture. */
#ifndef CUGRADE_EMULATOR_TEXTURE_H
#define CUGRADE_EMULATOR_TEXTURE_H

#include "emulator/ptx/code.h"

enum { AXES = 3, CHANNELS = 4 };

/* Numbered like cudaChannelFormatKind and cudaTextureAddressMode. */
enum channel_kind { CHANNEL_SIGNED, CHANNEL_UNSIGNED, CHANNEL_FLOAT };
enum edge { EDGE_WRAP, EDGE_CLAMP, EDGE_MIRROR, EDGE_BORDER };

/* Texels in global memory. */
struct picture {
    uint64_t start, pitch; /* of a row, in bytes */
    uint64_t size[AXES];   /* at least 1 each; layers are the third */
    enum channel_kind kind;
    unsigned channels, channel_bytes;
};

static inline unsigned picture_texel_bytes(const struct picture *picture)
{
    return picture->channels * picture->channel_bytes;
}

/* x is in bytes. */
static inline uint64_t picture_address(const struct picture *picture, uint64_t x, uint64_t y,
                                       uint64_t z)
{
    return picture->start + (z * picture->size[1] + y) * picture->pitch + x;
}

/* Laid out like the start of cudaTextureDesc. */
struct sampler {
    enum edge edges[AXES];
    int filters, scales_values, is_srgb;
    float border[CHANNELS];
    int scales_coordinates;
};

struct texture {
    struct picture picture;
    struct sampler sampler;
};

/* Both take the handle in in[0], then x, y and z as far as the geometry has them, and the layer in
 * in[LAYER]. The form's second type is that of the coordinates. */
enum { LAYER = 1 + AXES };
handler op_texture;
/* Leaves the address of `bytes` bytes in out[0], and in out[1] whether that is outside the surface.
 * offset is an enum surface_edge. */
handler op_surface_address;
enum surface_edge { SURFACE_TRAP, SURFACE_CLAMP, SURFACE_ZERO };

#endif
