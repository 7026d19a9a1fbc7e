/* Making texture and surface objects. */
#include "emulator/runtime/copy.h"

enum resource_kind { RESOURCE_ARRAY, RESOURCE_MIPMAPS, RESOURCE_LINEAR, RESOURCE_PITCHED };

/* Laid out like cudaResourceDesc. Linear memory has its size in bytes for a width. */
struct resource {
    enum resource_kind kind;
    const void *memory;
    struct channel_format format;
    size_t width, height, pitch;
};

static enum status refuse(enum status status, const char *reason)
{
    warn_of_call(phrase_of("the program asks for a texture %s", reason), NULL);
    return status;
}

static enum status find_picture(const struct resource *resource, struct picture *picture)
{
    if (resource->kind == RESOURCE_ARRAY) {
        const struct picture *array = handle_find(resource->memory, HANDLE_ARRAY);
        return array ? DELIVER(picture, *array) : STATUS_INVALID_HANDLE;
    }
    *picture = (struct picture){.start = (uint64_t)resource->memory,
                                .pitch = resource->pitch,
                                .size = {resource->width, resource->height, 1}};
    enum status status = picture_set_format(picture, &resource->format);
    if (status)
        return refuse(status, "whose channels are not 1, 2 or 4 of 8, 16 or 32 bits each");
    if (resource->kind == RESOURCE_LINEAR) {
        picture->pitch = resource->width;
        picture->size[0] = resource->width / picture_texel_bytes(picture);
        picture->size[1] = 1;
    } else if (resource->kind != RESOURCE_PITCHED || picture->pitch % TEXTURE_PITCH_ALIGNMENT) {
        return refuse(STATUS_INVALID_VALUE, "whose pitch is no multiple of 32 bytes");
    }
    if (!region_at(picture->start) || picture->start % TEXTURE_ALIGNMENT)
        return refuse(STATUS_INVALID_VALUE,
                      "that does not start in device memory, at a multiple of 512 bytes");
    bool is_sound = picture->size[0] - 1 < INT32_MAX && picture->size[1] - 1 < INT32_MAX &&
                    picture->size[0] * picture_texel_bytes(picture) <= picture->pitch;
    return is_sound ? STATUS_SUCCESS : refuse(STATUS_INVALID_VALUE, "of an impossible size");
}

static enum status take_sampler(struct texture *texture, const struct sampler *given,
                                bool is_linear)
{
    struct sampler *sampler = &texture->sampler;
    bool is_integer = texture->picture.kind != CHANNEL_FLOAT;
    if (given->is_srgb)
        emulator_lacks("cudaCreateTextureObject for sRGB colours");
    if (given->scales_values && (!is_integer || texture->picture.channel_bytes == 4))
        return refuse(STATUS_INVALID_NORM, "that normalises other than 8-bit or 16-bit integers");
    if (given->filters && !is_linear && is_integer && !given->scales_values)
        return refuse(STATUS_INVALID_FILTER, "that filters integers without normalising them");
    if (is_linear) {
        sampler->scales_values = given->scales_values;
        return STATUS_SUCCESS;
    }
    *sampler = *given;
    for (unsigned axis = 0; axis < AXES; axis++)
        if (!sampler->scales_coordinates && sampler->edges[axis] != EDGE_BORDER)
            sampler->edges[axis] = EDGE_CLAMP;
    return STATUS_SUCCESS;
}

static enum status create(void **out, enum handle_kind kind, const struct resource *resource,
                          const struct sampler *sampler)
{
    struct texture texture = {0};
    if (!out || !resource || (kind == HANDLE_TEXTURE ? !sampler : resource->kind != RESOURCE_ARRAY))
        return STATUS_INVALID_VALUE;
    enum status status = find_picture(resource, &texture.picture);
    if (!status && sampler)
        status = take_sampler(&texture, sampler, resource->kind == RESOURCE_LINEAR);
    if (!status)
        *(struct texture *)handle_create_object(kind, sizeof texture, out) = texture;
    return status;
}

static enum status create_texture(void **out, const struct resource *resource,
                                  const struct sampler *sampler, const void *view)
{
    if (view)
        emulator_lacks("cudaCreateTextureObject with a resource view");
    return create(out, HANDLE_TEXTURE, resource, sampler);
}

static enum status destroy(const void *handle, enum handle_kind kind)
{
    return !handle || handle_destroy(handle, kind) ? STATUS_SUCCESS : STATUS_INVALID_VALUE;
}

#define TEXTURE_PARAMETERS                                                                         \
    (void **out, const struct resource *resource, const struct sampler *sampler, const void *view)

/* clang-format off */
RUNTIME_CALL(cudaCreateTextureObject, TEXTURE_PARAMETERS,
             create_texture(out, resource, sampler, view))
RUNTIME_CALL(cudaCreateTextureObject_v2, TEXTURE_PARAMETERS,
             create_texture(out, resource, sampler, view))
RUNTIME_CALL(cudaDestroyTextureObject, (void *texture), destroy(texture, HANDLE_TEXTURE))
RUNTIME_CALL(cudaCreateSurfaceObject, (void **out, const struct resource *resource),
             create(out, HANDLE_SURFACE, resource, NULL))
RUNTIME_CALL(cudaDestroySurfaceObject, (void *surface), destroy(surface, HANDLE_SURFACE))
/* clang-format on */
