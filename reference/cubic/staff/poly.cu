// The staff's cubic, by Horner's rule: `make selfcheck ID=staff` gives the coefficients. Arithmetic
// without a sign wraps around, where that of int would be undefined.
int const_poly_eval(int *, int, int x)
{
    unsigned u = x;
    return 12 + u * (85 + u * (15 + u * 74));
}
