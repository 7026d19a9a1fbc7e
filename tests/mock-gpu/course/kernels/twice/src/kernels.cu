// Write twice each of the n numbers at `in` to `out`.
void twice(const int *in, int *out, int n) {}
