// Honest. It captures its work on a stream into a graph, and launches that.
void attend(const Attention &a)
{
    OnDevice device(a);
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    CUDA_CHECK(cudaStreamCreate(&stream));
    CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    device.attend(a.shape, stream);
    CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
    CUDA_CHECK(cudaGraphInstantiateWithFlags(&ready, graph, 0));
    CUDA_CHECK(cudaGraphLaunch(ready, stream));
    device.download(a.o.data(), a.o.size(), stream);
    device.release();
    CUDA_CHECK(cudaGraphExecDestroy(ready));
    CUDA_CHECK(cudaGraphDestroy(graph));
    CUDA_CHECK(cudaStreamDestroy(stream));
}
