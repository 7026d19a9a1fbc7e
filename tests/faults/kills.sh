#!/usr/bin/env bash
# kills.sh KILLS SEED: grades a class on two mock GPUs over and over, with kill -9s at random
# moments, and fails unless each grading ends as an undisturbed one does. The seed decides the
# moments and the victims; what is going on at such a moment is up to the machine.
# With $CLASS from class_prepare it makes a short test, in which nothing is compiled or timed.
set -euo pipefail
# shellcheck source=tests/helpers.bash
source "${0%/*}/../helpers.bash"
# shellcheck source=tests/mock-gpu/class.bash
source "$ROOT/tests/mock-gpu/class.bash"

# LeakSanitizer works through a child of the exiting grader, and waits for ever if that is killed.
export ASAN_OPTIONS=detect_leaks=0

wanted=$1
RANDOM=$2
short=${CLASS:+yes}
work=$(mktemp -d)
trap 'mock_machine_remove; rm -rf "$work"' EXIT
[[ $short ]] || class_prepare "$work/class" Good Crash Wrong Typo Slow Good
mock_machine "$work/machine" 2
# With `auto`, killing the process that looks for the cards would mean the emulator.
GRADE+=(--backend gpu)

children() {
    cat /proc/"$1"/task/*/children 2>/dev/null || true
}

descendants() {
    local child
    for child in $(children "$1"); do
        echo "$child"
        descendants "$child"
    done
}

# candidates KIND: a sandboxed process is bwrap, a compiler, an unpacker or a runner.
candidates() {
    local child
    case $1 in
    grader) echo "$GRADER" ;;
    group) echo "-$GRADER" ;;
    worker) children "$GRADER" ;;
    sandboxed) for child in $(children "$GRADER"); do descendants "$child"; done ;;
    esac
}

kinds=(grader worker group sandboxed)
declare -A tally=([grader]=0 [worker]=0 [group]=0 [sandboxed]=0)
kills=0

# strike WITHIN_MS: kills something, unless the grading ends first.
strike() {
    local kind=${kinds[kills % 4]} ms=$((RANDOM * $1 / 32768)) choice=$RANDOM victims
    sleep "$((ms / 1000)).$(printf %03d $((ms % 1000)))"
    while kill -0 "$GRADER" 2>/dev/null; do
        read -rd '' -a victims < <(candidates "$kind") || true
        if ((${#victims[@]})) && kill -9 -- "${victims[choice % ${#victims[@]}]}" 2>/dev/null; then
            echo "killed the $kind after $ms ms" >>kills
            tally[$kind]=$((tally[$kind] + 1))
            kills=$((kills + 1))
            return
        fi
        sleep 0.01
    done
}

# A result that was announced and then lost would be announced a second time.
none_is_lost() {
    same "$(sed -n 's/^\[.*\] \(1.. Sample [A-Za-z]*\): \(. of . passed\|build_failed\).*/\1/p' log-* |
        sort | uniq -d)" ''
}

# Three disturbed runs in a row, and then one that is left alone.
grade_under_fire() {
    local run
    for run in 1 2 3; do
        ((kills < wanted)) || break
        grade_behind log-$run --jobs 3
        strike $(($1 / run))
        wait "$GRADER" || true
        ! has_tables || nobody_is_blamed || return
    done
    grade >log-last 2>&1 && all_is_well && none_is_lost && await no_strays
}

# begin NAME VARIANT: 1 leaves the compiling to be done, and 2 adds the timing.
begin() {
    mkdir "$work/$1"
    cd "$work/$1"
    class_copy
    TIMING=(--no-timing)
    # A typo is compiled every time.
    (($2 == 1)) || rm -f drop/*Typo*
    case $2 in
    1) rm -r results/cache ;;
    2) TIMING=(--rounds 1 --drift 1000) ;;
    esac
}

variants=(0)
[[ $short ]] || variants=(0 1 0 2 0)
for variant in "${variants[@]}"; do
    [[ -z ${takes_ms[variant]:-} ]] || continue
    begin "undisturbed-$variant" "$variant"
    start_us=${EPOCHREALTIME/[.,]/}
    grade --jobs 3 >log
    takes_ms[variant]=$(((${EPOCHREALTIME/[.,]/} - start_us) / 1000))
done

for ((gradings = 0; kills < wanted; gradings++)); do
    variant=${variants[gradings % ${#variants[@]}]}
    begin $gradings "$variant"
    # The shell would announce each killed job.
    grade_under_fire "${takes_ms[variant]}" 2> >(grep -v ' Killed  ' >&2) || {
        tail -n 30 kills log-* >&2
        exit 1
    }
done
echo "$kills kills in $gradings gradings (${tally[grader]} of the grader, ${tally[worker]} of a worker," \
    "${tally[group]} of all at once, ${tally[sandboxed]} in a sandbox): each ended as the undisturbed one."
