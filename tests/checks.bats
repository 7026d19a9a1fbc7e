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
