#!/usr/bin/env bats
# Whose fault a failure is: a fault of the machine is never charged, however short, and whatever a
# student's files do is never taken for one. sort-program.bats has the latter for Makefiles.

load helpers
load stand-ins
# shellcheck source=tests/faults/scenes.bash
source "$ROOT/tests/faults/scenes.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    "$BUILD/saboteur" /dev/null none 1 once true || skip 'needs seccomp notifications'
}

teardown() {
    tail -n 20 log* 2>/dev/null || true
}

# enter SCENE: the tests share its preparation.
enter() {
    [[ -d $BATS_FILE_TMPDIR/$1 ]] || scene_prepare "$BATS_FILE_TMPDIR/$1" "$1"
    scene_enter "$BATS_FILE_TMPDIR/$1" "$1"
}

# struck_then VERDICT: the fault struck, and left the student graded with full marks, or pending.
struck_then() {
    grep -q 'struck$' steps && same "$(verdict_after_fault)" "$1"
}

# student ID LINE...: hands in the staff solution after those lines.
student() {
    printf '%s\n' "${@:2}" | cat - reference/twice/staff/kernels.cu >"drop/$1-Sample.cu"
}

said() {
    sql results "SELECT DISTINCT verdict, detail FROM case_results
                 WHERE student_id = '$1' AND verdict <> 'needs_gpu'"
}

@test "a seeded share of all the ways in which a step can fail costs a right solution nothing" {
    run "$ROOT/tests/faults/sweep.sh" 3 1 samples
    same "$status" 0
    contains "$output" 'runner sed sh sort tar true'
    contains "$output" 'results/samples/cache/oracles'
    contains "${lines[-1]}" '3 faults'
}

# bats test_tags=long
@test "a linker that keeps dying leaves the work pending, and says so" {
    enter compiled
    cp -r "$BATS_FILE_TMPDIR/compiled/graded/cache" results
    sabotage 'run ld -' 1 always
    struck_then pending
    contains "$(cat log)" 'cannot build even a program that is known to be right: it does not link'
    heals
}

# bats test_tags=long
@test "a linker that dies once under a Makefile is not charged" {
    enter emulated
    sabotage 'run ld -' 1 once
    struck_then graded
}

# bats test_tags=long
@test "nor is a TMPDIR that fills while a whole program writes, for a moment or for good" {
    enter emulated
    sabotage 'write TMPDIR twice' 3 once
    struck_then graded
    lacks "$(cat log)" 'tried again'
    rm -r results
    sabotage 'write TMPDIR twice' 3 always
    struck_then pending
    contains "$(cat log)" 'No space left'
}

@test "an unpacker that crashes does not reject the upload" {
    enter compiled
    sabotage 'run extract -' 1 always --no-sandbox
    struck_then pending
}

@test "a login node's ulimit leaves the work pending, and is named" {
    enter compiled
    cp -r "$BATS_FILE_TMPDIR/compiled/graded/cache" results
    contains "$(ulimit -t 60 && grade 2>&1)" 'limits CPU time to 60 s (ulimit -H -t), which is less than'
    # Only for the runners, since a cugrade with sanitizers cannot start under it.
    fake bwrap "case \$* in *runner-twice | *canary) ulimit -v 8000000 ;; esac
                exec '$(command -v bwrap)' \"\$@\""
    sabotage none 1 once
    same "$(verdict_after_fault)" pending
    contains "$(cat log)" 'see ulimit -v'
    rm "$BATS_TEST_TMPDIR/fakes/bwrap"
    heals
}

# bats test_tags=long
@test "whatever is torn in a cache is made again" {
    enter compiled
    cp -r "$BATS_FILE_TMPDIR/compiled/graded/cache" results
    copy_cache
    for file in cache/problems/twice-*.so cache/harness/*/{harness.o,stubs.sh} results/cache/*/*; do
        case $file in
        *.sum | *.lock | *.log) ;;
        */oracles/* | *.so) dd if=/dev/zero of="$file" bs=4 seek=1 count=2 conv=notrunc status=none ;;
        *) truncate -s 100 "$file" ;;
        esac
    done
    heals --cache cache
    lacks "$(cat log-next)" 'tried again'
}

@test "many failures of one kind cost two runs of the canary, one second try and four checks" {
    enter compiled
    rm drop/*
    student 102 '#define FIRST abort()'
    printf '[twice/more-%s]\nn = 9\n' {1..17} >>cases/twice/hidden.ini
    sabotage none 1 once
    same "$(said 102)" 'crashed|the program was ended by signal 6 (Aborted) before the function returned'
    same "$(grep -c '^start runner runner-twice' steps) $(grep -c '^start runner canary' steps)" '24 2'
}

@test "a file in the way, giant arrays and an abort before main get a verdict with its cause" {
    enter compiled
    rm drop/*
    student 102 '// #include "../tester"' '// #include "../stubs.sh/a.h"'
    mv drop/102-Sample.cu function/src/kernels.cu
    mkdir function/stubs.sh
    touch function/{tester,stubs.sh/a.h}
    tar -czf drop/102-Sample.tar.gz function
    student 103 'char giant[3ul << 30];'
    student 104 '#include <stdlib.h>' 'int early = (abort(), 0);'
    grade --jobs 2 >log
    same "$(said 102)" 'passed|'
    contains "$(said 103)" 'not_built|it does not link: its global and static arrays are too large'
    contains "$(said 104)" "crashed|at start-up, before any call, as in a global's constructor"
    contains "$(said 104)" 'signal 6 (Aborted)'
}
