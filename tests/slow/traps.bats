#!/usr/bin/env bats
# Weaknesses planted in a correct solution, judged in the emulator. Each pair costs a compile, so
# only the first 13 are tried unless TRAPS says how many; tests/gpu/traps.bats tries them all.

load ../helpers
load ../verdicts

setup_file() {
    export CLASS=$BATS_FILE_TMPDIR/class RESULTS=$BATS_FILE_TMPDIR/results
    plant_traps "$CLASS" "${TRAPS:-13}"
    grade_class "$CLASS" "$RESULTS" emulator
}

# uncaught_traps HIDDEN: traps whose patterns name no case of that file, or for a small trap no
# case that the emulator runs.
uncaught_traps() {
    local problem trap pattern names small
    for problem in kth attention; do
        names=$(sql "$RESULTS" "SELECT name FROM cases WHERE problem = '$problem' AND hidden = $1")
        small=$(grep -vxFf <(cases_with timed gpu_only | sed -n "s|^$problem/||p") <<<"$names")
        while read -ra trap; do
            [[ ${trap[0]} == none ]] && continue
            for pattern in "${trap[@]:1}"; do
                { [[ ${trap[0]} == stops_at_* ]] && echo "$names" || echo "$small"; } |
                    grep -qx "\(example-\)\?${pattern//\*/.*}" && continue 2
            done
            echo "$problem: ${trap[0]}"
        done < <(traps_of "$problem")
    done
}

@test "a planted weakness fails its own cases and no others" {
    no_output as_expected "$RESULTS" "$CLASS"/*
}

@test "every trap has a hidden and a public case, in the emulator too unless it is one of size" {
    no_output uncaught_traps 1
    no_output uncaught_traps 0
}

@test "the emulator runs three quarters of the cases, and of the hidden ones" {
    same "$(sql "$RESULTS" "
        SELECT avg(verdict != 'needs_gpu') >= 0.75
        FROM case_results r JOIN cases c ON c.problem = r.problem AND c.name = r.case_name
        GROUP BY c.hidden")" $'1\n1'
}
