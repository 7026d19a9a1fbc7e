#!/bin/sh
# stubs.sh OUTPUT PREFIXES OBJECT...
#
# A CUDA function that the emulator lacks must still link, and give the verdict needs_gpu if it is
# called. This writes C with a stub for each function that the objects import and whose name starts
# with the regular expression PREFIXES. The stubs are weak, so the emulator's own functions win.
#
# An object of nvcc -rdc imports one more, which nvcc -dlink would define. Its stub links the PTX.

export LC_ALL=C
output=$1 prefixes=$2
shift 2

# as_written NAME: without what CUDA's headers have added to it.
as_written() {
    set -- "${1%_pt[sd][sz]}"
    echo "${1%_v[0-9]}"
}

{
    echo 'void emulator_lacks(const char *);'
    echo 'void emulator_link(void (*)(void *), const void *);'
    # An object that nm cannot read is for the linker to complain about.
    for object; do
        nm --portability --undefined-only "$object" 2>/dev/null
    done | sed -En "s/^(($prefixes)[A-Za-z0-9_]*) .*/\\1/p" | sort -u |
        while read -r name; do
            case $name in
            __cudaRegisterLinkedBinary*) rest='(void (*f)(void *), void *w) { emulator_link(f, w); }' ;;
            *) rest="(void) { emulator_lacks(\"$(as_written "$name")\"); }" ;;
            esac
            echo "__attribute__((weak)) void $name$rest"
        done
} >"$output"
