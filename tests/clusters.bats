#!/usr/bin/env bats
# Machines as universities have them. tests/slow/no-root.bats has the real conda, and old SQLites.

load helpers
load stand-ins
# shellcheck source=tests/mock-gpu/class.bash
source "$ROOT/tests/mock-gpu/class.bash"

setup_file() {
    class_prepare "$BATS_FILE_TMPDIR/class" Good Crash
}

setup() {
    class_enter
}

teardown() {
    class_leave
}

# bats test_tags=long
@test "a gcc from a module builds problem, harness and submission, and its libraries are loaded" {
    load_gcc_module
    rm drop/*
    echo '#include <module.h>' | tee -a reference/twice/twice.c >>reference/twice/adapter.cpp
    cat - reference/twice/staff/kernels.cu >drop/101-Sample.cu <<CODE
#include <module.h>
#if __has_include("$PWD/storage/gcc/notes")
#error the sandbox shows more of the prefix than gcc's own folders
#endif
CODE
    CUGRADE_NVCC='' grade --backend emulator >log
    same "$(sql results 'SELECT status, base FROM grades')" 'graded|100.0'
}

@test "an empty entry in LD_LIBRARY_PATH does not reach bwrap, which starts in a student's folder" {
    # shellcheck disable=SC2016 # for the fake to expand
    fake bwrap 'echo "[$LD_LIBRARY_PATH]"; exit 1'
    LD_LIBRARY_PATH=:/one:.:lib:/two: run grade
    contains "$output" '[/one:/two]'
}

@test "on a card in exclusive-process mode everybody is judged, and timed beside the control" {
    echo 1 >machine/exclusive-0
    TIMING=(--rounds 1 --drift 1000)
    grade --jobs 2 >log
    all_is_well
    same "$(sql results "SELECT count(rank) FROM case_results WHERE median_ms > 0")" 2
    (($(sql results 'SELECT count(*) FROM controls') >= 2))
}

@test "while another program holds an exclusive card, even idly, it is busy and nobody is blamed" {
    local uuid
    uuid=$("$BUILD/cugrade" probe | cut -f 1)
    echo 1 >machine/exclusive-0
    same "$("$BUILD/cugrade" probe --busy "$uuid")" idle
    same "$(flock machine/exclusive-0 "$BUILD/cugrade" probe --busy "$uuid")" busy
    run flock machine/exclusive-0 "${GRADE[@]}" --no-timing
    same "$status" 2
    contains "$output" 'No student is blamed'
    same "$(pending)" 2
}

@test "a MIG instance is named by its own UUID, and the sandbox has its nodes and no neighbour's" {
    mock_mig
    rm drop/*
    sed 's|/dev/nvidia\[0-9\]\*|/dev/nvidia{0,-caps/*}|; s|", 0, nullptr|", GLOB_BRACE, nullptr|' \
        reference/twice/staff/kernels.cu >drop/101-Sample.cu
    "${WITH_MIG[@]}" "${GRADE[@]}" --no-timing --backend gpu >log
    same "$(sql results 'SELECT base, runs.gpu FROM grades, runs')" '100.0|Mock GPU 0 MIG 1g.5gb'
    run sql results "SELECT output FROM verdicts WHERE case_name = 'few'"
    [[ $output == '/dev/nvidia0 /dev/nvidia-caps/nvidia-cap71 /dev/nvidia-caps/nvidia-cap72 MIG-'*0700 ]]
}

@test "an SQLite of 3.34 is named at once by the build, by the doctor and by a grading" {
    mkdir old
    printf '#include_next <sqlite3.h>\n#undef %s\n#define %s\n' \
        SQLITE_VERSION 'SQLITE_VERSION "3.34.1"' \
        SQLITE_VERSION_NUMBER 'SQLITE_VERSION_NUMBER 3034001' >old/sqlite3.h
    run make -C "$ROOT" BUILD="$PWD/build" CPPFLAGS="-isystem $PWD/old"
    ((status != 0))
    contains "$output" 'needs SQLite 3.35 or newer, with its JSON and mathematical functions, and this is 3.34.1'
    same "$(find build -name '*.o')" ''

    cc -shared -fPIC -o old/version.so -x c - <<<'int sqlite3_libversion_number(void) { return 3034001; }'
    local old=(env LD_PRELOAD="$PWD/old/version.so" ASAN_OPTIONS=verify_asan_link_order=0)
    run "${old[@]}" "${GRADE[@]}"
    same "$status" 2
    contains "$output" 'needs SQLite 3.35 or newer'
    [[ ! -s results/grades.db ]]
    CUGRADE_NVCC=/no/nvcc run "${old[@]}" "$BUILD/cugrade" doctor --cache "$BUILD/cache"
    contains "$output" 'BROKEN  SQLite'
}

# leave_jobs OPTION...: grades through Slurm until its job has been seen waiting, and presses Ctrl-C.
leave_jobs() {
    grade_behind log --slurm "$@"
    await grep -q '^Slurm: 0 running, 1 waiting' log
    kill -INT -- "-$GRADER"
    wait "$GRADER" || true
}

# bats test_tags=long
@test "however a cluster is named, its jobs are submitted once, seen there and cancelled there" {
    fake_clusters
    leave_jobs --slurm-options '--clusters=east'
    same "$(ls queue)" east
    contains "$(<log)" "unless you \`scancel --clusters=east --name=$(<queue/east)\`"
    run grade
    contains "$output" "scancel --clusters=east --name=$(<queue/east)"

    # Each change of settings cancels the jobs on the cluster before.
    leave_jobs --slurm-options '-M west'
    same "$(ls queue)" west
    SBATCH_CLUSTERS=north leave_jobs
    same "$(ls queue)" north
    printf '[slurm]\nclusters = south\n' >>cases/twice/assignment.ini
    leave_jobs
    same "$(ls queue)" south
    leave_jobs --slurm-options '-Meast --cluster west'
    same "$(ls queue)" west
    same "$(wc -l <queue/west)" 1
}
