/* The one computation behind the stand-in for cuBLAS: C = alpha A B + beta D, on the host. */
#ifndef CUGRADE_EMULATOR_CUBLAS_PRODUCT_H
#define CUGRADE_EMULATOR_CUBLAS_PRODUCT_H

#include "emulator/runtime/stream.h"

/* A matrix in device memory, or a single number. Its steps count elements, and either may be 0. */
struct blas_matrix {
    const void *first;
    enum type type;
    int64_t rows, columns, row_step, column_step;
    int64_t batch_step;
    bool is_constant; /* then each element is `value` */
    bool is_hosts;    /* a result for which the call waits */
    double value;
};

struct blas_product {
    const char *name; /* of the call */
    struct blas_matrix a, b, c, d, alpha, beta;
    int64_t batches;
    bool adds; /* there is no B */
    bool takes_root;
};

/* A mistake in an address is a fault, as it is in a kernel. */
enum status blas_submit(const struct blas_product *product, void *stream);

#endif
