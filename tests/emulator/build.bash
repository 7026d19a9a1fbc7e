# Builds the emulator's test programs into $PROGRAMS, for the emulator or for the GPU.

PROGRAM_SOURCES=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
GRADER_SOURCES=$PROGRAM_SOURCES/../../grader

# compile_to_ptx SOURCE [FLAG...]: leaves $PROGRAMS/NAME.o.
compile_to_ptx() {
    nvcc -std=c++17 -O2 -lineinfo -g -arch=compute_80 -code=compute_80 -Xfatbin -compress=false \
        -I"$PROGRAMS" -I"$GRADER_SOURCES" "${@:2}" -c "$1" -o "$PROGRAMS/$(basename "$1" .cu).o"
}

# link_emulated NAME ARGUMENT...: leaves $PROGRAMS/NAME.
link_emulated() {
    [[ -f $PROGRAMS/toolkit.o ]] ||
        nvcc -O2 -I"$GRADER_SOURCES" -c "$GRADER_SOURCES/emulator/abi/toolkit.c" -o "$PROGRAMS/toolkit.o"
    g++ -o "$PROGRAMS/$1" "${@:2}" "$PROGRAMS/toolkit.o" "$BUILD/libcugrade-emulator.a" -lpthread -ldl -lm
}

# build_emulated NAME
build_emulated() {
    [[ $1 != instructions ]] || bash "$PROGRAM_SOURCES/forms.sh" >"$PROGRAMS/forms.inc"
    compile_to_ptx "$PROGRAM_SOURCES/$1.cu" && link_emulated "$1" "$PROGRAMS/$1.o"
}

# build_for_both NAME: $PROGRAMS/NAME-gpu too. The driver compiles the very PTX that is emulated.
build_for_both() {
    build_emulated "$1" && nvcc -arch=compute_80 -code=compute_80 -o "$PROGRAMS/$1-gpu" "$PROGRAMS/$1.o"
}
