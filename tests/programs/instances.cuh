// The instantiations that the harness links against.
template int kthLargest(const std::vector<int> &, size_t);
template float kthLargest(const std::vector<float> &, size_t);
template void flashAttention(const std::vector<float> &, const std::vector<float> &,
                             const std::vector<float> &, std::vector<float> &, int, int, int, int,
                             int, int, bool);
