// Leaves the count alone for one input in eight, which only some calls of a batch have.
__global__ void undo_sometimes(unsigned *count, int steps)
{
    if (*count % 8 == 0)
        *count -= steps;
}

void leap(const unsigned *in, unsigned *out, unsigned *count, int n, int steps)
{
    launch(in, out, count, n, steps);
    undo_sometimes<<<1, 1>>>(count, steps);
}
