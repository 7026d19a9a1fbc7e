void leap(const unsigned *in, unsigned *out, unsigned *count, int n, int steps) {}
