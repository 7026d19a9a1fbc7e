// ID: 90000001
// Name: Sample Chains
//
// A sample submission: four chains of Horner's rule side by side, and a version in CUDA.
#include <cstddef>

typedef struct {
    int (*evaluate)(int *a, int degree, int x);
    const char *description;
} peval_fun_rec;

static int chains(int *a, int degree, int x)
{
    unsigned u = x, fourth = u * u * u * u, top = 0;
    int left = degree + 1;
    while (left % 4)
        top = top * u + a[--left];
    unsigned s0 = top, s1 = 0, s2 = 0, s3 = 0;
    while ((left -= 4) >= 0) {
        s0 = s0 * fourth + a[left];
        s1 = s1 * fourth + a[left + 1];
        s2 = s2 * fourth + a[left + 2];
        s3 = s3 * fourth + a[left + 3];
    }
    return s0 + u * (s1 + u * (s2 + u * s3));
}

// Each thread raises x to its own power by squaring.
__global__ void addTerms(const unsigned *a, int degree, unsigned x, unsigned *sum)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i > degree)
        return;
    unsigned term = a[i];
    for (; i; i /= 2, x *= x)
        term *= i % 2 ? x : 1;
    atomicAdd(sum, term);
}

static int onDevice(int *a, int degree, int x)
{
    unsigned *sum;
    int value;
    cudaMalloc(&sum, (degree + 2) * sizeof *sum);
    cudaMemset(sum, 0, sizeof *sum);
    cudaMemcpy(sum + 1, a, (degree + 1) * sizeof *a, cudaMemcpyHostToDevice);
    addTerms<<<degree / 128 + 1, 128>>>(sum + 1, degree, x, sum);
    cudaMemcpy(&value, sum, sizeof value, cudaMemcpyDeviceToHost);
    cudaFree(sum);
    return value;
}

peval_fun_rec peval_fun_tab[] = {
    {chains, "four chains"},
    {onDevice, "a thread for each term, in CUDA"},
    {chains, "four chains again"},
    {NULL, ""},
};

int const_poly_eval(int *, int, int x)
{
    unsigned u = x;
    return 24 + u * (40 + u * (45 + u * 20));
}
