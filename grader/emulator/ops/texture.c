/* Reading textures, and finding the place of a surface's texel. */
#include "emulator/ops/texture.h"

#include "emulator/events.h"
#include "emulator/handles.h"
#include "emulator/machine/access.h"
#include "emulator/ops/lanes.h"
#include "emulator/ops/real.h"

#include <math.h>

/* A card places a sample in 256ths of a texel, and weighs in 256ths too. */
enum { WHOLE = 256, MAX_TAPS = 1 << AXES, OUTSIDE = -1 };
#define FAR_AWAY 0x1p40
/* It keeps that much of a normalised coordinate. */
#define SCALED_STEPS 0x1p21

/* The texels that make one lane's value. An address of 0 stands for the border. */
struct sample {
    const struct texture *texture;
    unsigned count;
    uint64_t addresses[MAX_TAPS];
    int weights[MAX_TAPS];
};

static const struct texture *find_object(struct warp *warp, const struct instruction *op,
                                         const char *registers, unsigned lane,
                                         enum handle_kind kind)
{
    const struct texture *texture = handle_find((void *)cell_get(registers, op->in[0], lane), kind);
    if (!texture)
        thread_fault(warp, op, lane, STATUS_ILLEGAL_ADDRESS,
                     "uses a %s object that was never created, or has been destroyed",
                     kind == HANDLE_TEXTURE ? "texture" : "surface");
    return texture;
}

static int64_t within_edges(int64_t index, int64_t size, enum edge edge)
{
    int64_t folded = (index % (2 * size) + 2 * size) % (2 * size);
    if (edge == EDGE_WRAP)
        return folded % size;
    if (edge == EDGE_MIRROR)
        return folded < size ? folded : 2 * size - 1 - folded;
    if (index >= 0 && index < size)
        return index;
    return edge == EDGE_BORDER ? OUTSIDE : index < 0 ? 0 : size - 1;
}

/* The two texels beside a coordinate, and the weight of the second. */
struct neighbours {
    int64_t indices[2];
    int weight;
};

static struct neighbours find_neighbours(const struct texture *texture, unsigned axis,
                                         float coordinate)
{
    const struct sampler *sampler = &texture->sampler;
    int64_t size = texture->picture.size[axis];
    double place = isnan(coordinate) ? 0 : coordinate;
    if (sampler->scales_coordinates)
        place = floor(place * SCALED_STEPS) / SCALED_STEPS * size;
    enum edge edge = sampler->edges[axis];
    place = edge == EDGE_CLAMP ? fmax(0.5, fmin(size - 0.5, place))
                               : fmax(-FAR_AWAY, fmin(FAR_AWAY, place));
    int64_t steps = floor(sampler->filters ? (place - 0.5) * WHOLE + 0.5 : place * WHOLE);
    int64_t first = floor((double)steps / WHOLE);
    return (struct neighbours){
        {within_edges(first, size, edge), within_edges(first + 1, size, edge)},
        sampler->filters ? steps - first * WHOLE : 0};
}

static void add_tap(struct sample *sample, int64_t x, int64_t y, int64_t z, int weight)
{
    const struct picture *picture = &sample->texture->picture;
    bool is_outside = x == OUTSIDE || y == OUTSIDE || z == OUTSIDE;
    sample->addresses[sample->count] =
        is_outside ? 0 : picture_address(picture, x * picture_texel_bytes(picture), y, z);
    sample->weights[sample->count] = weight;
    sample->count += weight != 0;
}

static int share(int weight, int fraction)
{
    return (weight * fraction + WHOLE / 2) / WHOLE;
}

static void find_taps(const struct instruction *op, const char *registers, unsigned lane,
                      struct sample *sample)
{
    const struct picture *picture = &sample->texture->picture;
    struct neighbours near[AXES] = {0};
    for (unsigned axis = 0; axis < AXES && op->in[1 + axis]; axis++) {
        uint32_t bits = cell_get(registers, op->in[1 + axis], lane);
        if (op->form.second_type == F32)
            near[axis] = find_neighbours(sample->texture, axis, float_of_bits(bits));
        else
            near[axis].indices[0] = within_edges((int32_t)bits, picture->size[axis], EDGE_BORDER);
    }
    /* A line is read as a plane of one row, at that row's edge. */
    if (!op->in[2] && op->form.second_type == F32)
        near[1] = find_neighbours(sample->texture, 1, 0);
    if (op->in[LAYER])
        near[2].indices[0] = within_edges((uint32_t)cell_get(registers, op->in[LAYER], lane),
                                          picture->size[2], EDGE_CLAMP);
    for (int z = 0; z < 2; z++) {
        int plane = z ? near[2].weight : WHOLE - near[2].weight;
        int right = share(plane, near[0].weight), far_right = share(right, near[1].weight);
        int far_left = plane - right - share(plane - right, WHOLE - near[1].weight);
        const int weights[] = {plane - right - far_left, right - far_right, far_left, far_right};
        for (int i = 0; i < 4; i++)
            add_tap(sample, near[0].indices[i % 2], near[1].indices[i / 2], near[2].indices[z],
                    weights[i]);
    }
}

/* A float's bits, or an integer. */
static uint32_t channel_value(const struct texture *texture, const char *texel, unsigned channel)
{
    const struct picture *picture = &texture->picture;
    unsigned spare = 32 - 8 * picture->channel_bytes;
    uint32_t bits = 0;
    if (channel >= picture->channels)
        return 0;
    if (!texel)
        return bits_of_float(texture->sampler.border[channel]);
    memcpy(&bits, texel + channel * picture->channel_bytes, picture->channel_bytes);
    if (picture->kind == CHANNEL_FLOAT)
        return spare ? bits_of_float(real_value(F16, bits, 0)) : bits;
    bool is_signed = picture->kind == CHANNEL_SIGNED;
    int32_t value = is_signed ? (int32_t)(bits << spare) >> spare : (int32_t)bits;
    if (!texture->sampler.scales_values)
        return value;
    return bits_of_float((float)value / (float)(UINT32_MAX >> (spare + is_signed)));
}

/* A card blends halves as halves, and integers in 16 bits. */
static uint32_t blended(const struct picture *picture, double sum)
{
    if (picture->kind == CHANNEL_FLOAT && picture->channel_bytes == 4)
        return real_bits(F32, sum, 0);
    if (picture->kind == CHANNEL_FLOAT)
        return real_bits(F32, real_value(F16, real_bits(F16, sum, 0), 0), 0);
    /* The second term makes up for the rounding of the texels to floats, at a tie. */
    double most = picture->kind == CHANNEL_SIGNED ? INT16_MAX : UINT16_MAX;
    return real_bits(F32, floor(sum * most + 0.5 + 0.5 / WHOLE) / most, 0);
}

static void blend(struct warp *warp, const struct instruction *op, char *registers, unsigned lane,
                  const struct sample *sample)
{
    const struct texture *texture = sample->texture;
    const char *texels[MAX_TAPS] = {0};
    for (unsigned i = 0; i < sample->count; i++) {
        struct access access = {SPACE_GLOBAL, sample->addresses[i],
                                picture_texel_bytes(&texture->picture), "reads"};
        texels[i] = access.address ? access_locate(warp, op, lane, &access) : NULL;
    }
    for (unsigned channel = 0; channel < CHANNELS; channel++) {
        double sum = 0;
        for (unsigned i = 0; sample->count > 1 && i < sample->count; i++)
            sum += (double)float_of_bits(channel_value(texture, texels[i], channel)) *
                   sample->weights[i];
        uint32_t bits = sample->count > 1 ? blended(&texture->picture, sum / WHOLE)
                                          : channel_value(texture, texels[0], channel);
        /* The least signed integer lies just past -1. */
        if (texture->sampler.scales_values)
            bits = bits_of_float(fmaxf(-1, float_of_bits(bits)));
        cell_set(registers, op->out[channel], lane, bits);
    }
}

static void announce_taps(struct warp *warp, const struct instruction *op, char *registers,
                          lanes mask, const struct sample *samples)
{
    for (unsigned tap = 0; tap < MAX_TAPS; tap++) {
        uint64_t addresses[WARP_LANES] = {0};
        struct access_event access = {.warp = warp,
                                      .op = op,
                                      .registers = registers,
                                      .effect = EFFECT_LOAD,
                                      .space = SPACE_GLOBAL};
        EACH_OF(lane, mask) {
            unsigned bytes = picture_texel_bytes(&samples[lane].texture->picture);
            access.bytes = access.bytes && access.bytes < bytes ? access.bytes : bytes;
            addresses[lane] = tap < samples[lane].count ? samples[lane].addresses[tap] : 0;
            access.mask |= addresses[lane] ? lane_bit[lane] : 0;
        }
        announce_access(&access, addresses);
    }
}

HANDLER(op_texture)
{
    struct sample samples[WARP_LANES];
    EACH_OF(lane, mask) {
        samples[lane].texture = find_object(warp, op, registers, lane, HANDLE_TEXTURE);
        samples[lane].count = 0;
        find_taps(op, registers, lane, &samples[lane]);
    }
    if (warp->is_watched)
        announce_taps(warp, op, registers, mask, samples);
    EACH_OF(lane, mask)
        blend(warp, op, registers, lane, &samples[lane]);
}

HANDLER(op_surface_address)
{
    EACH_OF(lane, mask) {
        const struct picture *picture =
            &find_object(warp, op, registers, lane, HANDLE_SURFACE)->picture;
        const operand rows[AXES] = {op->in[1], op->in[2],
                                    op->in[LAYER] ? op->in[LAYER] : op->in[3]};
        int64_t place[AXES];
        bool is_outside = false;
        for (unsigned axis = 0; axis < AXES; axis++) {
            int64_t wanted = rows[axis] ? (int32_t)cell_get(registers, rows[axis], lane) : 0;
            int64_t last = axis ? picture->size[axis] - 1 : picture->pitch - op->bytes;
            place[axis] = wanted < 0 ? 0 : wanted > last ? last : wanted;
            is_outside |= place[axis] != wanted && op->offset != SURFACE_CLAMP;
        }
        if (is_outside && op->offset == SURFACE_TRAP)
            thread_fault(warp, op, lane, STATUS_ILLEGAL_ADDRESS,
                         "reaches out of a surface's bounds; x counts bytes, not texels");
        cell_set(registers, op->out[0], lane,
                 picture_address(picture, place[0], place[1], place[2]));
        cell_set(registers, op->out[1], lane, truth(is_outside));
    }
}
