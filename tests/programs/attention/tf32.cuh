// Keeps the ten bits of mantissa that the tensor cores' float32 mode keeps.
struct Tf32 {
    __host__ __device__ float operator()(float value) const
    {
        unsigned bits;
        memcpy(&bits, &value, sizeof bits);
        bits = (bits + 0x1000) & ~0x1FFFu;
        memcpy(&value, &bits, sizeof bits);
        return value;
    }
};

void attend(const Attention &a)
{
    attendOnDevice<Tf32>(a);
}
