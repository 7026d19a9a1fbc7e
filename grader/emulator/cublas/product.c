/* Sums are kept in double, so they are at least as accurate as a card's, but not the same bits. */
#include "emulator/cublas/product.h"

#include "emulator/ops/lanes.h"
#include "emulator/ops/real.h"

#include <inttypes.h>
#include <math.h>

/* The host does about that many multiply-adds in the time of one emulated thread's instruction. */
enum { PRODUCTS_AN_INSTRUCTION = 2 };

struct run {
    const struct blas_product *product;
    struct pool pool;
    timeline stream;
    int64_t batch;
};

static unsigned element_bytes(const struct blas_matrix *matrix)
{
    return type_bits(matrix->type) / 8;
}

/* The host's address of the matrix's first element, or NULL after a fault. */
static char *locate(const struct run *run, const struct blas_matrix *matrix, const char *what)
{
    uint64_t first =
        (uint64_t)matrix->first + run->batch * matrix->batch_step * element_bytes(matrix);
    int64_t down = (matrix->rows - 1) * matrix->row_step;
    int64_t across = (matrix->columns - 1) * matrix->column_step;
    uint64_t lowest =
        first + ((down < 0 ? down : 0) + (across < 0 ? across : 0)) * element_bytes(matrix);
    uint64_t elements = imaxabs(down) + imaxabs(across) + 1;
    const struct region *region = region_at(lowest);
    if (matrix->is_hosts && !is_device_address(first))
        return (char *)first;
    if (region && elements <= (region->start + region->bytes - lowest) / element_bytes(matrix))
        return region->host + (first - region->start);
    report(EMULATOR_FAULT, "%s%s is given %s that %s", place_prefix(host_place_now()).text,
           run->product->name, what,
           region ? "runs out of the bounds of its allocation; check the sizes and the leading "
                    "dimension, since cuBLAS stores matrices by columns"
                  : "is not in device memory");
    findings_note_failure();
    runtime_set_sticky(STATUS_ILLEGAL_ADDRESS);
    return NULL;
}

/* To the listeners each unbroken run of elements is a copy, of which they see one end. */
static void announce(const struct run *run, const struct blas_matrix *matrix, const char *host,
                     bool writes)
{
    uint64_t address =
        (uint64_t)matrix->first + run->batch * matrix->batch_step * element_bytes(matrix);
    struct blas_matrix turned = *matrix;
    if (matrix->row_step != 1 || matrix->rows == 1)
        turned = (struct blas_matrix){.rows = matrix->columns,
                                      .columns = matrix->rows,
                                      .row_step = matrix->column_step,
                                      .column_step = matrix->row_step};
    int64_t length = turned.row_step == 1 ? turned.rows : 1;
    struct copy_event copy = {.stream = run->stream,
                              .bytes = length * element_bytes(matrix),
                              .library_call = run->product->name};
    for (int64_t column = 0; column < turned.columns; column++) {
        for (int64_t row = 0; row < turned.rows; row += length) {
            int64_t offset =
                (row * turned.row_step + column * turned.column_step) * element_bytes(matrix);
            struct copy_end end = {region_at(address + offset), host + offset};
            *(writes ? &copy.to : &copy.from) = end;
            ANNOUNCE(copying, &copy);
        }
    }
}

/* By columns. NULL after a fault. */
static double *load(struct run *run, const struct blas_matrix *matrix, const char *what)
{
    bool is_read = !matrix->is_constant && matrix->rows && matrix->columns;
    const char *host = is_read ? locate(run, matrix, what) : "";
    if (!host)
        return NULL;
    if (is_read && anybody_listens())
        announce(run, matrix, host, false);
    double *values = pool_take(&run->pool, matrix->rows * matrix->columns * sizeof *values);
    for (int64_t column = 0, at = 0; column < matrix->columns; column++) {
        for (int64_t row = 0; row < matrix->rows; row++) {
            int64_t index = row * matrix->row_step + column * matrix->column_step;
            uint64_t bits = 0;
            if (is_read)
                memcpy(&bits, host + index * element_bytes(matrix), element_bytes(matrix));
            values[at++] = is_read ? real_value(matrix->type, bits, 0) : matrix->value;
        }
    }
    return values;
}

static void store(const struct run *run, const struct blas_matrix *matrix, char *host,
                  const double *values)
{
    if (anybody_listens())
        announce(run, matrix, host, true);
    for (int64_t column = 0; column < matrix->columns; column++) {
        for (int64_t row = 0; row < matrix->rows; row++) {
            int64_t index = row * matrix->row_step + column * matrix->column_step;
            double value = run->product->takes_root ? sqrt(*values++) : *values++;
            memcpy(host + index * element_bytes(matrix),
                   &(uint64_t){real_bits(matrix->type, value, 0)}, element_bytes(matrix));
        }
    }
}

VECTORIZED static void add_multiple(double *restrict sums, const double *restrict values,
                                    double factor, int64_t count)
{
    int64_t done = 0;
    for (; done + WARP_LANES <= count; done += WARP_LANES)
        EACH_LANE(i)
            sums[done + i] += factor * values[done + i];
    for (; done < count; done++)
        sums[done] += factor * values[done];
}

/* Returns false after a fault. */
static bool compute(struct run *run)
{
    const struct blas_product *product = run->product;
    int64_t rows = product->c.rows, columns = product->c.columns, depth = product->a.columns;
    char *target = locate(run, &product->c, "a result");
    const double *alpha = target ? load(run, &product->alpha, "an alpha") : NULL;
    const double *beta = alpha ? load(run, &product->beta, "a beta") : NULL;
    if (!beta)
        return false;
    /* What is multiplied by 0 is not read, and may hold anything. */
    const double *a = *alpha ? load(run, &product->a, "a first operand") : alpha;
    const double *b =
        a && *alpha && depth && !product->adds ? load(run, &product->b, "a second operand") : a;
    const double *d = b && *beta ? load(run, &product->d, "an operand to add") : b;
    if (!d)
        return false;
    double *sums = pool_take(&run->pool, rows * columns * sizeof *sums);
    if (*alpha && product->adds)
        add_multiple(sums, a, *alpha, rows * columns);
    for (int64_t column = 0; *alpha && !product->adds && column < columns; column++)
        for (int64_t k = 0; k < depth; k++)
            add_multiple(sums + column * rows, a + k * rows, *alpha * b[column * depth + k], rows);
    if (*beta)
        add_multiple(sums, d, *beta, rows * columns);
    store(run, &product->c, target, sums);
    return true;
}

static enum status run_product(const void *data, void *stream)
{
    const struct blas_product *product = data;
    double elements = (double)product->c.rows * product->c.columns * product->batches;
    uint64_t cost = fmin(0x1p62, elements * (product->adds ? 1 : product->a.columns + 1)) /
                    PRODUCTS_AN_INSTRUCTION;
    if (!budget_spend(cost))
        report_needs_gpu("a call of %s goes past the emulator's instruction limit, %" PRIu64
                         " over all threads",
                         product->name, budget_allowed());
    struct run run = {product, .stream = stream_enqueue(stream)};
    report_kernel_began();
    for (bool is_sound = true; is_sound && run.batch < product->batches; run.batch++) {
        is_sound = compute(&run);
        pool_free(&run.pool);
    }
    report_kernel_ended(product->name, cost);
    return STATUS_SUCCESS;
}

enum status blas_submit(const struct blas_product *product, void *stream)
{
    if (!product->c.rows || !product->c.columns)
        return STATUS_SUCCESS;
    enum status status = stream_submit(
        stream, (struct work){WORK_KERNEL, run_product, product, sizeof *product, NULL});
    return status || !product->c.is_hosts ? status : stream_wait(stream);
}
