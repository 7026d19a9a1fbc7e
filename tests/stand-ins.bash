# Stand-ins for the programs of other machines. They live in the test's own folder.

# fake NAME SCRIPT: a program that comes first on PATH.
fake() {
    mkdir -p "$BATS_TEST_TMPDIR/fakes"
    printf '#!/bin/sh\n%s\n' "$2" >"$BATS_TEST_TMPDIR/fakes/$1"
    chmod +x "$BATS_TEST_TMPDIR/fakes/$1"
    PATH=$BATS_TEST_TMPDIR/fakes:$PATH
}

# As `module load gcc`: the system's compiler dressed up as another, with no cc, behind the link
# apps/. Only it has module.h, and its C++ programs need a library that lies beside its libstdc++.
# Its assembler comes from a second module, and needs a library from a third.
load_gcc_module() {
    local apps=$BATS_TEST_TMPDIR/apps gcc=$BATS_TEST_TMPDIR/storage/gcc name
    local helpers=$gcc/libexec/gcc/some-linux/99
    mkdir -p "$gcc"/{bin,include,lib64} "$helpers" "$gcc"/../{binutils/bin,zlib/lib}
    ln -s storage "$apps"
    touch "$gcc/include/module.h" "$gcc/notes"
    cp "$(g++ -print-file-name=libstdc++.so.6)" "$gcc/lib64"
    cc -shared -o "$gcc/lib64/libnewer.so" -x c /dev/null
    cp "$gcc/lib64/libnewer.so" "$apps/zlib/lib/libsqueeze.so"
    cc -o "$apps/binutils/bin/as" -L"$apps/zlib/lib" -Wl,--no-as-needed -lsqueeze -x c - <<CODE
#include <unistd.h>
int main(int argc, char **argv) { return execv("$(command -v as)", argv); }
CODE
    printf '#!/bin/sh\nexec %s "$@"\n' "$(g++ -print-prog-name=cc1plus)" >"$helpers/cc1plus"
    for name in gcc g++; do
        printf '#!/bin/sh\nexec %s -B%s/ -B%s/ -isystem %s "$@"' "$(command -v $name)" "$helpers" \
            "$gcc/lib64" "$gcc/include" >"$gcc/bin/$name"
    done
    echo ' -Wl,--no-as-needed -lnewer' >>"$gcc/bin/g++"
    chmod +x "$gcc"/bin/* "$helpers/cc1plus"
    export PATH=$apps/gcc//bin:$apps/binutils/bin/:$PATH LD_LIBRARY_PATH=$apps/zlib/./lib
}

# Slurm's commands at a site with several clusters, on which jobs wait for ever. The file
# queue/CLUSTER has the names of that cluster's jobs.
fake_clusters() {
    mkdir "$BATS_TEST_TMPDIR/queue"
    # shellcheck disable=SC2016 # for the fakes to expand
    local read_options='cd "${0%/*}/../queue"
        while [ $# -gt 0 ]; do
            case $1 in
            --clusters=* | --cluster=*) cluster=${1#*=} ;;
            --clusters | --cluster | -M) cluster=$2 ;;
            -M*) cluster=${1#-M} ;;
            --name=*) name=${1#*=} ;;
            --name | --job-name) name=$2 ;;
            esac
            shift
        done'
    fake sbatch "cluster=\${SBATCH_CLUSTERS:-home}; $read_options; echo \$name >>\$cluster"
    fake squeue "cluster=home; $read_options; echo CLUSTER: \$cluster
        grep -sx \$name \$cluster | sed 's/.*/task PD Priority/'"
    fake scancel "cluster=home; $read_options; ! grep -qsx \$name \$cluster || rm \$cluster"
}
