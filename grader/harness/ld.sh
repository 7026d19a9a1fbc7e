#!/bin/sh
# The linker that the host's compiler finds while a student's Makefile runs, whether nvcc or the
# Makefile itself calls that compiler. It adds the harness to every program, and the emulator in
# the place of CUDA's libraries if that is the backend. compile/make.c sets the variables.

for argument; do
    case $argument in -r | -shared) exec ld "$@" ;; esac
done

emulator=$CUGRADE_HARNESS/emulator.o
stand_ins=${TMPDIR:-.}/stand-ins-$$.o

# Whatever of CUDA the emulator lacks must still link, and be needs_gpu if it is ever called.
if [ -e "$emulator" ]; then
    trap 'rm -f "$stand_ins"' EXIT
    for argument; do
        case $argument in *.o) nm --undefined-only "$argument" 2>/dev/null ;; esac
    done | awk 'BEGIN { print "void emulator_lacks(const char *);" }
        $2 ~ /^(__)?cu(da|[A-Z]|blas|dnn|rand|fft|solver|sparse)[A-Za-z0-9_]*$/ && !seen[$2]++ {
            print "__attribute__((weak)) void " $2 "(void) { emulator_lacks(\"" $2 "\"); }" }' |
        cc -x c -c -o "$stand_ins" - || exit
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
            set -- "$@" "$emulator" "$stand_ins"
        else
            set -- "$@" -lcudart_static
        fi
        set -- "$@" -lstdc++ -lm -ldl -lrt -lpthread -lgcc_s
        ;;
    -lcu*) [ -e "$emulator" ] && continue ;;
    esac
    set -- "$@" "$argument"
done

for name in $CUGRADE_WRAPPED exit; do
    set -- "$@" "--wrap=$name"
done
ld "$@"
