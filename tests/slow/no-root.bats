#!/usr/bin/env bats
# docs/clusters.md, followed by a user without root. It downloads about 1 GB from conda-forge.
# Under root that user is nobody, or TEST_USER.

load ../helpers
load ../stand-ins

# commands N: the page's Nth block of shell commands.
commands() {
    awk -v wanted="$1" '/^```/ { inside = $0 == "```sh" && ++block == wanted; next } inside' \
        "$ROOT/docs/clusters.md"
}

# as_user COMMAND...: at home, with nothing on PATH but the system's folders.
as_user() {
    local user=()
    ((EUID != 0)) || user=(setpriv --reuid="$OWNER" --regid="$(id -g "$OWNER")" --clear-groups)
    (cd "$THEIR_HOME" && "${BARE[@]}" "${user[@]}" env -u BUILD -u LD_LIBRARY_PATH -u CUGRADE_NVCC \
        -u MAMBA_ROOT_PREFIX HOME="$THEIR_HOME" TMPDIR=/tmp PATH="$THEIR_HOME/bin:/usr/bin:/bin" "$@")
}

# on_cluster COMMANDS: in a later shell of that user's, where the system's own compilers, bwrap and
# libraries are of no use.
on_cluster() {
    local file BARE=(bwrap --dev-bind / /)
    for file in /usr/bin/{gcc,g++,as,ld,nm,make,bwrap} \
        /usr/lib{,64,/*-linux-gnu}/lib{sqlite3,archive,seccomp,inih,csv,sodium,yaml-0,stdc++}.so.*; do
        [[ ! -e $file ]] || BARE+=(--ro-bind /dev/null "$(realpath "$file")")
    done
    as_user bash -ec "$( (commands 2 && commands 3) | grep ^export); $1"
}

setup_file() {
    command -v micromamba >/dev/null || skip 'needs micromamba'
    export OWNER=${TEST_USER:-nobody} THEIR_HOME
    THEIR_HOME=$(mktemp -d /tmp/cugrade-home-XXXXXX)
    (cd "$ROOT" && MAKEFLAGS="BUILD=$BUILD DIST=cugrade-test" bash -ec "$(commands 1)")
    mv "$ROOT/cugrade-test-x86_64.tar.gz" "$THEIR_HOME"
    install -D -t "$THEIR_HOME/bin" "$(command -v micromamba)"
    ((EUID != 0)) || chown -R "$OWNER" "$THEIR_HOME"
    as_user bash -ec "$(commands 2 && commands 3)"
}

teardown_file() {
    rm -rf "$THEIR_HOME"
}

@test "nothing in the package asks for a glibc after 2.28, or names the machine that built it" {
    cd "$THEIR_HOME/cugrade"
    run readelf --version-info --dynamic bin/* lib/*.so*
    local newest
    newest=$(grep -o 'GLIBC_[0-9.]*[0-9]' <<<"$output" | sort -uV | tail -n 1)
    same "$(printf '%s\n' "${newest:-none}" GLIBC_2.28 | sort -V | tail -n 1)" GLIBC_2.28
    lacks "$output" "$BUILD"
}

@test "with conda-forge's gcc and CUDA 12, the package grades the sample class in the sandbox" {
    run on_cluster "$(commands 4); cugrade expect --cache build/cache --results results/kth-attention/samples \
        ~/cugrade/lib/cugrade/share/submissions/examples/kth-attention/*"
    same "$status" 0
    contains "$output" "$THEIR_HOME/cuda/bin/nvcc, CUDA 12."
    contains "$output" 'conda-forge gcc 13.'
    contains "$output" "ok      sandbox             $THEIR_HOME/cugrade/bin/bwrap"
    same "$(sql "$THEIR_HOME/gpu-course/results/kth-attention/samples" \
        "SELECT count(*), sum(status = 'pending'), max(base) FROM grades")" '10|0|100.0'
}

@test "in the activated environment, an archive with a Makefile of its own is built and graded" {
    # shellcheck disable=SC2016 # for that shell to expand
    on_cluster 'eval "$(micromamba shell activate --shell bash --prefix ~/cuda)"
        cugrade init --assignment sort-program sorting && cd sorting
        tar czf "submissions/90000001-Sample Bitonic.tar.gz" \
            -C ~/cugrade/lib/cugrade/share/submissions/examples/sort-program "90000001-Sample Bitonic"
        make grade'
    same "$(sql "$THEIR_HOME/sorting/results/sort-program" 'SELECT status, base FROM grades')" 'graded|100.0'
}

@test "work that includes a header of the toolkit's which conda left out is pending until it is there" {
    local results=$THEIR_HOME/warming/results/warmup standing='SELECT status, base FROM grades ORDER BY student_id'
    # shellcheck disable=SC2016 # for that shell to expand
    run on_cluster 'cugrade init --assignment warmup warming && cd warming
        plain=$(find ~/cugrade/lib/cugrade/share/submissions/examples/warmup/*Plain -name "*.cu")
        echo "#include <cuda_profiler_api.h>" | cat - "$plain" >submissions/101-Sample.cu
        echo "#include <curand_misspelt.h>" | cat - "$plain" >submissions/102-Sample.cu
        make doctor grade'
    contains "$output" 'no      CUDA libraries'
    contains "$output" 'is not here; install cuda-profiler-api'
    same "$(sql "$results" "$standing" | xargs)" 'pending| build_failed|0.0'
    # shellcheck disable=SC2016
    on_cluster 'micromamba install --quiet --yes --prefix ~/cuda --override-channels --channel conda-forge \
            cuda-profiler-api
        make -C warming grade'
    same "$(sql "$results" "$standing" | xargs)" 'graded|100.0 build_failed|0.0'
}

@test "the package's handout builds and checks a solution with gcc 8.5, which RHEL 8 has" {
    # shellcheck disable=SC2016 # for that shell to expand
    run on_cluster 'micromamba create --quiet --yes --prefix ~/gcc8 --override-channels \
            --channel conda-forge gxx=8.5 sysroot_linux-64=2.28
        export PATH=~/gcc8/bin:$PATH NVCC_CCBIN=~/gcc8/bin
        cugrade handout --assignment warmup && tar xf warmup-handout.tar.gz && cd warmup
        make doctor selfcheck SRC="$(echo ~/cugrade/lib/cugrade/share/submissions/examples/warmup/*Plain)"'
    same "$status" 0
    contains "$output" 'conda-forge gcc 8.5.'
    [[ ${lines[-1]} == [1-9]*' passed, 0 failed'* ]]
}

# old_sqlite VERSION: installs it in $OLD.
old_sqlite() {
    OLD=$BATS_TEST_TMPDIR/sqlite
    micromamba create --quiet --yes --prefix "$OLD" --override-channels --channel conda-forge "sqlite=$1"
}

@test "a real SQLite 3.34 stops the build, and a cugrade that was built with a newer one" {
    old_sqlite 3.34
    run make -C "$ROOT" BUILD="$BATS_TEST_TMPDIR/build" CPPFLAGS="-isystem $OLD/include"
    ((status != 0))
    contains "$output" 'needs SQLite 3.35 or newer, with its JSON and mathematical functions, and this is 3.34.'
    LD_LIBRARY_PATH=$OLD/lib run cugrade grade --results "$BATS_TEST_TMPDIR/results"
    same "$status" 2
    contains "$output" 'and this is 3.34.'
}

# database_tests_with LIBRARY VERSION
database_tests_with() {
    mkdir "$BATS_TEST_TMPDIR/lib"
    cp -L "$1" "$BATS_TEST_TMPDIR/lib"
    # The shell works only with the library that it came with.
    fake sqlite3 "LD_LIBRARY_PATH= exec '$(command -v sqlite3)' \"\$@\""
    export LD_LIBRARY_PATH=$BATS_TEST_TMPDIR/lib
    contains "$(CUGRADE_NVCC=/no/nvcc cugrade doctor)" "ok      SQLite              $2"
    bats "$ROOT"/tests/{migration,scoreboard,exports,term}.bats
}

@test "SQLite 3.35 is enough for the gradebook, the reports and the exports" {
    old_sqlite 3.35
    database_tests_with "$OLD/lib/libsqlite3.so.0" 3.35.
}

@test "so is the package's, which is the newest" {
    database_tests_with "$THEIR_HOME/cugrade/lib/libsqlite3.so.0" 3.
}
