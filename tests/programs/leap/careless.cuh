// Reads its output before anything is written there, and one element past its input. A GPU lets
// both pass.
__global__ void peek(const unsigned *in, unsigned *out, int n)
{
    if (out[0] == 7)
        out[1] = 0;
    if (in[n] == 7)
        out[2] = 0;
}

void leap(const unsigned *in, unsigned *out, unsigned *count, int n, int steps)
{
    peek<<<1, 1>>>(in, out, n);
    launch(in, out, count, n, steps);
}
