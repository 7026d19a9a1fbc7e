#!/bin/sh
# The nvcc that a student's Makefile finds: the real one, aimed at the grading card or at the
# emulator, whatever architecture the Makefile asks for. compile/make.c sets the variables.

skip=
for argument; do
    shift
    case $skip$argument in
    value:*) skip= ;;
    -arch | -code | -gencode | --gpu-architecture | --gpu-code | --generate-code) skip=value: ;;
    -arch=* | -code=* | -gencode=* | --gpu-architecture=* | --gpu-code=* | --generate-code=*) ;;
    *) set -- "$@" "$argument" ;;
    esac
done

# The emulator reads each file's PTX as it is, and names source lines in its reports.
[ -e "$CUGRADE_HARNESS/emulator.o" ] && set -- "$@" --no-device-link -lineinfo

# shellcheck disable=SC2086 # it holds several flags
exec "$CUGRADE_REAL_NVCC" $CUGRADE_TARGET "$@"
