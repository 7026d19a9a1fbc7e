#!/usr/bin/env bash
# sweep.sh SHARE SEED [SCENE...]: makes the outside steps of a grading fail in turn, once and from
# then on, and fails unless a right solution has full marks or is pending each time, and the next
# grading ends as an undisturbed one. SHARE is how many faults to draw for each scene, or `all`.
#
# No list says what the steps are: they are whatever the saboteur sees in an undisturbed grading.
# Each start of a runner after the unpacking gets faults of its own. Where another step repeats, the
# seed picks one of its repeats. A step that an earlier scene had is left out, unless this scene has
# another call style and that bears on it: see depends_on_style.
set -euo pipefail
# shellcheck source=tests/helpers.bash
source "${0%/*}/../helpers.bash"
# shellcheck source=tests/faults/scenes.bash
source "$ROOT/tests/faults/scenes.bash"

share=$1 seed=$2
(($# < 3)) || SCENES=("${@:3}")
work=$(realpath "$(mktemp -d)")
trap 'mock_machine_remove; rm -rf "$work"' EXIT
mock_machine "$work/machine" 1
mock_nvcc=$CUGRADE_NVCC

# A folder that was written to in a way that the saboteur does not see would go untested.
check_survey() {
    local folder
    while read -r folder; do
        grep -q "^write $folder " steps || {
            echo "no write to $folder was seen" >&2
            return 1
        }
    done < <(find . -type f -newer start -path './*/*' -printf '%h\n' | cut -c 3- | sort -u)
    grep -q '^start bwrap' steps && grep -q '^write TMPDIR' steps
}

# list_faults STYLE: prints STEP, NTH and duration, in the seed's order. A program's two ways of
# failing share the two durations between them.
list_faults() {
    awk -F '\t' -v seed="$seed" -v style="$1" -v covered="$work/covered" '
        function add(step, nth,  name, coin) {
            name = step ~ /^start / ? substr(step, 7) : ""
            coin = rand() < 0.5
            print rand() "\t" (name && coin ? "run " name : step) "\t" nth "\tonce"
            print rand() "\t" (name && !coin ? "run " name : step) "\t" nth "\talways"
        }
        function depends_on_style() {
            if (!is_unpacked) return 0
            return $2 == "own" ? /^start |^write TMPDIR / : /^start (nvcc|ld) |ld\.bfd/
        }
        BEGIN { srand(seed); while ((getline line <covered) > 0) had[line] = 1 }
        /^run / { next }
        /^start extract/ { is_unpacked = 1 }
        { nth = ++seen[$1] }
        /^start runner / && is_unpacked { add($1, nth); next }
        { key = $1; sub("/samples", "", key) }
        !/^start runner / && (depends_on_style() ? style " " key : key) in had { next }
        !count[$1]++ { order[++steps] = $1; keys[steps] = key }
        rand() * count[$1] < 1 { picked[$1] = nth }
        END {
            for (i = 1; i <= steps; i++) {
                add(order[i], picked[order[i]])
                print keys[i] "\n" style " " keys[i] >>covered
            }
        }' steps | LC_ALL=C sort -n | cut -f 2-
}

# try SCENE STEP NTH DURATION: prints what became of the student.
try() {
    local verdict folder=$work/try-$BASHPID
    mkdir "$folder" && cd "$folder" && scene_enter "$work/$1" "$1"
    sabotage "${@:2}"
    # shellcheck disable=SC2119
    if verdict=$(verdict_after_fault) && heals; then
        grep -q 'struck$' steps || verdict=missed
    else
        verdict=wrong
        tail -n 12 log* >&2
    fi
    echo "$1: $2, number $3, $4: $verdict" | tee -a "$work/verdicts"
    rm -rf "$folder"
}

: >"$work/covered"
for scene in "${SCENES[@]}"; do
    export CUGRADE_NVCC=$mock_nvcc
    scene_prepare "$work/$scene" "$scene"
    mkdir "$work/survey-$scene" && cd "$work/survey-$scene"
    scene_enter "$work/$scene" "$scene"
    touch start
    sabotage none 1 once
    ((ended != 77)) || exit 77
    same "$(verdict_after_fault)" graded
    check_survey
    list_faults "$ASSIGNMENT" >faults
    [[ $share == all ]] || sed -i "$((share + 1)),\$d" faults
    cat faults >>"$work/faults"
    while IFS=$'\t' read -r step nth duration; do
        while (($(jobs -rp | wc -l) >= ${TEST_JOBS:-$(nproc)})); do
            wait -n || true
        done
        try "$scene" "$step" "$nth" "$duration" </dev/null &
    done <faults
done
wait

names() {
    awk -v kind="$1" '$1 == kind { sub(/\/[0-9a-f]+$/, "/*", $2); print $2 }' "$work"/survey-*/steps |
        LC_ALL=C sort -u | xargs
}
echo "Programs: $(names start)"
echo "Folders: $(names write)"
count() {
    grep -c ": $1$" "$work/verdicts" || true
}
echo "$(wc -l <"$work/faults") faults: $(count graded) left full marks, $(count pending) left the" \
    "student pending, $(count missed) did not strike, and $(count wrong) went wrong."
same "$(count '\(graded\|pending\|missed\)')" "$(wc -l <"$work/faults")"
