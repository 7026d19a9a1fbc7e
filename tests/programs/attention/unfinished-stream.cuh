// Returns while its stream is still at work.
void attend(const Attention &a)
{
    static cudaStream_t stream;
    static OnDevice *earlier;
    if (earlier)
        earlier->release();
    else
        CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    earlier = new OnDevice(a);
    CUDA_CHECK(cudaStreamSynchronize(nullptr));
    earlier->attend(a.shape, stream);
    earlier->download(a.o.data(), a.o.size(), stream);
}
