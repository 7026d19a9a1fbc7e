# Builds the emulator's test programs into $PROGRAMS, for the emulator or for the GPU.

PROGRAM_SOURCES=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
GRADER_SOURCES=$PROGRAM_SOURCES/../../grader

# compile_to_ptx SOURCE [FLAG...]: leaves $PROGRAMS/NAME.o.
compile_to_ptx() {
    nvcc -std=c++17 -O2 -lineinfo -g -arch=compute_80 -code=compute_80 -Xfatbin -compress=false \
        -I"$PROGRAMS" -I"$GRADER_SOURCES" "${@:2}" -c "$1" -o "$PROGRAMS/$(basename "$1" .cu).o"
}

build_toolkit() {
    [[ -f $PROGRAMS/toolkit.o ]] ||
        nvcc -O2 -I"$GRADER_SOURCES" -c "$GRADER_SOURCES/emulator/abi/toolkit.c" -o "$PROGRAMS/toolkit.o"
}

# link_emulated NAME ARGUMENT...: leaves $PROGRAMS/NAME.
link_emulated() {
    build_toolkit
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

# build_linked: $PROGRAMS/linked, from the files of linked/.
build_linked() {
    local file
    for file in first second; do
        compile_to_ptx "$PROGRAM_SOURCES/linked/$file.cu" -rdc=true --default-stream per-thread || return
    done
    sh "$GRADER_SOURCES/harness/stubs.sh" "$PROGRAMS/stubs.c" 'cuda|__cuda' "$PROGRAMS"/{first,second}.o &&
        cc -c "$PROGRAMS/stubs.c" -o "$PROGRAMS/stubs.o" &&
        link_emulated linked "$PROGRAMS"/{first,second,stubs}.o
}

# outcomes PROGRAM [PATTERN]: what its modes print, and their exit statuses. It leaves out those
# whose names start with emulated_, or fit the pattern.
outcomes() {
    local mode modes runs=()
    modes=$("$1" | grep -Ev "^(emulated_${2:+|$2})")
    for mode in $modes; do
        { timeout 60 "$1" "$mode" && echo "exit 0" || echo "exit $?"; } >"$1.$mode" 2>/dev/null &
        runs+=($!)
    done
    wait "${runs[@]}"
    for mode in $modes; do
        sed "s/^/$mode: /" "$1.$mode"
    done
}
