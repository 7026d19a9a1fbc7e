#!/usr/bin/env bats
# The library on a GPU. Everything runs side by side, since most of the time goes to compiling and to
# starting processes.

load ../helpers
load ../library/course

# Of the public cases only the first stays. The emulator's tests and the benchmark run the others.
validate() {
    compose "$1" lab "$1"
    sed '/^$/q' "$ROOT/reference/$1/public.ini" >"$1/cases/lab/public.ini"
    cugrade validate --course "$1" --assignment lab --results "$1/results" --backend gpu \
        --no-timing --no-handout
}

compare_oracles() {
    # shellcheck disable=SC2046 # names have no spaces
    compose oracles all $(library_problems)
    with_cases oracles all '*/!(example-timed)' "$ROOT/tests/library/agreement.py"
}

# start NAME COMMAND...: its output goes to NAME.log, with a last line if it fails.
start() {
    { "${@:2}" || echo "$1: exit status $?"; } >"$1.log" 2>&1 &
    jobs+=($!)
}

setup_file() {
    has_gpu || return 0
    cd "$BATS_FILE_TMPDIR" || return
    local problem jobs=()
    for problem in $(library_problems); do
        start "$problem" validate "$problem"
    done
    start traps uncaught_traps gpu traps
    if has_pytorch; then
        start oracles compare_oracles
    fi
    wait "${jobs[@]}"
}

setup() {
    need_gpu
    cd "$BATS_FILE_TMPDIR" || return
}

@test "every problem of the library validates" {
    for problem in $(library_problems); do
        contains "$(cat "$problem.log")" "lab is valid, with 1 sample."
    done
}

@test "each trap that needs a large case fails it" {
    same "$(cat traps.log)" ""
}

@test "every oracle agrees with PyTorch, whose own results pass within a fifth of the tolerance" {
    [[ -e oracles.log ]] || skip "needs PyTorch"
    same "$(awk '!/: agrees$/ && !($2 == "needs" && $3 < 0.2)' oracles.log)" ""
    same "$(sed -n 's|/timed: agrees$||p' oracles.log)" "$(library_problems)"
}
