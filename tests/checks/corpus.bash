# Builds and judges the programs of tests/checks/. It needs emulator/build.bash.

CORPUS=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# build_checked NAME: $PROGRAMS/NAME, as `cugrade run` would build it.
build_checked() {
    compile_to_ptx "$CORPUS/$1.cu" --extended-lambda &&
        cc -I"$GRADER_SOURCES" -c "$GRADER_SOURCES/harness/alone.c" -o "$PROGRAMS/$1-alone.o" &&
        link_emulated "$1" "$PROGRAMS/$1.o" "$PROGRAMS/$1-alone.o"
}

# marked_lines PROGRAM: FILE:LINE for each line whose comment has the program's name.
marked_lines() {
    (cd "$CORPUS" && grep -nE "[^ ] +//( [a-z_]+)* $1( [a-z_]+)*\$" ./*.cu* | cut -d: -f1,2 | cut -c3-)
}

# flaws_of_report BINARY NAME RULE WORDS: runs a program, and prints what is amiss with its report.
flaws_of_report() {
    local report status=0 line lines reports
    report=$(timeout 60 "$PROGRAMS/$1" "$2" 2>&1) || status=$?
    reports=$(grep '^cugrade: ' <<<"$report" | grep -v '^cugrade: \(note\|the checks found\)' || true)
    if [[ $3 == right ]]; then
        [[ $status == 0 && ! $reports ]] || echo "$2 is right, but ends with $status: $report"
        return
    fi
    [[ $status == 1 && $reports == "cugrade: $3: "* && $reports != *$'\n'* && $report == *"$4"* ]] ||
        echo "$2 should get one report, of $3 with '$4', and ends with $status: $report"
    lines=$(marked_lines "$2")
    for line in ${lines:-a-marked-line}; do
        grep -qwF "$line" <<<"$reports" || echo "$2 is reported without $line: $report"
    done
}

# flaws_of_reports BINARY PATTERN: the same for all its programs whose rule fits.
flaws_of_reports() {
    local name rule words
    while read -r name rule words; do
        # shellcheck disable=SC2053
        [[ $rule != $2 ]] || flaws_of_report "$1" "$name" "$rule" "$words"
    done < <("$PROGRAMS/$1")
}
