#!/usr/bin/env bats
# The library's staff solutions, all in one file, on their public cases in the emulator.
# tests/slow/library.bats and tests/gpu/library.bats have the rest.

load helpers
load library/course

@test "the staff solutions pass their public cases, and no check accuses them" {
    cd "$BATS_TEST_TMPDIR"
    mapfile -t problems < <(library_problems)
    compose . all "${problems[@]}"
    for problem in "${problems[@]}"; do
        cat "$ROOT/reference/$problem/staff/kernels.cu"
    done >kernels/all/src/kernels.cu
    run cugrade selfcheck --assignment all --backend emulator
    large=$(grep -c '^timed\|^gpu_only' cases/all/public.ini)
    same "$(sed '1d; s/^[0-9]* passed/all passed/' <<<"$output" | xargs)" \
        "all passed, 0 failed, $large could not be checked (provisional: emulated)"
}
