#!/usr/bin/env bats
# The handout, made by an installed cugrade. Students use that of a course's own assignment here,
# built without optimisation; tests/slow/ has them use those that come with cugrade, as they are.

load helpers
load installed
load student

setup_file() {
    start_course
    cat >>"$COURSE/cases/squares/assignment.ini" <<'INI'
# Ask Grace Hopper about her extension.
[Extensions]
16337001 = 2026-03-08 12:00
[marks]
style = 5
[rubric style]
about = Mark as Grace Hopper would
INI
    sed -i 's/^title = .*/  title = "Squares # and = signs"  ; as people write it\r/' \
        "$COURSE/cases/squares/assignment.ini"
    cp "$COURSE"/reference/squares/{staff/kernels.cu,draft.cu}
    course_make handout ASSIGNMENT=squares
    tar xf "$COURSE/squares-handout.tar.gz" -C "$BATS_FILE_TMPDIR"
    export HANDOUT=$BATS_FILE_TMPDIR/squares
    cp -R "$HANDOUT" "$HANDOUT.fresh"
    printf '%s\n' 'CFLAGS = -O0' 'override EMULATOR_FLAGS = -fPIC -fno-strict-aliasing' \
        >"$HANDOUT/cugrade/config.mk"
    student make all
}

student() {
    as_student "$HANDOUT" "$@"
}

checksums() {
    find "$@" -type f -size +0 -exec sha256sum {} + | cut -d' ' -f1 | sort -u
}

@test "the student of these tests has neither root nor the libraries nor the checkout" {
    [[ $(student id -u) != 0 ]]
    run student sh -c 'echo "#include <ini.h>
        void *p = ini_parse;" | cc -xc -c -o /dev/null -'
    ((status != 0))
    run student sh -c 'echo "int main() {}" | cc -xc -o /dev/null - -larchive'
    ((status != 0))
    run student test -e "$ROOT/Makefile"
    ((status != 0))
}

@test "a correct solution in the starter's place passes selfcheck" {
    cp "$COURSE/reference/squares/staff/kernels.cu" "$HANDOUT/kernels/squares/src"
    run student make selfcheck BACKEND=emulator
    same "$status" 0
    same "${lines[-1]}" "2 passed, 0 failed, 1 could not be checked (provisional: emulated)"
}

# bats test_tags=long
@test "the command on a feedback page reproduces its failure in the handout, and runs no other case" {
    copy_course
    sed -i '/^\[Extensions\]/,$d' "$COURSE/cases/squares/assignment.ini"
    course_make grade ASSIGNMENT=squares RESULTS="$BATS_TEST_TMPDIR/results"
    local page command message
    page=$(<"$BATS_TEST_TMPDIR/results/samples/feedback/90000001.html")
    command=$(sed -n 's|^<pre class="command">\(.*\)</pre>$|\1|p' <<<"$page")
    message=$(sed -n 's|^<dt>Message</dt><dd class="prose">\(.*\)</dd>$|\1|p' <<<"$page" | head -n 1)
    contains "$message" 'expected'
    cp "$COURSE"/submissions/examples/squares/*/src/kernels.cu "$HANDOUT/kernels/squares/src"
    run student env BACKEND=emulator sh -c "$command"
    ((status != 0))
    contains "$output" "squares/example-ragged: wrong_answer"
    contains "$output" "$message"
    contains "$output" "0 passed, 1 failed, 0 could not be checked"
}

# bats test_tags=long
@test "a student runs a program of their own, and profiles their solution" {
    cp "$ROOT"/tests/own-makefile/* "$HANDOUT/kernels"
    run student make run SRC=kernels/main.cu "ARGS=-x 'a b'" \
        'FLAGS=-rdc=true kernels/twice.cu kernels/custom.c' <<<21
    same "$status $output" "0 42 a b"
    cp "$COURSE/reference/squares/staff/kernels.cu" "$HANDOUT/kernels/squares/src"
    run student make profile BACKEND=emulator CASE='*ordinary'
    same "$status" 0
    contains "$output" "kernel square_in_place: 1 launch"
    cmp "$HANDOUT/profile.md" "$ROOT/docs/profile.md"
}

# bats test_tags=long
@test "CASE takes a pattern, and one that fits nothing is refused" {
    cp "$COURSE/reference/squares/staff/kernels.cu" "$HANDOUT/kernels/squares/src"
    run student make selfcheck BACKEND=emulator 'CASE=*/example-[or]*'
    same "${lines[-1]}" "2 passed, 0 failed, 0 could not be checked (provisional: emulated)"
    run student make selfcheck CASE=ragged
    ((status != 0))
    contains "$output" "no public case fits 'ragged'; give a name such as squares/example-ordinary"
}

@test "submit packs a wrong solution too, and checks the unpacked archive" {
    cp "$COURSE"/submissions/examples/squares/*/src/kernels.cu "$HANDOUT/wrong.cu"
    run student make submit ID=7 "NAME=李 O'Neil" SRC=wrong.cu BACKEND=emulator
    same "$status" 0
    contains "$output" "squares/example-ragged: wrong_answer"
    contains "$output" "1 passed, 1 failed"
    same "$(tar -xOf "$HANDOUT/7-李 O'Neil.tar.gz" "7-李 O'Neil/src/kernels.cu")" "$(<"$HANDOUT/wrong.cu")"
}

@test "an archive that tar cannot read is named, with what to do" {
    echo 'no archive' | tee "$HANDOUT/work.zip" >"$HANDOUT/work.tar.gz"
    run student make selfcheck SRC=work.zip
    contains "$output" "cannot check 'work.zip': name a folder, a source file or a .tar.gz"
    run student make selfcheck SRC=work.tar.gz
    contains "$output" "cannot unpack 'work.tar.gz'"
}

@test "a student's doctor asks for no sandbox" {
    run student make doctor
    same "$status" 0
    contains "$output" "This machine can run"
    lacks "$output" sandbox
}

@test "the handout's cugrade has the students' commands and no others" {
    same "$(student cugrade/build/cugrade --help | awk '/^  / { print $1 }' | xargs)" \
        "doctor make nvcc profile run selfcheck srun submit"
}

@test "settings arrive with their values, but without comments, policy or students' ids" {
    local settings=$HANDOUT.fresh/cugrade/cases/squares/assignment.ini
    grep -qx 'title = Squares # and = signs' "$settings"
    same "$(grep '^\[' "$settings" | xargs)" "[assignment] [problem squares]"
    run grep -rlE 'Grace Hopper|2026-03-08|square_in_place' "$HANDOUT.fresh"
    same "$output" ""
}

@test "no assignment's handout holds a hidden case, a secret, or a staff or sample solution" {
    local folder name unpacked secrets
    secrets=$(checksums "$ROOT"/{reference/*/staff,cases/*/hidden.ini,tests/solutions})
    secrets+=$'\n'$(checksums "$ROOT/submissions/examples" \( -name '*.cu' -o -name '*.cuh' \))
    for folder in "$ROOT"/cases/*; do
        name=${folder##*/} unpacked=$BATS_TEST_TMPDIR/${folder##*/}
        course_make handout ASSIGNMENT="$name"
        tar xf "$COURSE/$name-handout.tar.gz" -C "$BATS_TEST_TMPDIR"
        same "$(find "$unpacked" -name 'hidden*' -o -name 'secret*' -o -name 'staff*' -o -name '*.db' \
            -o -name expected.ini -o -name '*.cu' ! -path '*/kernels/*' ! -name canary.cu)" ""
        same "$(checksums "$unpacked" \( -name '*.cu*' -o -name '*.ini' \) | grep -xF "$secrets")" ""
        same "$(grep -rlFf <(grep '^\[' "$folder/hidden.ini") "$unpacked")" ""
        same "$(grep '^\[' "$unpacked/cugrade/cases/$name/public.ini")" "$(grep '^\[' "$folder/public.ini")"
        diff -r "$unpacked/kernels/$name" "$ROOT/kernels/$name"
    done
}
