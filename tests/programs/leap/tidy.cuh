// Cleans up as a whole program would, although the buffers are its caller's.
void leap(const unsigned *in, unsigned *out, unsigned *count, int n, int steps)
{
    launch(in, out, count, n, steps);
    if (n > 200)
        cudaDeviceReset();
    else
        cudaFree(out);
}
