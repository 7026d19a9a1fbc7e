# For tests that grade a class whose right results are known. A class is a folder of ID-NAME/
# folders, each with src/ and an expected.ini:
#
#   [sample]
#   status = graded
#   violations = kth        the problems with a violation, if any
#   speed = 2               its place among the samples that have a speed; 1 is the fastest
#
#   [verdicts]
#   * = passed              globs over problem/case; the last match wins
#   kth/*pad-* = wrong_answer
#
# The functions named *_mismatches print a line for each difference; give them to `no_output`.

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

# expected FOLDER KEY: a value from [sample].
expected() {
    sed -n "s/^$2 = //p" "$1/expected.ini"
}

id_of() {
    local name=${1##*/}
    echo "${name%%-*}"
}

# verdict_mismatches RESULTS BACKEND FOLDER...
verdict_mismatches() {
    local results=$1 too_large='' folder
    [[ $2 == emulator ]] && too_large=$(cases_with timed gpu_only)
    for folder in "${@:3}"; do
        sql "$results" "SELECT problem || '/' || case_name, verdict, replace(detail, char(10), ' ')
                        FROM case_results WHERE student_id = '$(id_of "$folder")'" |
            awk -v who="${folder##*/}" -v too_large=" ${too_large//$'\n'/ } " \
                -v cases="$(cat "$ROOT"/cases/kth-attention/{public,hidden}.ini | grep -c '^\[')" \
                -f "$ROOT/tests/verdicts.awk" "$folder/expected.ini" FS='|' -
    done
}

# standing_mismatches RESULTS FOLDER...: the status and the violations.
standing_mismatches() {
    local folder id want got
    for folder in "${@:2}"; do
        id=$(id_of "$folder")
        want=$(expected "$folder" status && expected "$folder" violations | xargs -n 1 | sort)
        got=$(sql "$1" "SELECT status FROM grades WHERE student_id = '$id';
                        SELECT DISTINCT problem FROM findings
                        WHERE student_id = '$id' AND severity = 'violation' ORDER BY problem")
        [[ $got == "$want" ]] ||
            echo "${folder##*/}: expected ${want//$'\n'/ }, got ${got//$'\n'/ }" \
                "$(sql "$1" "SELECT rule, detail FROM findings WHERE student_id = '$id'")"
    done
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
        } >"$folder/expected.ini"
    done < <(traps_of attention | sed -n "1,${2:-\$}p") 4< <(traps_of kth)
}
