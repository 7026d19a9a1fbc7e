void attend(const Attention &a)
{
    attendOnDevice(a);
}
