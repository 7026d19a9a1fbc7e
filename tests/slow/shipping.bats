#!/usr/bin/env bats
# What staff and students receive, built from nothing as they would build it.

load ../helpers
load ../student
load ../verdicts

# installed_from SOURCES: installs them, removes them, and grades two samples in a new course.
installed_from() {
    local prefix=$BATS_TEST_TMPDIR/prefix course="$BATS_TEST_TMPDIR/a course"
    env -u BUILD make -C "$1" -j2 install PREFIX="$prefix"
    rm -rf "$1"
    "$prefix/bin/cugrade" init --cache "$BATS_TEST_TMPDIR/cache" "$course"
    cp -R "$SAMPLES"/9000000[24]-* "$course/submissions"
    make -C "$course" grade handout BACKEND=emulator
    "$prefix/bin/cugrade" expect --cache "$course/build/cache" --results "$course/results/kth-attention" \
        "$course"/submissions/*
    same "$(sql "$course/results/kth-attention" "SELECT count(*), max(base) FROM grades")" "2|100.0"
}

@test "installed from the dist tarball, with the sources removed, it grades a class" {
    make -C "$ROOT" dist BUILD="$BUILD" DIST=cugrade-test
    tar xf "$ROOT/cugrade-test.tar.gz" -C "$BATS_TEST_TMPDIR"
    rm "$ROOT/cugrade-test.tar.gz"
    installed_from "$BATS_TEST_TMPDIR/cugrade-test"
}

@test "installed from a git clone, with the clone removed, it grades a class" {
    git clone --quiet "$ROOT" "$BATS_TEST_TMPDIR/clone"
    installed_from "$BATS_TEST_TMPDIR/clone"
}

@test "every assignment that comes with cugrade is valid, and no check accuses its staff solution" {
    for folder in "$ROOT"/cases/*; do
        run cugrade validate --assignment "${folder##*/}" --results "$BATS_TEST_TMPDIR" --backend emulator
        same "$status" 0
        lacks "$output" "a check reports"
    done
}

@test "in every assignment's handout, the first sample passes selfcheck without root or libraries" {
    local folder name class built=''
    for folder in "$ROOT"/cases/*; do
        name=${folder##*/} class=("$ROOT/submissions/examples/${folder##*/}"/*/)
        cugrade handout --assignment "$name" --output "$BATS_TEST_TMPDIR/handout.tar.gz"
        tar xf "$BATS_TEST_TMPDIR/handout.tar.gz" -C "$BATS_TEST_TMPDIR"
        # The checker is the same in all of them.
        [[ ! $built ]] || cp -R "$built" "$BATS_TEST_TMPDIR/$name/cugrade"
        built=$BATS_TEST_TMPDIR/$name/cugrade/build
        cp -R "${class[0]}" "$BATS_TEST_TMPDIR/$name/mine"
        class[0]=$(basename "${class[0]}")
        run as_student "$BATS_TEST_TMPDIR/$name" make selfcheck SRC=mine ID="${class[0]%%-*}" \
            BACKEND=emulator
        same "$status" 0
        [[ ${lines[-1]} == [1-9]*' passed, 0 failed'* ]]
    done
}
