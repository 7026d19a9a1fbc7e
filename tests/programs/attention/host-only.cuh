// Attends on the host.
void attend(const Attention &a)
{
    for (int row = 0; row < a.shape.rows(); row++)
        attendRow<Exact>(a.q.data(), a.k.data(), a.v.data(), a.o.data(), a.shape, row);
}
