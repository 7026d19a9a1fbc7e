// A wrong stencil. It takes ny for the length of a row, which goes unnoticed on a cube.
__global__ void stencil_kernel(const float *in, float *out, int nx, int ny, int nz, float centre,
                               float neighbour)
{
    int i = blockIdx.x * 256 + threadIdx.x, plane = nx * ny;
    int x = i % nx, y = i / nx % ny, z = i / plane;
    if (z >= nz)
        return;
    if (x == 0 || x == nx - 1 || y == 0 || y == ny - 1 || z == 0 || z == nz - 1)
        out[i] = in[i];
    else
        out[i] = centre * in[i] + neighbour * (in[i - 1] + in[i + 1] + in[i - ny] + in[i + ny] +
                                               in[i - plane] + in[i + plane]);
}

void stencil(const float *in, float *out, int nx, int ny, int nz, float centre, float neighbour)
{
    stencil_kernel<<<(nx * ny * nz + 255) / 256, 256>>>(in, out, nx, ny, nz, centre, neighbour);
}
