template <typename T>
T select(const std::vector<T> &input, size_t k)
{
    return selectOnDevice(input, k);
}
