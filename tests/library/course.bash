# shellcheck shell=bash
# For the tests and the benchmark of the library. They set ROOT and BUILD.

library_problems() {
    "$BUILD/cugrade" problems --course "$ROOT" | cut -d ' ' -f 1
}

# compose COURSE ASSIGNMENT PROBLEM...: as a TA would.
compose() {
    local IFS=,
    mkdir -p "$1"
    "$BUILD/cugrade" new "$2" --course "$1" --from "${*:3}" >/dev/null
}

has_pytorch() {
    python3 -c 'import importlib.util as u; exit(not u.find_spec("torch"))'
}

# with_cases COURSE ASSIGNMENT PATTERN SCRIPT [ARGUMENT...]: runs a Python script that uses tensors.py.
with_cases() {
    PYTHONPATH=$ROOT/tests/library PYTHONDONTWRITEBYTECODE=1 XDG_CACHE_HOME=$BUILD/xdg-cache \
        python3 -W ignore::UserWarning "${@:4}" "$BUILD/library-cases" "$1" "$2" "$3"
}

# traps_for BACKEND: the lines of traps.txt that need a gpu, or that the emulator can judge.
traps_for() {
    awk -v backend="$1" '!/^#/ && sub(/^!/, "", $3) == (backend == "gpu")' \
        "$ROOT/tests/library/traps.txt"
}

# plant BACKEND CLASS: student N of the class falls into the Nth trap of each problem that has one.
# Prints the student, the problem, the case and the trap for each.
plant() {
    local problem trap case base script id source planted
    local -A count
    while read -r problem trap case base script; do
        id=$((93000000 + ++count[$problem])) source=$ROOT/reference/$problem/$base/kernels.cu
        planted=$(sed "$script" "$source") || return
        if [[ $planted == "$(<"$source")" ]]; then
            echo "the script for $problem's $trap changes nothing" >&2
            return 1
        fi
        mkdir -p "$2/$id-Traps/src"
        echo "$planted" >>"$2/$id-Traps/src/kernels.cu"
        echo "$id $problem $case $trap"
    done < <(traps_for "$1")
}

# uncaught_traps BACKEND FOLDER: plants and grades the traps, and prints those that did not fail their
# cases.
uncaught_traps() {
    local planted id problem case trap verdict
    planted=$(plant "$1" "$2/class") || return
    # shellcheck disable=SC2046 # names have no spaces
    compose "$2" traps $(cut -d ' ' -f 2 <<<"$planted" | uniq)
    cugrade grade --course "$2" --assignment traps --submissions "$2/class" --results "$2/results" \
        --backend "$1" --no-timing >"$2/log" 2>&1 || cat "$2/log"
    while read -r id problem case trap; do
        verdict=$(sql "$2/results" "SELECT verdict FROM case_results WHERE student_id = '$id'
                                    AND problem = '$problem' AND case_name = '$case'")
        [[ $verdict =~ ^(wrong_answer|cuda_error|crashed)$ ]] ||
            echo "$problem's $trap in $case: ${verdict:-no such case}"
    done <<<"$planted"
}
