#include "corpus.cuh"

#include "calls.cuh"
#include "global_races.cuh"
#include "shared_races.cuh"
#include "streams.cuh"
#include "unset.cuh"
#include "warps.cuh"
