#!/usr/bin/env bats
# An assignment's own build: what takes several gradings, or the handout.

load ../helpers
load ../installed
load ../own-build
load ../student

setup() {
    copy_own_course "$BATS_TEST_TMPDIR/course"
    rm -r "$COURSE/class/2-Library"
}

@test "editing the harness, a header, a flag or a rule has everybody judged again" {
    install_into "$BATS_TEST_TMPDIR/prefix"
    local BUILD=$BATS_TEST_TMPDIR/prefix/lib/cugrade file
    grade_own
    contains "$(grade_own)" "Nothing has changed"
    for file in "$BUILD/share/grader/harness/serve.cpp" "$COURSE/kernels/own/tester/utils.h"; do
        echo '// Edited.' >>"$file"
        contains "$(grade_own)" "Judging 1 submission"
    done
    sed -i 's/BLOCK=128/BLOCK=64/' "$COURSE/cases/own/assignment.ini"
    contains "$(grade_own)" "Judging 1 submission"
    echo 'allow = gpu_share' >>"$COURSE/cases/own/assignment.ini"
    contains "$(grade_own)" "Judging 1 submission"
    same "$(verdicts_of 1)" "passed 4"
}

@test "a library that is not there, or a flag that breaks right code, leaves all work pending" {
    sed -i 's/-lresolv/-lnone/' "$COURSE/cases/own/assignment.ini"
    run grade_own
    ((status != 0))
    contains "$output" "cannot find -lnone"
    sed -i 's/-lnone/-Dsqrtf=fabsf/' "$COURSE/cases/own/assignment.ini"
    run grade_own
    ((status != 0))
    same "$(sql "$RESULTS" "SELECT status, total FROM grades")" "pending|"
}

@test "a source that does not compile, or a function that is defined twice, is the student's fault" {
    cp -R "$COURSE/class/1-Features" "$COURSE/class/2-Typo"
    echo 'typo' >>"$COURSE/class/2-Typo/src/distance.cu"
    cp "$COURSE"/class/1-Features/src/{add,'add (old)'}.cu
    grade_own
    contains "$(sql "$RESULTS" "SELECT status, detail FROM grades WHERE student_id = '1'")" \
        "build_failed|its sources do not link together"
    contains "$(<"$RESULTS/feedback/1.html")" "multiple definition"
    contains "$(<"$RESULTS/feedback/2.html")" "src/distance.cu"
}

@test "work on the host is allowed in one problem and a violation in the other" {
    rm -r "$COURSE/class/1-Features"
    mkdir -p "$COURSE"/class/{1-Host,2-Starter}/src
    cp "$COURSE/kernels/own/src/kernels.cu" "$COURSE/class/2-Starter/src"
    cp "$ROOT"/submissions/examples/warmup/*Host/src/kernels.cu "$COURSE/class/1-Host/src"
    echo '#define CUDA_CHECK RUNTIME_CHECK' >>"$COURSE/kernels/own/tester/utils.h"
    sed -i 's/^allow = .*/allow = not_on_gpu/' "$COURSE/cases/own/assignment.ini"
    grade_own
    same "$(findings_of 1)" "distance|not_on_gpu|violation"
    same "$(findings_of 2)" "|starter|deduction"
}

@test "in the handout a solution gets the flags and the unedited header, and submit packs it all" {
    own handout
    tar xf "$COURSE/own-handout.tar.gz" -C "$BATS_TEST_TMPDIR"
    local handout=$BATS_TEST_TMPDIR/own
    rm "$handout/kernels/own/src/kernels.cu"
    cp -R "$COURSE"/class/1-Features/* "$handout/kernels/own"
    run as_student "$handout" make submit ID=1 NAME=Ann BACKEND=emulator
    same "$status" 0
    contains "$output" "2 passed, 0 failed"
    same "$(tar tf "$handout/1-Ann.tar.gz" | grep 'src/.' | sort | xargs)" \
        "1-Ann/src/add.cu 1-Ann/src/blocks.cpp 1-Ann/src/distance.cu"
}

@test "validate fails if the handout lacks what the course has" {
    mkdir -p "$COURSE/reference/distance"
    cp -R "$ROOT"/reference/distance/* "$COURSE/reference/distance"
    echo '#define CUDA_CHECK RUNTIME_CHECK' >>"$COURSE/kernels/own/tester/utils.h"
    echo '// For staff.' >"$COURSE/reference/notes.h"
    sed -i '1i#include "../notes.h"' "$COURSE"/reference/distance/*.c
    run own validate --backend emulator
    same "$status" 1
    contains "$output" "FAILED  the unpacked handout builds, and checks its starter"
    contains "$output" "notes.h"
}

@test "a solution without the instantiation for half is told so" {
    run half_selfcheck "$ROOT/submissions/examples/kth-attention/90000002-Sample Ordinary"
    same "$status" 1
    contains "$output" "flashAttention<half> is not instantiated"
}

@test "attention takes type = half, and its staff solution passes there" {
    run half_selfcheck "$ROOT/reference/attention/staff"
    same "$status" 0
    contains "$output" "3 passed, 0 failed"
}
