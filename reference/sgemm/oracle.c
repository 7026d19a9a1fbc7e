#include "declared.h"

ORACLE_FOR(i, m)
{
    for (int64_t d = 0; d < k; d++)
        for (int64_t j = 0; j < n; j++)
            c[i * n + j] += (double)a[i * k + d] * b[d * n + j];
}

/* The rest judges cases that are too large to multiply here. */

enum { SAMPLES = 256 };

/* If every element is within its allowance, the chance that their errors, with random signs, add up
 * to this many times the root of the sum of the squared allowances is under 1e-13 (Hoeffding). */
static const double DEVIATIONS = 8;

static double dot(const float *row, const double *vector, int64_t length)
{
    double sum = 0;
    for (int64_t i = 0; i < length; i++)
        sum += row[i] * vector[i];
    return sum;
}

/* Freivalds' test: C s = A (B s) for random signs s. Returns the first row where it fails, or m. */
static int64_t first_wrong_row(const float *a, const float *b, const float *c, int64_t m, int64_t n,
                               int64_t k, uint64_t seed, double tolerance)
{
    double *signs = malloc((n + k) * sizeof *signs), *b_signs = signs + n;
    if (!signs)
        abort();
    for (int64_t j = 0; j < n; j++)
        signs[j] = random_bits(seed, j) & 1 ? 1 : -1;
    for (int64_t d = 0; d < k; d++)
        b_signs[d] = dot(&b[d * n], signs, n);
    int64_t i = 0;
    for (; i < m; i++) {
        double sum = 0, squares = 0;
        for (int64_t j = 0; j < n; j++) {
            double element = c[i * n + j];
            sum += element * signs[j];
            squares += MAX(element * element, (double)k);
        }
        double error = fabs(sum - dot(&a[i * k], b_signs, k));
        if (!(error <= DEVIATIONS * tolerance * sqrt(squares) && isfinite(squares)))
            break;
    }
    free(signs);
    return i;
}

/* Single elements show a loss of precision, and the rows' sums show a gross error anywhere. */
CHECK
{
    for (int sample = 0; sample < SAMPLES; sample++) {
        int64_t at = (int64_t)(random_bits(~seed, sample) % (m * n)), i = at / n, j = at % n;
        double expected = 0;
        for (int64_t d = 0; d < k; d++)
            expected += (double)a[i * k + d] * b[d * n + j];
        if (!(fabs(c[at] - expected) <= tolerance * MAX(fabs(expected), sqrt((double)k)))) {
            snprintf(why, PROBLEM_WHY_BYTES, "c[%ld][%ld]: expected %.9g, got %.9g", i, j, expected,
                     c[at]);
            return false;
        }
    }
    int64_t row = first_wrong_row(a, b, c, m, n, k, seed, tolerance);
    snprintf(why, PROBLEM_WHY_BYTES, "row %ld of c has a wrong element", row);
    return row == m;
}
