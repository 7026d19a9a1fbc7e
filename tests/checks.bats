#!/usr/bin/env bats
# The emulator's checks, on the programs of checks/. gpu/racecheck.bats runs those on a GPU.

load helpers
load emulator/build
load checks/corpus

setup_file() {
    export PROGRAMS=$BATS_FILE_TMPDIR
    build_checked corpus && build_checked libraries && build_checked courses
}

@test "the corpus has at least 40 wrong programs and 40 right ones" {
    (($("$PROGRAMS/corpus" | grep -c '^[a-z_]* right') >= 40))
    (($("$PROGRAMS/corpus" | grep -vc '^[a-z_]* right') >= 40))
}

@test "no right program is accused" {
    same "$(flaws_of_reports corpus right)" ""
}

@test "each race is reported once, with both lines and a cure that fits" {
    same "$(flaws_of_reports corpus race)" ""
}

@test "an uninitialised value is reported where it matters, with the line that read it" {
    same "$(flaws_of_reports corpus uninitialised)" ""
}

@test "overruns, missed barriers and wrong masks are reported with their lines" {
    same "$(flaws_of_reports corpus '@(out_of_bounds|barrier|warp_mask)')" ""
}

@test "bad calls, leaks and lost outputs are reported with the host's line" {
    same "$(flaws_of_reports corpus '@(bad_call|leak|lost_output)')" ""
}

@test "CUB's and Thrust's kernels are not accused, and cuda::atomic orders as it is asked to" {
    same "$(flaws_of_reports libraries '*')" ""
}

@test "tensor cores, asynchronous copies, graphs, textures and cuBLAS are checked like the rest" {
    same "$(flaws_of_reports courses '*')" ""
}

@test "the report in docs/checks.md is what its program gets" {
    run "$PROGRAMS/corpus" one_writes_all_read
    contains "$(xargs <<<"$output")" "$(sed -n '/^## Reading a report/,/^A report/{/^race:/,/Cure/p}' "$ROOT/docs/checks.md" | xargs)"
}

@test "two mistakes of one kind get a report each" {
    run "$PROGRAMS/corpus" copy_too_long copy_the_wrong_way freed_twice tile_reused stencil_in_place
    contains "$output" "the checks found 5 mistakes"
}

@test "an output with an unwritten tail gets a note, which does not fail the program" {
    run "$PROGRAMS/corpus" compaction_leaves_a_tail
    same "$status" 0
    contains "$output" "128 of 256 bytes of output were never written, the first at byte 128"
}

@test "the checks change no result, and without them no race is reported" {
    local names
    mapfile -t names < <("$PROGRAMS/corpus" | awk '$2 == "right" || $2 == "race" { print $1 }')
    CUGRADE_LISTEN='' "$PROGRAMS/corpus" "${names[@]}"
}

@test "the right samples of every assignment pass selfcheck with no word from the checks" {
    local sample name count=0
    for sample in "$ROOT"/submissions/examples/*/*/; do
        [[ $(sed '1,/^\[verdicts\]/d' "$sample/expected.ini" | grep .) == '* = passed' ]] || continue
        ! grep -q violation "$sample/expected.ini" || continue
        name=$(basename "$sample")
        run cugrade selfcheck --assignment "$(basename "$(dirname "$sample")")" --backend emulator \
            --id "${name%%-*}" --src "$sample"
        same "$name: $status" "$name: 0"
        lacks "$output" "The checks found"
        count=$((count + 1))
    done
    ((count >= 6))
}

@test "so do the staff solutions of every assignment" {
    local settings name source problems problem
    cd "$BATS_TEST_TMPDIR"
    for settings in "$ROOT"/cases/*/assignment.ini; do
        name=$(basename "${settings%/*}")
        source=$(sed -n 's/^source = //p' "$settings")
        mapfile -t problems < <(sed -n 's/^\[problem \(.*\)\]/\1/p' "$settings")
        for problem in "${problems[@]}"; do
            cp -R "$ROOT/kernels/$name" "$problem"
            cp "$ROOT/reference/$problem/staff"/* "$problem/$(dirname "${source:-src/kernels.cu}")"
            run cugrade selfcheck --assignment "$name" --backend emulator --id staff --src "$problem" \
                --case "$problem/*"
            same "$problem: $status" "$problem: 0"
            lacks "$output" "The checks found"
        done
    done
}

# check_leap SED_SCRIPT: selfcheck on an edited copy of a solution in the device style.
check_leap() {
    sed "$1" "$ROOT/tests/course/reference/leap/staff/kernels.cu" >"$BATS_TEST_TMPDIR/kernels.cu"
    run cugrade selfcheck --course "$ROOT/tests/course" --assignment leap --backend emulator \
        --src "$BATS_TEST_TMPDIR/kernels.cu"
}

@test "selfcheck names a race in a case that passes, and does not blame the harness's buffers" {
    check_leap 's/if (i == 0)/if (i < 2)/'
    contains "$output" "race: kernel advance, kernels.cu:16: thread 0 of block 0"
    contains "$output" "The checks found 1 mistake."
    contains "$output" "1 passed, 0 failed"
}

@test "selfcheck says that a wrong answer comes from an output that is added to and never set" {
    check_leap 's/out\[i\] = /out[i] += /'
    contains "$output" "is computed from an uninitialised value, which kernels.cu:14 reads"
    contains "$output" "0 passed, 1 failed"
}
