# For tests that grade a class whose right results are known. A class is a folder of ID-NAME/
# folders, each with src/ and an expected.ini as grader/authoring/expected.h describes it.

export SAMPLES=$ROOT/submissions/examples/kth-attention

# no_output COMMAND...: the command succeeds and prints nothing.
no_output() {
    local printed
    printed=$("$@" 2>&1) && [[ -z $printed ]] && return
    printf '%s\n' "${printed:-$1 failed}" >&2
    return 1
}

# grade_class CLASS RESULTS BACKEND: verdicts only, without timing.
grade_class() {
    cugrade grade --submissions "$1" --results "$2" --backend "$3" --no-timing
}

# grade_samples FOLDER BACKEND: make grade with nothing handed in. The database is in FOLDER/samples.
grade_samples() {
    mkdir -p "$1.empty"
    make -C "$ROOT" grade BUILD="$BUILD" BACKEND="$2" SUBMISSIONS="$1.empty" RESULTS="$1"
}

# cases_with KEY...: the cases, as problem/name, that say yes to one of the keys.
cases_with() {
    local IFS='|'
    awk -v keys="^($*)\$" '/^\[/ { name = substr($0, 2, length - 2) }
                           $1 ~ keys && $3 == "yes" { print name }' \
        "$ROOT"/cases/kth-attention/{public,hidden}.ini
}

# as_expected RESULTS FOLDER...: prints where the results differ from the folders' expected.ini.
as_expected() {
    cugrade expect --results "$1" -- "${@:2}"
}

# traps_of PROBLEM: the lines of its table in tests/traps/.
traps_of() {
    grep -v '^#' "$ROOT/tests/traps/$1.txt"
}

# trap_verdicts PROBLEM PATTERN...: a line of a table as lines of [verdicts].
trap_verdicts() {
    local pattern verdict
    for pattern in "${@:2}"; do
        [[ $pattern == '!'* ]] && verdict=passed || verdict=wrong_answer
        printf '%s = %s\n' "$1/${pattern#!}" "$verdict" "$1/example-${pattern#!}" "$verdict"
    done
}

# plant_traps CLASS [COUNT]: a submission for each of the first COUNT lines of the two tables.
plant_traps() {
    local id=92000000 kth attention folder
    while read -ra attention; do
        read -ra kth <&4 || kth=(none)
        folder=$1/$((++id))-${kth[0]}+${attention[0]}
        mkdir -p "$folder/src"
        cp "$ROOT"/tests/traps/*.cuh "$folder/src"
        printf '%s\n' "#define KTH_TRAP ${kth[0]}" "#define ATTENTION_TRAP ${attention[0]}" \
            '#include "kth.cuh"' '#include "attention.cuh"' >"$folder/src/kernels.cu"
        {
            printf '[verdicts]\n* = passed\n'
            trap_verdicts kth "${kth[@]:1}"
            trap_verdicts attention "${attention[@]:1}"
        } | tac | awk '!seen[$1]++' | tac >"$folder/expected.ini" # a key may stand only once
    done < <(traps_of attention | sed -n "1,${2:-\$}p") 4< <(traps_of kth)
}
