#!/bin/sh
# The nvcc that a student's Makefile finds: the real one, aimed at the grading card or at the
# emulator, whatever architecture the Makefile asks for. compile/stand_ins.c sets the variables.

skip=
for argument; do
    shift
    case $skip$argument in
    value:*) skip= ;;
    -arch | -code | -gencode | --gpu-architecture | --gpu-code | --generate-code) skip=value: ;;
    -arch=* | -code=* | -gencode=* | --gpu-architecture=* | --gpu-code=* | --generate-code=*) ;;
    # The checks see far more in inlined code, and the emulator links nothing but PTX.
    -G | --device-debug | -dlto | --dlink-time-opt)
        [ -e "$CUGRADE_HARNESS/emulator.o" ] || set -- "$@" "$argument"
        ;;
    *) set -- "$@" "$argument" ;;
    esac
done

# The emulator links device code itself, so that step is saved unless the Makefile asks for it.
case " $* " in
*" -dlink "* | *" --device-link "*) ;;
*) [ -e "$CUGRADE_HARNESS/emulator.o" ] && set -- "$@" --no-device-link ;;
esac

# That holds the same flags again, for an nvcc that is called by its full path.
unset NVCC_APPEND_FLAGS

# shellcheck disable=SC2086 # it holds several flags
exec "$CUGRADE_REAL_NVCC" "$@" $CUGRADE_NVCC_FLAGS
