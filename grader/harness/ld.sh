#!/bin/sh
# The linker that the host's compiler finds while a student's Makefile runs, whether nvcc or the
# Makefile itself calls that compiler. It adds the harness to every program, and the emulator in
# the place of CUDA's libraries if that is the backend. compile/stand_ins.c sets the variables.

unwinder=-lgcc_s
for argument; do
    case $argument in
    -r | -shared) exec ld "$@" ;;
    -static) unwinder=-lgcc_eh ;;
    esac
done

emulator=$CUGRADE_HARNESS/emulator.o
stubs=${TMPDIR:-/tmp}/stubs-$$

# compile_stubs LINKER_ARGUMENT...
compile_stubs() {
    for argument; do
        shift
        case $argument in *.o | *.a) set -- "$@" "$argument" ;; esac
    done
    sh "$CUGRADE_HARNESS/stubs.sh" "$stubs.c" "$CUGRADE_CUDA_PREFIXES" "$@" &&
        gcc -c -o "$stubs.o" "$stubs.c"
}

if [ -e "$emulator" ]; then
    trap 'rm -f "$stubs.c" "$stubs.o"' EXIT
    compile_stubs "$@" || exit
fi

# The compiler's own libraries begin with libgcc, after all that the student named.
added=
for argument; do
    shift
    case $added$argument in
    -lgcc*)
        added=yes
        set -- "$@" "$CUGRADE_HARNESS/harness.o"
        if [ -e "$emulator" ]; then
            set -- "$@" "$emulator" "$stubs.o"
        else
            set -- "$@" -lcudart_static
        fi
        set -- "$@" -lstdc++ -lm -ldl -lrt -lpthread "$unwinder"
        ;;
    -lcuda* | -lcublas* | -lcudnn* | -lcufft* | -lculibos | -lcupti* | -lcurand* | -lcusolver* | \
        -lcusparse* | -lnccl | -lnpp* | -lnvidia-ml | -lnvjpeg | -lnvrtc* | -lnvToolsExt)
        [ -e "$emulator" ] && continue
        ;;
    esac
    # The stubs take the place of what nvcc -dlink made, which needs CUDA's device runtime.
    case $argument in
    *.o) [ -e "$emulator" ] && nm "$argument" 2>/dev/null | grep -q ' T __cudaRegisterLinkedBinary' && continue ;;
    esac
    set -- "$@" "$argument"
done

for name in $CUGRADE_WRAPPED; do
    set -- "$@" "--wrap=$name"
done
ld "$@"
