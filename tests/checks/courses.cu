// What courses go on to: tensor cores, asynchronous copies, wide tiles, graphs, textures and
// cuBLAS.
#include "corpus.cuh"

#include "async_copies.cuh"
#include "graphs.cuh"
#include "matrices.cuh"
