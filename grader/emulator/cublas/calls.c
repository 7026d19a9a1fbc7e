/* cuBLAS's functions, written without its headers: the handle, the matrix products, and the few
 * neighbours that teaching code uses with them. */
#include "emulator/cublas/product.h"
#include "emulator/ops/real.h"
#include "emulator/runtime/copy.h"

/* The values of cublasStatus_t that the emulator returns, with cuBLAS's name and text. */
#define BLAS_ERRORS(X)                                                                             \
    X(0, SUCCESS, "success")                                                                       \
    X(1, NOT_INITIALIZED, "the library was not initialized")                                       \
    X(7, INVALID_VALUE, "an unsupported value or parameter was passed to the function")            \
    X(11, MAPPING_ERROR, "an access to GPU memory space failed")                                   \
    X(13, EXECUTION_FAILED, "the function failed to launch on the GPU")

#define BLAS_ENUMERATOR(value, name, text) BLAS_##name = (value),
enum blas_status { BLAS_ERRORS(BLAS_ENUMERATOR) };

enum { DIRECTION_INFERRED = 4, LAST_OPERATION = 2 };

struct context {
    void *stream;
    int has_device_numbers, math_mode;
};

/* Defines a call that has a handle. The work may use `context`, and `name` for messages. */
#define BLAS_CALL(symbol, plain_name, parameters, work)                                            \
    EXPORT(int, symbol, const void *handle, WITHOUT_PARENTHESES parameters)                        \
    {                                                                                              \
        UNUSED const char *name = plain_name;                                                      \
        enum status sticky = runtime_enter();                                                      \
        UNUSED struct context *context = handle_find(handle, HANDLE_CUBLAS);                       \
        int status = !context ? BLAS_NOT_INITIALIZED : sticky ? BLAS_EXECUTION_FAILED : (work);    \
        runtime_leave(STATUS_SUCCESS);                                                             \
        return status;                                                                             \
    }

static int refuse(const char *name, const char *what)
{
    warn_of_call(phrase_of("%s is given %s", name, what),
                 "cuBLAS stores matrices by columns: a leading dimension is at least the rows");
    return BLAS_INVALID_VALUE;
}

static struct blas_matrix constant(double value)
{
    return (struct blas_matrix){.rows = 1, .columns = 1, .is_constant = true, .value = value};
}

/* A number on the host is read during the call. */
static struct blas_matrix number(const struct context *context, const void *at, enum type type)
{
    uint64_t bits = 0;
    if (context->has_device_numbers || !at)
        return (struct blas_matrix){at, type, .rows = 1, .columns = 1};
    memcpy(&bits, at, type_bits(type) / 8);
    return constant(real_value(type, bits, 0));
}

/* A matrix as a call describes it. */
struct stored {
    const void *first;
    enum type type;
    int leading;
    unsigned operation; /* any but 0 transposes */
    int64_t batch_step;
};

static bool take_matrix(struct blas_matrix *matrix, struct stored stored, int rows, int columns)
{
    *matrix = (struct blas_matrix){stored.first,
                                   stored.type,
                                   rows,
                                   columns,
                                   stored.operation ? stored.leading : 1,
                                   stored.operation ? 1 : stored.leading,
                                   .batch_step = stored.batch_step};
    return rows >= 0 && columns >= 0 && stored.operation <= LAST_OPERATION && stored.leading > 0 &&
           stored.leading >= (stored.operation ? columns : rows);
}

/* A negative step goes through the vector from its end. */
static struct blas_matrix vector(const void *first, enum type type, int count, int step)
{
    count = count > 0 ? count : 0;
    int64_t skipped = step < 0 ? (int64_t)(1 - count) * step * (type_bits(type) / 8) : 0;
    return (struct blas_matrix){(const char *)first + skipped, type, count, 1, .row_step = step};
}

static int submit(const struct context *context, struct blas_product product)
{
    product.batches = product.batches ? product.batches : 1;
    product.d = product.d.type ? product.d : product.c;
    return blas_submit(&product, context->stream) ? BLAS_EXECUTION_FAILED : BLAS_SUCCESS;
}

struct matrix_call {
    const char *name;
    int m, n, k;
    struct stored a, b, c;
    const void *alpha, *beta;
    enum type scale_type;
    int batches;
};

/* Without a k, B is added and not multiplied. */
static int combine(const struct context *context, struct matrix_call call, bool adds)
{
    struct blas_product product = {call.name, .alpha = number(context, call.alpha, call.scale_type),
                                   .beta = number(context, call.beta, call.scale_type),
                                   .batches = call.batches, .adds = adds};
    if (!take_matrix(&product.a, call.a, call.m, adds ? call.n : call.k))
        return refuse(call.name, "impossible sizes for A, or too small an lda");
    if (!take_matrix(adds ? &product.d : &product.b, call.b, adds ? call.m : call.k, call.n))
        return refuse(call.name, "impossible sizes for B, or too small an ldb");
    if (!take_matrix(&product.c, call.c, call.m, call.n) || call.batches < 0)
        return refuse(call.name, "impossible sizes for C, or too small an ldc");
    return call.batches ? submit(context, product) : BLAS_SUCCESS;
}

static int multiply_vector(const struct context *context, struct matrix_call call)
{
    struct blas_product product = {call.name, .alpha = number(context, call.alpha, call.scale_type),
                                   .beta = number(context, call.beta, call.scale_type)};
    int rows = call.a.operation ? call.n : call.m, columns = call.a.operation ? call.m : call.n;
    if (!take_matrix(&product.a, call.a, rows, columns) || !call.b.leading || !call.c.leading)
        return refuse(call.name, "impossible sizes, too small an lda, or a step of 0");
    product.b = vector(call.b.first, call.b.type, columns, call.b.leading);
    product.c = vector(call.c.first, call.c.type, rows, call.c.leading);
    return submit(context, product);
}

static int add_vector(const struct context *context, const char *name, struct blas_matrix alpha,
                      struct blas_matrix x, double beta, struct blas_matrix y)
{
    return submit(context, (struct blas_product){name, .a = x, .c = y, .alpha = alpha,
                                                 .beta = constant(beta), .adds = true});
}

static int dot(const struct context *context, const char *name, struct blas_matrix x,
               struct blas_matrix y, void *result, bool takes_root)
{
    struct blas_matrix row = {x.first, x.type, 1, x.rows, .column_step = x.row_step};
    struct blas_matrix sum = {result, x.type, 1, 1, .is_hosts = !context->has_device_numbers};
    return submit(context, (struct blas_product){name, row, y, sum, .alpha = constant(1),
                                                 .beta = constant(0), .takes_root = takes_root});
}

/* Of a cudaDataType, or of a cublasComputeType_t, which start at 64. */
static enum type type_of(int which)
{
    static const enum type data[] = {F32, F64, F16, [14] = BF16};
    static const enum type computed[] = {F16, F16,        [4] = F32, F32, F64,
                                         F64, [10] = F32, F32,       0,   F32};
    enum type type = (unsigned)which < COUNT_OF(data)            ? data[which]
                     : (unsigned)which - 64 < COUNT_OF(computed) ? computed[which - 64]
                                                                 : TYPE_NONE;
    if (!type)
        emulator_lacks("cuBLAS for integers or complex numbers");
    return type;
}

static int transfer(int rows, int columns, int bytes, const void *from, int from_leading, void *to,
                    int to_leading)
{
    if (rows < 0 || columns < 0 || bytes <= 0 || from_leading <= 0 || to_leading <= 0)
        return BLAS_INVALID_VALUE;
    struct copy copy = {{to, (size_t)to_leading * bytes, 0},
                        {from, (size_t)from_leading * bytes, 0},
                        {(size_t)rows * bytes, columns, 1},
                        DIRECTION_INFERRED,
                        false};
    if (rows == from_leading && rows == to_leading)
        copy = linear_copy(to, from, copy.size.x * columns, DIRECTION_INFERRED);
    enum status status = runtime_enter();
    status = status ? status : copy_submit(copy, (struct queue){0});
    return runtime_leave(status) ? BLAS_MAPPING_ERROR : BLAS_SUCCESS;
}

#define TRANSFER_CALLS(verb)                                                                       \
    EXPORT(int, cublas##verb##Matrix, int rows, int columns, int bytes, const void *from,          \
           int from_leading, void *to, int to_leading)                                             \
    {                                                                                              \
        return transfer(rows, columns, bytes, from, from_leading, to, to_leading);                 \
    }                                                                                              \
    EXPORT(int, cublas##verb##Vector, int count, int bytes, const void *from, int from_step,       \
           void *to, int to_step)                                                                  \
    {                                                                                              \
        return transfer(1, count, bytes, from, from_step, to, to_step);                            \
    }
TRANSFER_CALLS(Set)
TRANSFER_CALLS(Get)

EXPORT(int, cublasCreate_v2, void **out)
{
    bool works = !runtime_enter() && out;
    if (works)
        handle_create_object(HANDLE_CUBLAS, sizeof(struct context), out);
    runtime_leave(STATUS_SUCCESS);
    return works ? BLAS_SUCCESS : BLAS_NOT_INITIALIZED;
}

/* It waits for the device, as the library's does when it frees its memory. */
EXPORT(int, cublasDestroy_v2, const void *handle)
{
    runtime_enter();
    bool is_known = handle_destroy(handle, HANDLE_CUBLAS);
    runtime_leave(is_known ? device_wait() : STATUS_SUCCESS);
    return is_known ? BLAS_SUCCESS : BLAS_NOT_INITIALIZED;
}

static const char *error_words(int status, bool wants_name)
{
#define ERROR_CASE(value, name, text)                                                              \
    case value:                                                                                    \
        return wants_name ? "CUBLAS_STATUS_" #name : (text);
    switch (status) {
        BLAS_ERRORS(ERROR_CASE)
    default:
        return "<unknown>";
    }
}

EXPORT(const char *, cublasGetStatusName, int status)
{
    return error_words(status, true);
}

EXPORT(const char *, cublasGetStatusString, int status)
{
    return error_words(status, false);
}

/* clang-format off */
#define SETTING_CALLS(what, suffix, type, member)                                                  \
    BLAS_CALL(cublasSet##what##suffix, "", (type value), (context->member = value, BLAS_SUCCESS))  \
    BLAS_CALL(cublasGet##what##suffix, "", (__typeof__(type) *out),                                \
              DELIVER(out, context->member) ? BLAS_INVALID_VALUE : BLAS_SUCCESS)
SETTING_CALLS(Stream, _v2, void *, stream)
SETTING_CALLS(PointerMode, _v2, int, has_device_numbers)
SETTING_CALLS(MathMode, , int, math_mode)
BLAS_CALL(cublasSetWorkspace_v2, "", (UNUSED void *workspace), BLAS_SUCCESS)

#define SHAPE unsigned op_a, unsigned op_b, int m, int n, int k, const void *alpha
#define PRODUCT(a_type, b_type, c_type, scale_type, a_step, b_step, c_step, batches)               \
    combine(context, (struct matrix_call){name, m, n, k, {a, a_type, lda, op_a, a_step},           \
                                          {b, b_type, ldb, op_b, b_step},                          \
                                          {c, c_type, ldc, 0, c_step}, alpha, beta, scale_type,    \
                                          batches}, false)

#define PRODUCT_CALLS(letter, suffix, type)                                                        \
    BLAS_CALL(cublas##letter##gemm##suffix, "cublas" #letter "gemm",                               \
              (SHAPE, const void *a, int lda, const void *b, int ldb, const void *beta, void *c,   \
               int ldc),                                                                           \
              PRODUCT(type, type, type, type, 0, 0, 0, 1))                                         \
    BLAS_CALL(cublas##letter##gemmStridedBatched, "cublas" #letter "gemmStridedBatched",           \
              (SHAPE, const void *a, int lda, int64_t a_step, const void *b, int ldb,              \
               int64_t b_step, const void *beta, void *c, int ldc, int64_t c_step, int batches),   \
              PRODUCT(type, type, type, type, a_step, b_step, c_step, batches))
PRODUCT_CALLS(S, _v2, F32)
PRODUCT_CALLS(D, _v2, F64)
PRODUCT_CALLS(H, , F16)
BLAS_CALL(cublasGemmEx, "cublasGemmEx",
          (SHAPE, const void *a, int a_type, int lda, const void *b, int b_type, int ldb,
           const void *beta, void *c, int c_type, int ldc, int compute),
          PRODUCT(type_of(a_type), type_of(b_type), type_of(c_type), type_of(compute), 0, 0, 0, 1))
BLAS_CALL(cublasGemmStridedBatchedEx, "cublasGemmStridedBatchedEx",
          (SHAPE, const void *a, int a_type, int lda, int64_t a_step, const void *b, int b_type,
           int ldb, int64_t b_step, const void *beta, void *c, int c_type, int ldc, int64_t c_step,
           int batches, int compute),
          PRODUCT(type_of(a_type), type_of(b_type), type_of(c_type), type_of(compute), a_step,
                  b_step, c_step, batches))

#define X(type) vector(x, type, n, x_step)
#define Y(type) vector(y, type, n, y_step)
#define NEIGHBOUR_CALLS(letter, type)                                                              \
    BLAS_CALL(cublas##letter##geam, "cublas" #letter "geam",                                       \
              (unsigned op_a, unsigned op_b, int m, int n, const void *alpha, const void *a,       \
               int lda, const void *beta, const void *b, int ldb, void *c, int ldc),               \
              combine(context, (struct matrix_call){name, m, n, 0, {a, type, lda, op_a, 0},        \
                                                    {b, type, ldb, op_b, 0}, {c, type, ldc, 0, 0}, \
                                                    alpha, beta, type, 1}, true))                  \
    BLAS_CALL(cublas##letter##gemv_v2, "cublas" #letter "gemv",                                    \
              (unsigned op_a, int m, int n, const void *alpha, const void *a, int lda,             \
               const void *x, int x_step, const void *beta, void *y, int y_step),                  \
              multiply_vector(context, (struct matrix_call){                                       \
                  name, m, n, 0, {a, type, lda, op_a, 0}, {x, type, x_step, 0, 0},                 \
                  {y, type, y_step, 0, 0}, alpha, beta, type, 1}))                                 \
    BLAS_CALL(cublas##letter##axpy_v2, "cublas" #letter "axpy",                                    \
              (int n, const void *alpha, const void *x, int x_step, void *y, int y_step),          \
              add_vector(context, name, number(context, alpha, type), X(type), 1, Y(type)))        \
    BLAS_CALL(cublas##letter##scal_v2, "cublas" #letter "scal",                                    \
              (int n, const void *alpha, void *x, int x_step),                                     \
              add_vector(context, name, number(context, alpha, type), X(type), 0, X(type)))        \
    BLAS_CALL(cublas##letter##copy_v2, "cublas" #letter "copy",                                    \
              (int n, const void *x, int x_step, void *y, int y_step),                             \
              add_vector(context, name, constant(1), X(type), 0, Y(type)))                      \
    BLAS_CALL(cublas##letter##dot_v2, "cublas" #letter "dot",                                      \
              (int n, const void *x, int x_step, const void *y, int y_step, void *result),         \
              dot(context, name, X(type), Y(type), result, false))                                 \
    BLAS_CALL(cublas##letter##nrm2_v2, "cublas" #letter "nrm2",                                    \
              (int n, const void *x, int x_step, void *result),                                    \
              dot(context, name, X(type), X(type), result, true))
NEIGHBOUR_CALLS(S, F32)
NEIGHBOUR_CALLS(D, F64)
/* clang-format on */
