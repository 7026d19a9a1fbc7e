// Textures, surfaces and CUDA arrays.
#include "seeded.cuh"

#include <cmath>
#include <vector>

constexpr int SAMPLES = 256, WIDTH = 8, HEIGHT = 5, DEPTH = 3;
enum Geometry { FETCH, LINE, PLANE, VOLUME, LAYERS };

__global__ void sample(cudaTextureObject_t texture, Geometry geometry, const float4 *at, float4 *to)
{
    float4 p = at[threadIdx.x];
    to[threadIdx.x] = geometry == FETCH    ? tex1Dfetch<float4>(texture, int(p.x))
                      : geometry == LINE   ? tex1D<float4>(texture, p.x)
                      : geometry == PLANE  ? tex2D<float4>(texture, p.x, p.y)
                      : geometry == VOLUME ? tex3D<float4>(texture, p.x, p.y, p.z)
                                           : tex2DLayered<float4>(texture, p.x, p.y, int(p.z));
}

// From a side before the texture to a side past it, in steps far finer than a filter's.
float random_place(int side, bool is_scaled)
{
    constexpr int fineness = 4096;
    float place = float(random_word() % (3 * side * fineness)) / fineness - side;
    if (random_word() % 4)
        place = float(random_word() % (side * fineness)) / fineness;
    return is_scaled ? place / side : place;
}

void show_samples(const std::string &name, cudaResourceDesc resource, cudaTextureDesc how,
                  Geometry geometry, bool is_rough = false)
{
    static float4 *at = zeroed<float4>(SAMPLES), *values = zeroed<float4>(SAMPLES);
    for (int i = 0; i < SAMPLES; i++) {
        at[i].x = random_place(WIDTH, how.normalizedCoords);
        at[i].y = random_place(HEIGHT, how.normalizedCoords);
        at[i].z = random_place(DEPTH, how.normalizedCoords && geometry != LAYERS);
    }
    cudaTextureObject_t texture;
    EXPECT(!cudaCreateTextureObject(&texture, &resource, &how, nullptr));
    sample<<<1, SAMPLES>>>(texture, geometry, at, values);
    finish();
    EXPECT(!cudaDestroyTextureObject(texture));
    double size = 0;
    for (int i = 0; i < SAMPLES; i++)
        size += fabs(values[i].x);
    if (is_rough)
        printf("%s: about %.3g\n", name.c_str(), size);
    else
        show_words(name, values, 4 * SAMPLES);
}

// Floats are small whole numbers, so that sums are exact, or else have all their digits.
std::vector<uint32_t> random_texels(cudaChannelFormatDesc format, bool is_exact)
{
    std::vector<uint32_t> words(4 * WIDTH * HEIGHT * DEPTH);
    for (uint32_t &word : words) {
        word = random_word();
        float value = is_exact ? word % 1000 : int(word) * 0x1p-20F;
        if (format.f == cudaChannelFormatKindFloat && format.x == 32)
            memcpy(&word, &value, sizeof word);
        else if (format.f == cudaChannelFormatKindFloat)
            word &= 0xbfffbfff;
    }
    return words;
}

cudaResourceDesc filled_array(cudaChannelFormatDesc format, Geometry geometry, bool is_exact = true)
{
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaExtent size = {WIDTH, geometry > LINE ? HEIGHT : 0U, geometry > PLANE ? DEPTH : 0U};
    EXPECT(!cudaMalloc3DArray(&resource.res.array.array, &format, size,
                              geometry == LAYERS ? cudaArrayLayered : 0));
    std::vector<uint32_t> texels = random_texels(format, is_exact);
    size_t pitch = WIDTH * (format.x + format.y + format.z + format.w) / 8;
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = {texels.data(), pitch, WIDTH, HEIGHT};
    copy.dstArray = resource.res.array.array;
    copy.extent = {WIDTH, size.height ? size.height : 1, size.depth ? size.depth : 1};
    copy.kind = cudaMemcpyHostToDevice;
    EXPECT(!cudaMemcpy3D(&copy));
    return resource;
}

cudaTextureDesc sampler(int edge, bool filters, bool scales_coordinates, bool scales_values = false)
{
    cudaTextureDesc how = {};
    how.addressMode[0] = how.addressMode[1] = how.addressMode[2] = cudaTextureAddressMode(edge);
    how.filterMode = cudaTextureFilterMode(filters);
    how.readMode = cudaTextureReadMode(scales_values);
    how.normalizedCoords = scales_coordinates;
    return how;
}

void show_edges(bool filters, bool scales, std::initializer_list<Geometry> geometries)
{
    for (Geometry geometry : geometries) {
        cudaResourceDesc array = filled_array(cudaCreateChannelDesc<float4>(), geometry);
        for (int edge = 0; edge < 4; edge++) {
            cudaTextureDesc how = sampler(edge, filters, scales);
            how.borderColor[1] = 7;
            show_samples("geometry " + std::to_string(geometry) + ", edge " + std::to_string(edge),
                         array, how, geometry);
        }
        EXPECT(!cudaFreeArray(array.res.array.array));
    }
}

MODE(nearest_texel)
{
    show_edges(false, false, {LINE, PLANE, VOLUME, LAYERS});
}

MODE(nearest_texel_scaled)
{
    show_edges(false, true, {LINE, PLANE, VOLUME, LAYERS});
}

MODE(filtering)
{
    show_edges(true, false, {LINE, PLANE, VOLUME, LAYERS});
}

MODE(filtering_scaled)
{
    show_edges(true, true, {LINE, PLANE, VOLUME, LAYERS});
}

void show_formats(bool filters)
{
    const cudaChannelFormatDesc formats[] = {
        cudaCreateChannelDesc<uchar4>(),  cudaCreateChannelDesc<char2>(),
        cudaCreateChannelDesc<ushort2>(), cudaCreateChannelDesc<short>(),
        cudaCreateChannelDescHalf2(),     cudaCreateChannelDesc<float>()};
    for (cudaChannelFormatDesc format : formats) {
        std::string name = "kind " + std::to_string(format.f) + " of " + std::to_string(format.x);
        cudaResourceDesc array = filled_array(format, PLANE, false);
        bool is_float = format.f == cudaChannelFormatKindFloat;
        bool is_signed_byte = format.f == cudaChannelFormatKindSigned && format.x == 8;
        // The last bits of those blends are not a card's.
        show_samples(name, array, sampler(cudaAddressModeBorder, filters, false, !is_float), PLANE,
                     filters && (is_float || is_signed_byte));
        EXPECT(!cudaFreeArray(array.res.array.array));
    }
}

MODE(formats)
{
    show_formats(false);
}

MODE(filtering_formats)
{
    show_formats(true);
}

__global__ void fetch_integers(cudaTextureObject_t texture, int4 *to)
{
    to[threadIdx.x] = tex1Dfetch<int4>(texture, int(threadIdx.x) - 4);
}

cudaResourceDesc linear_memory(void *memory, cudaChannelFormatDesc format, size_t bytes)
{
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {memory, format, bytes};
    return resource;
}

MODE(plain_memory)
{
    char *memory;
    size_t pitch;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float2>();
    EXPECT(!cudaMallocPitch(&memory, &pitch, 8 * WIDTH, HEIGHT));
    EXPECT(!cudaMemcpy2D(memory, pitch, random_texels(format, true).data(), 8 * WIDTH, 8 * WIDTH,
                         HEIGHT, cudaMemcpyHostToDevice));
    show_samples("linear", linear_memory(memory, format, 8 * WIDTH), {}, FETCH);
    cudaResourceDesc pitched = {cudaResourceTypePitch2D};
    pitched.res.pitch2D = {memory, format, WIDTH, HEIGHT, pitch};
    show_samples("pitched", pitched, sampler(cudaAddressModeClamp, true, false), PLANE);

    cudaTextureObject_t texture;
    cudaResourceDesc bytes = linear_memory(memory, cudaCreateChannelDesc<char2>(), 40);
    cudaTextureDesc plainly = {};
    int4 *integers = zeroed<int4>(32);
    EXPECT(!cudaCreateTextureObject(&texture, &bytes, &plainly, nullptr));
    fetch_integers<<<1, 32>>>(texture, integers);
    finish();
    show_words("integers", integers, 4 * 32);
    EXPECT(!cudaFree(integers) && !cudaFree(memory));
}

__global__ void mirror(cudaSurfaceObject_t from, cudaSurfaceObject_t to)
{
    int x = threadIdx.x, y = threadIdx.y;
    uchar4 texel = surf2Dread<uchar4>(from, 4 * (x - 1), y, cudaBoundaryModeZero);
    texel.w = surf2Dread<uchar4>(from, 4 * x, y + 2, cudaBoundaryModeClamp).x;
    surf2Dwrite(texel, to, 4 * (WIDTH - 1 - x), y, cudaBoundaryModeZero);
}

__global__ void overstep(cudaSurfaceObject_t to)
{
    surf2Dwrite(1, to, 0, HEIGHT);
}

MODE(surfaces)
{
    cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
    cudaResourceDesc arrays[2] = {};
    cudaSurfaceObject_t surfaces[2];
    std::vector<uint32_t> texels = random_texels(format, true);
    for (int i = 0; i < 2; i++) {
        EXPECT(!cudaMallocArray(&arrays[i].res.array.array, &format, WIDTH, HEIGHT,
                                cudaArraySurfaceLoadStore));
        EXPECT(!cudaCreateSurfaceObject(&surfaces[i], &arrays[i]));
    }
    EXPECT(!cudaMemcpy2DToArray(arrays[0].res.array.array, 0, 0, texels.data(), 4 * WIDTH,
                                4 * WIDTH, HEIGHT, cudaMemcpyHostToDevice));
    mirror<<<1, dim3(WIDTH + 2, HEIGHT + 1)>>>(surfaces[0], surfaces[1]);
    EXPECT(!cudaMemcpy2DFromArray(texels.data(), 4 * WIDTH, arrays[1].res.array.array, 0, 0,
                                  4 * WIDTH, HEIGHT, cudaMemcpyDeviceToHost));
    show_words("mirrored", texels.data(), WIDTH * HEIGHT);
    overstep<<<1, 1>>>(surfaces[1]);
    SHOW(cudaDeviceSynchronize());
}

MODE(bad_textures)
{
    cudaTextureObject_t texture;
    cudaTextureDesc plain = {}, filtered = sampler(0, true, false), scaled = sampler(0, 0, 0, true);
    cudaResourceDesc integers = filled_array(cudaCreateChannelDesc<int>(), PLANE);
    cudaResourceDesc floats = filled_array(cudaCreateChannelDesc<float>(), PLANE);
    SHOW(cudaCreateTextureObject(&texture, &integers, &filtered, nullptr));
    SHOW(cudaCreateTextureObject(&texture, &integers, &scaled, nullptr));
    SHOW(cudaCreateTextureObject(&texture, &floats, &scaled, nullptr));
    char *memory, host[1024];
    EXPECT(!cudaMalloc(&memory, 4096));
    cudaResourceDesc skewed = linear_memory(memory + 4, cudaCreateChannelDesc<float>(), 64);
    cudaResourceDesc triples =
        linear_memory(memory, {32, 32, 32, 0, cudaChannelFormatKindFloat}, 96);
    cudaResourceDesc linear = linear_memory(memory, cudaCreateChannelDesc<float>(), 64);
    cudaResourceDesc odd_pitch = {cudaResourceTypePitch2D};
    odd_pitch.res.pitch2D = {memory, cudaCreateChannelDesc<float>(), 5, 5, 20};
    SHOW(cudaCreateTextureObject(&texture, &skewed, &plain, nullptr));
    SHOW(cudaCreateTextureObject(&texture, &triples, &plain, nullptr));
    SHOW(cudaCreateTextureObject(&texture, &linear, &filtered, nullptr));
    SHOW(cudaCreateTextureObject(&texture, &odd_pitch, &plain, nullptr));
    SHOW(
        cudaMemcpy2DToArray(floats.res.array.array, 0, 1, host, 32, 32, HEIGHT, cudaMemcpyDefault));
}
