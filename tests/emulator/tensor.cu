// Tensor cores. A mode whose name starts with `hopper_` shows rounding, which differs by card.
#include "seeded.cuh"

#include <cuda_bf16.h>
#include <mma.h>

using namespace nvcuda;

struct Format {
    int exponent_bits, fraction_bits;
};
constexpr Format HALF{5, 10}, BFLOAT{8, 7}, FLOAT{8, 23}, DOUBLE{11, 52}, INTEGER{0, 31};

// Sums of the first two are not rounded.
enum Values { NUMBERED, EXACT, NEAR_ONE, SPREAD, TINY, HUGE_ONES, ANY_BITS };
const char *const VALUES[] = {"numbered", "exact", "near one", "spread",
                              "tiny",     "huge",  "any bits"};

uint64_t random_element(Format format, Values values, bool is_sum)
{
    uint64_t bits = uint64_t(random_word()) << 32, bias = (1 << format.exponent_bits) / 2 - 1;
    bits |= random_word();
    if (!format.exponent_bits || (values == ANY_BITS && random_word() % 8 == 0))
        return bits;
    uint64_t fraction = bits & ((1ULL << format.fraction_bits) - 1), step = random_word();
    uint64_t exponent = values == SPREAD      ? bias - 15 + step % 22
                        : values == TINY      ? step % 4 + (is_sum || bias == 15 ? 0 : bias / 2 - 8)
                        : values == HUGE_ONES ? (is_sum ? 2 * bias : bias * 3 / 2) - step % 3
                                              : bias - 1 + step % 3;
    if (values == EXACT)
        fraction &= 1ULL << (format.fraction_bits - 1);
    if (values != NEAR_ONE && random_word() % (values == TINY ? 2 : 8) == 0)
        fraction = exponent = 0;
    if (values == ANY_BITS && random_word() % 64 == 0)
        fraction = 0, exponent = 2 * bias + 1;
    return ((bits >> 63 << format.exponent_bits | exponent) << format.fraction_bits) | fraction;
}

constexpr int WORDS = 2048, WARPS = 4;

// Each warp has its own A, B and C, in which it may go as far as it likes.
struct Operands {
    alignas(32) uint32_t a[WORDS], b[WORDS], c[WORDS], d[WORDS];
};

void fill(uint32_t *words, Format format, Values values, bool is_sum, int warp = 0)
{
    size_t bytes = (1 + format.exponent_bits + format.fraction_bits) / 8;
    for (size_t i = 0; i < 4 * WORDS / bytes; i++) {
        uint64_t element = values == NUMBERED ? i >> warp : random_element(format, values, is_sum);
        memcpy((char *)words + i * bytes, &element, bytes);
    }
}

void show(const std::string &name, void (*kernel)(Operands *), Format factors, Format sum,
          Values first, int result_words)
{
    static Operands *all = zeroed<Operands>(WARPS);
    for (int values = first; values <= (first == NEAR_ONE ? ANY_BITS : first); values++) {
        for (Operands *one = all; one < all + WARPS; one++) {
            fill(one->a, factors, Values(values), false, one - all);
            fill(one->b, factors, Values(values), false, one - all);
            fill(one->c, sum, Values(values), true, one - all);
            memset(one->d, 0, sizeof one->d);
        }
        kernel<<<WARPS, 32>>>(all);
        finish();
        std::string results;
        for (int i = 0; i < WARPS; i++)
            results.append((char *)all[i].d, 4 * result_words);
        show_words(name + ", " + VALUES[values], results.data(), results.size() / 4);
    }
}

#define D2 "{%0,%1},"
#define D4 "{%0,%1,%2,%3},"
#define A1_B1 "{%4},{%8},"
#define A2_B1 "{%4,%5},{%8},"
#define A4_B2 "{%4,%5,%6,%7},{%8,%9},"
#define C2 "{%10,%11};"
#define C4 "{%10,%11,%12,%13};"

// The name, the mnemonic's shape and types, the operands, and the formats of factors and sum.
#define MMA_FORMS(X)                                                                               \
    X(h8, "m16n8k8.row.col.f16.f16.f16.f16", D2 A2_B1 C2, HALF, HALF)                              \
    X(h16, "m16n8k16.row.col.f16.f16.f16.f16", D2 A4_B2 C2, HALF, HALF)                            \
    X(f8, "m16n8k8.row.col.f32.f16.f16.f32", D4 A2_B1 C4, HALF, FLOAT)                             \
    X(f16, "m16n8k16.row.col.f32.f16.f16.f32", D4 A4_B2 C4, HALF, FLOAT)                           \
    X(b8, "m16n8k8.row.col.f32.bf16.bf16.f32", D4 A2_B1 C4, BFLOAT, FLOAT)                         \
    X(b16, "m16n8k16.row.col.f32.bf16.bf16.f32", D4 A4_B2 C4, BFLOAT, FLOAT)                       \
    X(t4, "m16n8k4.row.col.f32.tf32.tf32.f32", D4 A2_B1 C4, FLOAT, FLOAT)                          \
    X(t8, "m16n8k8.row.col.f32.tf32.tf32.f32", D4 A4_B2 C4, FLOAT, FLOAT)                          \
    X(s8, "m8n8k16.row.col.s32.s8.u8.s32", D2 A1_B1 C2, INTEGER, INTEGER)                          \
    X(s16, "m16n8k16.row.col.s32.u8.s8.s32", D4 A2_B1 C4, INTEGER, INTEGER)                        \
    X(s32, "m16n8k32.row.col.satfinite.s32.s8.s8.s32", D4 A4_B2 C4, INTEGER, INTEGER)              \
    X(n32, "m8n8k32.row.col.s32.s4.u4.s32", D2 A1_B1 C2, INTEGER, INTEGER)                         \
    X(n64, "m16n8k64.row.col.s32.u4.s4.s32", D4 A4_B2 C4, INTEGER, INTEGER)

#define MMA_KERNEL(name, form, operands, factors, sum)                                             \
    __global__ void mma_##name(Operands *all)                                                      \
    {                                                                                              \
        Operands &own = all[blockIdx.x];                                                           \
        uint32_t *a = own.a + 4 * threadIdx.x, *b = own.b + 4 * threadIdx.x;                       \
        uint32_t *c = own.c + 4 * threadIdx.x, *d = own.d + 4 * threadIdx.x;                       \
        asm("mma.sync.aligned." form " " operands                                                  \
            : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])                                       \
            : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]), "r"(c[0]),         \
              "r"(c[1]), "r"(c[2]), "r"(c[3]));                                                    \
    }
MMA_FORMS(MMA_KERNEL)

__global__ void mma_doubles(Operands *all)
{
    Operands &own = all[blockIdx.x];
    double *c = (double *)own.c + 2 * threadIdx.x, *d = (double *)own.d + 4 * threadIdx.x;
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1},{%4},{%5},{%6,%7};"
        "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64.rm {%2,%3},{%4},{%5},{%6,%7};"
        : "=&d"(d[0]), "=&d"(d[1]), "=&d"(d[2]), "=&d"(d[3])
        : "d"(((double *)own.a)[threadIdx.x]), "d"(((double *)own.b)[threadIdx.x]), "d"(c[0]),
          "d"(c[1]));
    for (int i = 0; i < 4; i++) // Which NaN comes out is nobody's promise.
        d[i] = d[i] == d[i] ? d[i] : 0;
}

void show_mma(Values values)
{
#define SHOW_MMA(name, form, operands, factors, sum)                                               \
    if (values == EXACT || factors.exponent_bits)                                                  \
        show("mma " form, mma_##name, factors, sum, values, 128);
    MMA_FORMS(SHOW_MMA)
    show("mma m8n8k4 f64", mma_doubles, DOUBLE, DOUBLE, values, 256);
}

MODE(mma)
{
    show_mma(EXACT);
}

MODE(hopper_mma_rounding)
{
    show_mma(NEAR_ONE);
}

template <typename Fragment>
__device__ void keep(const Fragment &fragment, uint32_t *words)
{
    memcpy(words + 8 * threadIdx.x, fragment.x, sizeof fragment.x);
}

// Leaves the product, or else each lane's part of the three fragments.
template <int M, int N, int K, typename Precision, typename Factor, typename Sum, bool FLIPPED,
          bool MULTIPLIES>
__global__ void wmma_product(Operands *all)
{
    using ALayout = std::conditional_t<FLIPPED, wmma::col_major, wmma::row_major>;
    using BLayout = std::conditional_t<FLIPPED, wmma::row_major, wmma::col_major>;
    constexpr auto sum_layout = FLIPPED ? wmma::mem_col_major : wmma::mem_row_major;
    constexpr int stride = sizeof(Factor) == 8 ? 12 : 32;
    Operands &own = all[blockIdx.x];
    __shared__ alignas(32) uint32_t b_in_shared[WORDS];
    for (int i = threadIdx.x; i < WORDS; i += 32)
        b_in_shared[i] = own.b[i];
    __syncwarp();
    wmma::fragment<wmma::matrix_a, M, N, K, Precision, ALayout> a;
    wmma::fragment<wmma::matrix_b, M, N, K, Precision, BLayout> b;
    wmma::fragment<wmma::accumulator, M, N, K, Sum> c;
    wmma::load_matrix_sync(a, (Factor *)own.a, stride);
    wmma::load_matrix_sync(b, (Factor *)b_in_shared, stride);
    wmma::load_matrix_sync(c, (Sum *)own.c, stride, sum_layout);
    if (MULTIPLIES) {
        wmma::mma_sync(c, a, b, c);
        wmma::store_matrix_sync((Sum *)own.d, c, FLIPPED ? M : N, sum_layout);
    } else {
        keep(a, own.d);
        keep(b, own.d + 256);
        keep(c, own.d + 512);
    }
}

template <int M, int N, int K, typename Factor, typename Sum, typename Precision = Factor>
void show_wmma(const char *types, Format factors, Format sum, Values values)
{
    std::string name = "wmma " + std::to_string(M) + "x" + std::to_string(N) + " " + types;
    show(name, wmma_product<M, N, K, Precision, Factor, Sum, false, true>, factors, sum, values,
         256);
    if (values != EXACT)
        return;
    show(name + " flipped", wmma_product<M, N, K, Precision, Factor, Sum, true, true>, factors, sum,
         EXACT, 256);
    show(name + " fragments", wmma_product<M, N, K, Precision, Factor, Sum, false, false>, factors,
         sum, NUMBERED, 768);
    show(name + " flipped fragments", wmma_product<M, N, K, Precision, Factor, Sum, true, false>,
         factors, sum, NUMBERED, 768);
}

template <int M, int N>
void show_wmma_shape(Values values)
{
    show_wmma<M, N, 16, half, half>("f16 f16", HALF, HALF, values);
    show_wmma<M, N, 16, half, float>("f16 f32", HALF, FLOAT, values);
    show_wmma<M, N, 16, nv_bfloat16, float>("bf16", BFLOAT, FLOAT, values);
    if (values == EXACT)
        show_wmma<M, N, 16, signed char, int>("s8", INTEGER, INTEGER, EXACT);
}

void show_wmma_shapes(Values values)
{
    show_wmma_shape<16, 16>(values);
    show_wmma<16, 16, 8, float, float, wmma::precision::tf32>("tf32", FLOAT, FLOAT, values);
    if (values != EXACT)
        return;
    show_wmma_shape<32, 8>(EXACT);
    show_wmma_shape<8, 32>(EXACT);
    show_wmma<8, 8, 4, double, double>("f64", DOUBLE, DOUBLE, EXACT);
}

MODE(wmma)
{
    show_wmma_shapes(EXACT);
}

MODE(hopper_wmma_rounding)
{
    show_wmma_shapes(NEAR_ONE);
}

__global__ void load_tiles(Operands *all, int skew)
{
    __shared__ alignas(16) uint32_t rows[WORDS];
    for (int i = threadIdx.x; i < WORDS; i += 32)
        rows[i] = all[blockIdx.x].a[i];
    __syncwarp();
    uint32_t *row = rows + all[blockIdx.x].b[threadIdx.x] % 500 * 4 + skew;
    uint32_t *d = all[blockIdx.x].d + 12 * threadIdx.x;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%12];" // the tiles
                 "ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%4,%5,%6,%7}, [%12+16];"
                 "ldmatrix.sync.aligned.m8n8.x2.b16 {%8,%9}, [%13];"
                 "ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%10}, [%12];"
                 "movmatrix.sync.aligned.m8n8.trans.b16 %11, %1;"
                 : "=&r"(d[0]), "=&r"(d[1]), "=&r"(d[2]), "=&r"(d[3]), "=&r"(d[4]), "=&r"(d[5]),
                   "=&r"(d[6]), "=&r"(d[7]), "=&r"(d[8]), "=&r"(d[9]), "=&r"(d[10]), "=&r"(d[11])
                 : "r"(uint32_t(__cvta_generic_to_shared(row))), "l"(row)
                 : "memory");
}

MODE(ldmatrix)
{
    Operands *all = zeroed<Operands>(1);
    fill(all->a, INTEGER, EXACT, false);
    fill(all->b, INTEGER, EXACT, false);
    load_tiles<<<1, 32>>>(all, 0);
    finish();
    show_words("ldmatrix", all->d, 12 * 32);
}

MODE(misaligned_ldmatrix)
{
    load_tiles<<<1, 32>>>(zeroed<Operands>(1), 2);
    SHOW(cudaDeviceSynchronize());
}

__global__ void load_fragment(const half *from, int stride, float *to)
{
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
    wmma::load_matrix_sync(a, from, stride); // the fragment
    to[threadIdx.x] = a.x[0];
}

MODE(emulated_half_a_warp)
{
    load_fragment<<<1, 16>>>(zeroed<half>(512), 16, zeroed<float>(32));
}

MODE(emulated_odd_stride)
{
    load_fragment<<<1, 32>>>(zeroed<half>(512), 18, zeroed<float>(32));
}
