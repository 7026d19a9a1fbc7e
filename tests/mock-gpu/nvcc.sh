#!/bin/sh
# Stands in for nvcc: what cugrade builds for a GPU is built for the emulator instead.
# mk/mock-gpu.mk fills in where the real one is.
mock=${0%/bin/nvcc}
links=yes
# A whole program that is built for the emulator gets its runtime from the linker's stand-in.
[ -e "${CUGRADE_HARNESS:-$mock}/emulator.o" ] && links=
for argument; do
    shift
    case $argument in
    -gencode=*) set -- "$@" -gencode=arch=compute_80,code=compute_80 -Xfatbin -compress=false ;;
    */harness/gpu.cpp) set -- "$@" "${argument%/*}/emulated.cpp" ;;
    *) set -- "$@" "$argument" ;;
    esac
    case $argument in
    -c | --version | --list-gpu-arch | emulator.o) links= ;;
    esac
done
if [ "$links" ]; then
    set -- "$@" --no-device-link -cudart none -cudadevrt none "$mock/runtime.o" -lpthread -ldl \
        -Xlinker=--wrap=cudaMemcpy -Xlinker=--wrap=cudaDeviceSynchronize \
        -Xlinker=--wrap=cudaDeviceSetLimit
fi
exec "@NVCC@" "$@"
