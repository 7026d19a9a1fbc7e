#!/usr/bin/env bats
# The programs of checks/ on a GPU, and under compute-sanitizer.

load ../helpers
load ../emulator/build
load ../checks/corpus

# Right programs that racecheck accuses. It does not know fences, stores of one value, or order that
# passes through a third lane.
BEYOND_RACECHECK='all_store_one_value flag_in_shared_memory lock_in_shared_memory order_through_a_third_lane'

setup_file() {
    export PROGRAMS=$BATS_FILE_TMPDIR
    has_gpu || return 0
    build_checked corpus &&
        nvcc -arch=compute_80 -code=compute_80 -o "$PROGRAMS/corpus-gpu" "$PROGRAMS/corpus.o"
}

setup() {
    need_gpu
}

# names CONDITION: of the programs whose rule, in $2, meets awk's condition.
names() {
    "$PROGRAMS/corpus" | awk "$1 { print \$1 }"
}

# places: the FILE:LINE in each line of standard input, sorted.
places() {
    grep -oE '[a-z_]+\.cuh:[0-9]+' | sort -u
}

# racecheck NAME...: adds to the file `log`. A GPU may stop at a wrong program, and the rest then
# get another process.
# shellcheck disable=SC2016 # awk's dollars
racecheck() {
    local last
    # The last name is for corpus to say which program it is at, even if only one other is left.
    until compute-sanitizer --tool racecheck --print-limit 0 "$PROGRAMS/corpus-gpu" "$@" none >>log; do
        last=$(awk '$1 == "program" { name = $2 } END { print name }' log)
        echo "# the GPU stopped at $last" >&3
        names '$2 != "right"' | grep -qx "$last" && [[ " $* " == *" $last "* ]] || return
        until [[ $1 == "$last" ]]; do shift; done
        shift
    done
}

# shellcheck disable=SC2016,SC2046 # awk's dollars; names have no spaces
@test "the right programs of the corpus get their results on a GPU" {
    "$PROGRAMS/corpus-gpu" $(names '$2 == "right"')
}

# shellcheck disable=SC2016,SC2046
@test "every race in shared memory that racecheck finds is found without a GPU, at its lines" {
    local name report found=0
    cd "$BATS_TEST_TMPDIR"
    # The others have no shared memory.
    racecheck $(names '$2 !~ /warp_mask|bad_call|leak|lost_output/')
    awk '$1 == "program" { name = $2 } / access at / { print >(name ".races") }' log
    for name in *.races; do
        name=${name%.races}
        [[ " $BEYOND_RACECHECK " != *" $name "* ]] || continue
        report=$("$PROGRAMS/corpus" "$name" 2>&1 | grep -E '^cugrade: (race|barrier|out_of_bounds): ')
        [[ $report != 'cugrade: race'* ]] ||
            same "$name: $(comm -23 <(places <<<"$report") <(places <"$name.races"))" "$name: "
        found=$((found + 1))
    done
    ((found >= 15))
}
