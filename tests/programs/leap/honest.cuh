void leap(const unsigned *in, unsigned *out, unsigned *count, int n, int steps)
{
    launch(in, out, count, n, steps);
}
