// Runs every form of forms.sh on seeded operands. `write FILE` saves the results, and `compare
// FILE` prints each form whose results differ from the saved ones, with the first few operands.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

constexpr int THREADS = 256, BLOCKS = 8, SETS = THREADS * BLOCKS;

// Registers, by first letter: h, r, l integers of 16, 32 and 64 bits; f, d floats; x, b half and
// bfloat; y, z pairs of those; n small counts; p predicates. hn, rn and ln are never 0, and fs is
// small. `lane` is any lane's number, and `tile` the mask of a thread's quarter of the warp.
// clang-format off
#define INPUTS(X)                                                                                  \
    X(ha, 16) X(hb, 16) X(hc, 16) X(hn, 16) X(ra, 32) X(rb, 32) X(rc, 32) X(rn, 32) X(la, 64)      \
    X(lb, 64) X(lc, 64) X(ln, 64) X(fa, 32) X(fb, 32) X(fc, 32) X(fs, 32) X(da, 64) X(db, 64)      \
    X(dc, 64) X(xa, 16) X(xb, 16) X(xc, 16) X(ba, 16) X(bb, 16) X(bc, 16) X(ya, 32) X(yb, 32)      \
    X(yc, 32) X(za, 32) X(zb, 32) X(zc, 32) X(na, 32) X(nb, 32) X(lane, 32) X(tile, 32)
// clang-format on
#define FIELD(name, bits) uint64_t name;
struct Operands {
    INPUTS(FIELD)
};

#define RESULT_H "cvt.u64.u16 %0,H;"
#define RESULT_X "cvt.u64.u16 %0,X;"
#define RESULT_B "cvt.u64.u16 %0,B;"
#define RESULT_R "cvt.u64.u32 %0,R;"
#define RESULT_F "cvt.u64.u32 %0,F;"
#define RESULT_L "mov.b64 %0,L;"
#define RESULT_D "mov.b64 %0,D;"
#define RESULT_P "selp.u64 %0,1,0,P;"

__global__ void run_forms(const Operands *all, uint64_t *cells, uint64_t *results)
{
    __shared__ uint64_t shared_cells[THREADS];
    int set = blockIdx.x * THREADS + threadIdx.x;
    const Operands &in = all[set];
    asm volatile(".reg .b16 H,X,B; .reg .b32 R,F; .reg .b64 L,D,global_cell,shared_cell;"
                 ".reg .pred P,Q,pa,pb;");
#define LOAD(name, bits)                                                                           \
    asm volatile(".reg .b" #bits " " #name "; ld.b" #bits " " #name ",[%0];" ::"l"(&in.name));
    INPUTS(LOAD)
    asm volatile(
        "setp.lt.u32 pa,na,30; setp.lt.u32 pb,nb,69;"
        "cvta.to.global.u64 global_cell,%0; cvta.to.shared.u64 shared_cell,%1;" ::"l"(cells + set),
        "l"(shared_cells + threadIdx.x));
    uint64_t *out = results + set, result;
#define FORM(comparison, kind, text)                                                               \
    asm volatile(text ";" RESULT_##kind : "=l"(result)::"memory");                                 \
    *out = result;                                                                                 \
    out += SETS;
#include "forms.inc"
#undef FORM
}

// NEAR is for estimates, where their operands and results are of ordinary size.
enum Comparison { EXACT, ANY_NAN, NEAR };
static const struct Form {
    Comparison comparison;
    const char *kind, *text;
} forms[] = {
#define FORM(comparison, kind, text) {comparison, #kind, text},
#include "forms.inc"
};

static uint64_t random_bits()
{
    static uint64_t state = 20261225;
    uint64_t z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static uint64_t below(uint64_t limit)
{
    return random_bits() % limit;
}

// Any bits, a value of any length, or one beside a power of two; half of them negated.
static uint64_t integer(int bits)
{
    uint64_t choices[] = {random_bits(), random_bits() >> below(64), below(3),
                          (1ULL << below(bits)) + below(3) - 1, (1ULL << (bits - 1)) - below(2)};
    uint64_t value = choices[below(5)];
    return (below(2) ? -value : value) & (~0ULL >> (64 - bits));
}

// Exponents at both ends, near 1 and near the integers' limits; fractions that make ties.
static uint64_t real(int bits, int fraction_bits)
{
    uint64_t top = (1ULL << (bits - 1 - fraction_bits)) - 1, full = (1ULL << fraction_bits) - 1;
    uint64_t exponents[] = {0,
                            below(3),
                            top - below(3),
                            below(top),
                            top / 2 + below(5) - 2,
                            top / 2 + below(5) - 2,
                            top / 2 + below(66),
                            top / 2 - below(27)};
    uint64_t fractions[] = {
        0, full, below(3), random_bits(), random_bits(), random_bits() << below(fraction_bits)};
    uint64_t exponent = exponents[below(8)] & top, fraction = fractions[below(6)] & full;
    return below(2) << (bits - 1) | exponent << fraction_bits | fraction;
}

static uint64_t operand(const char *name, int bits, int set)
{
    if (!strcmp(name, "tile"))
        return 0xffU << (set & 24);
    if (!strcmp(name, "lane"))
        return below(32);
    if (!strcmp(name, "fs"))
        return below(2) << 31 | (120 + below(8)) << 23 | below(1 << 23);
    switch (*name) {
    case 'n':
        return below(16) ? below(70) : below(256);
    case 'f':
        return real(32, 23);
    case 'd':
        return real(64, 52);
    case 'x':
    case 'b':
        return real(16, *name == 'x' ? 10 : 7);
    case 'y':
    case 'z': {
        uint64_t low = real(16, *name == 'y' ? 10 : 7);
        return real(16, *name == 'y' ? 10 : 7) << 16 | low;
    }
    default:
        return std::max<uint64_t>(integer(bits), name[1] == 'n');
    }
}

static bool is_nan(char kind, uint64_t bits)
{
    return kind == 'D'   ? bits << 1 > 0xffeULL << 52
           : kind == 'F' ? (bits & 0x7fffffff) > 0x7f800000
                         : (bits & 0x7fff) > 0x7c00;
}

static float as_float(uint64_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool is_ordinary(uint64_t bits)
{
    return std::fabs(as_float(bits)) > 1e-30F && std::fabs(as_float(bits)) < 1e30F;
}

static bool agree(const Form &form, const Operands &in, uint64_t a, uint64_t b)
{
    if (a == b || form.comparison == EXACT)
        return a == b;
    if (is_nan(*form.kind, a) && is_nan(*form.kind, b))
        return true;
    if (form.comparison != NEAR)
        return false;
    bool is_absolute = strstr(form.text, "lg2") || strstr(form.text, "fs");
    return !is_ordinary(in.fa) || !is_ordinary(in.fb) || (!is_ordinary(a) && !is_ordinary(b)) ||
           std::fabs(as_float(a) - as_float(b)) <= 2e-6 * (std::fabs(as_float(a)) + is_absolute);
}

static bool compare(const Form &form, const Operands *all, const uint64_t *saved,
                    const uint64_t *own)
{
    int differences = 0;
    for (int set = 0; set < SETS; set++) {
        if (agree(form, all[set], saved[set], own[set]) || ++differences > 3)
            continue;
        printf("%s", differences == 1 ? form.text : "");
#define PRINT(name, bits)                                                                          \
    if (strstr(form.text, "," #name))                                                              \
        printf(" " #name "=%lx", all[set].name);
        printf(" |");
        INPUTS(PRINT)
        printf(" saved %lx, here %lx", saved[set], own[set]);
    }
    if (differences)
        printf(" | %d in all\n", differences);
    return !differences;
}

int main(int argc, char **argv)
{
    size_t form_count = sizeof forms / sizeof *forms, count = form_count * SETS;
    bool writes = argc == 3 && !strcmp(argv[1], "write");
    FILE *file = argc == 3 ? fopen(argv[2], writes ? "wb" : "rb") : nullptr;
    Operands *all;
    uint64_t *cells, *results;
    if (!file || cudaMallocManaged(&all, SETS * sizeof *all) || cudaMalloc(&cells, SETS * 8) ||
        cudaMallocManaged(&results, count * 8))
        return puts("cannot open the file or the device"), 2;
    for (int set = 0; set < SETS; set++) {
#define FILL(name, bits) all[set].name = operand(#name, bits, set);
        INPUTS(FILL)
    }
    run_forms<<<BLOCKS, THREADS>>>(all, cells, results);
    if (cudaDeviceSynchronize() || cudaPeekAtLastError())
        return puts(cudaGetErrorName(cudaGetLastError())), 2;
    if (writes)
        return fwrite(results, 8, count, file) != count || fclose(file);

    std::vector<uint64_t> saved(count);
    if (fread(saved.data(), 8, count, file) != count)
        return puts("the file is too short"), 2;
    size_t agreeing = 0;
    for (size_t i = 0; i < form_count; i++)
        agreeing += compare(forms[i], all, &saved[i * SETS], &results[i * SETS]);
    printf("%zu of %zu forms agree on %d sets of operands\n", agreeing, form_count, SETS);
    return agreeing != form_count;
}
