// Only the logits come from the GPU. The softmax and its product with V are the host's.
__host__ __device__ inline size_t keyAt(Attention::Shape s, int row, int key)
{
    int head = row % s.heads, batch = row / s.heads / s.target;
    return ((size_t(batch) * s.source + key) * s.kvHeads + head / (s.heads / s.kvHeads)) * s.dim;
}

__global__ void findLogits(const float *q, const float *k, float *logits, Attention::Shape s)
{
    int at = blockIdx.x * blockDim.x + threadIdx.x, row = at / s.source;
    if (row >= s.rows())
        return;
    const float *query = q + size_t(row) * s.dim, *key = k + keyAt(s, row, at % s.source);
    float sum = 0;
    for (int d = 0; d < s.dim; d++)
        sum += query[d] * key[d];
    logits[at] = sum / sqrtf(s.dim);
}

void attend(const Attention &a)
{
    const Attention::Shape s = a.shape;
    std::vector<float> logits(size_t(s.rows()) * s.source);
    float *q = upload(a.q), *k = upload(a.k), *found;
    CUDA_CHECK(cudaMalloc(&found, logits.size() * sizeof(float)));
    findLogits<<<logits.size() / 256 + 1, 256>>>(q, k, found, s);
    CUDA_CHECK(
        cudaMemcpy(logits.data(), found, logits.size() * sizeof(float), cudaMemcpyDeviceToHost));
    for (float *block : {q, k, found})
        CUDA_CHECK(cudaFree(block));

    for (int row = 0; row < s.rows(); row++) {
        int query = row / s.heads % s.target;
        int keys = s.causal && query < s.source ? query + 1 : s.source;
        float *weights = &logits[size_t(row) * s.source], *out = &a.o[size_t(row) * s.dim];
        float most = *std::max_element(weights, weights + keys), sum = 0;
        for (int key = 0; key < keys; key++)
            sum += weights[key] = expf(weights[key] - most);
        std::fill(out, out + s.dim, 0.0f);
        for (int key = 0; key < keys; key++) {
            const float *value = &a.v[keyAt(s, row, key)], weight = weights[key] / sum;
            for (int d = 0; d < s.dim; d++)
                out[d] += weight * value[d];
        }
    }
}
