// A wrong n-body. Only whole tiles of 256 bodies pull.
__global__ void nbody_kernel(const float4 *bodies, float3 *acceleration, int n, float softening)
{
    __shared__ float4 tile[256];
    int i = blockIdx.x * 256 + threadIdx.x;
    float4 own = bodies[min(i, n - 1)];
    float3 sum = {0, 0, 0};
    for (int t = 0; t < n / 256; t++) {
        tile[threadIdx.x] = bodies[t * 256 + threadIdx.x];
        __syncthreads();
        for (int j = 0; j < 256; j++) {
            float x = tile[j].x - own.x, y = tile[j].y - own.y, z = tile[j].z - own.z;
            float inverse = rsqrtf(x * x + y * y + z * z + softening * softening);
            float pull = tile[j].w * inverse * inverse * inverse;
            sum.x += pull * x, sum.y += pull * y, sum.z += pull * z;
        }
        __syncthreads();
    }
    if (i < n)
        acceleration[i] = sum;
}

void nbody(const float *bodies, float *acceleration, int n, float softening)
{
    nbody_kernel<<<(n + 255) / 256, 256>>>(reinterpret_cast<const float4 *>(bodies),
                                           reinterpret_cast<float3 *>(acceleration), n, softening);
}
