#!/usr/bin/env bats
# A TA's and a student's everyday commands, through make, on a small assignment.

load helpers
load programs

setup_file() {
    export CLASS="$BATS_FILE_TMPDIR/hand ins" RESULTS="$BATS_FILE_TMPDIR/it's \$results"
    export SOLUTION="$BATS_FILE_TMPDIR/my work"
    hand_in "$SOLUTION" honest honest
    mkdir "$CLASS"
    cd "$CLASS" || return
    on_rules submit --id 16337001 --name '李 雷' --src "$SOLUTION" >"$BATS_FILE_TMPDIR/submit.log"

    # As students save files: a BOM, CRLF and a GBK comment. Only kth is there, and it is wrong.
    printf '\xef\xbb\xbf// \xd6\xd0\xce\xc4\r\n%s\r\n%s\r\n%s\r\n%s\r\n' '#include "../tester/utils.h"' \
        'template <typename T> T kthLargest(const std::vector<T> &v, size_t) { return v[0] - 1e6; }' \
        'template int kthLargest(const std::vector<int> &, size_t);' \
        'template float kthLargest(const std::vector<float> &, size_t);' >2-Half.cu
    printf 'int x\xef\xbc\x9b\n' >3-Typo.cu
    on_rules grade --submissions "$CLASS" --results "$RESULTS"
}

on_rules() {
    cugrade "$1" --course "$ROOT/tests/course" --assignment rules --backend emulator "${@:2}"
}

@test "submit packs ID-NAME.tar.gz with the headers, lists it and checks it" {
    same "$(tar --quoting-style=literal -tzf "$CLASS/16337001-李 雷.tar.gz" | grep -c '^16337001-李 雷/src/.*\.cuh\?$')" 4
    contains "$(cat "$BATS_FILE_TMPDIR/submit.log")" "16337001-李 雷/src/kernels.cu"
    contains "$(cat "$BATS_FILE_TMPDIR/submit.log")" "2 passed, 0 failed, 1 could not be checked"
}

@test "the contract's three views answer in the sqlite3 shell" {
    same "$(sql "$RESULTS" "SELECT student_id, name, status, cases_passed, cases_total, base, bonus,
                                   deductions, total, rank FROM grades ORDER BY 1 LIMIT 1")" \
        "16337001|李 雷|graded|4|7|100.0|0.0|0.0|100.0|1"
    same "$(sql "$RESULTS" "SELECT student_id, problem, case_name, verdict, median_ms, rank, detail
                            FROM case_results WHERE student_id = '16337001' AND case_name = 'tiny'
                            ORDER BY problem LIMIT 1")" "16337001|attention|tiny|passed|||"
    same "$(sql "$RESULTS" "SELECT student_id, problem, rule, severity, detail <> '' FROM findings
                            WHERE student_id = '2'")" "2||archive_format|deduction|1"
}

@test "a file with a BOM, CRLF and GBK is graded, and a missing function costs only its problem" {
    same "$(about 2 kth/tiny verdict) $(about 2 attention/tiny verdict)" "wrong_answer not_built"
}

@test "a compile error is kept as the compiler gave it, and the feedback stays valid UTF-8" {
    same "$(sql "$RESULTS" "SELECT status FROM grades WHERE student_id = '3'")" build_failed
    contains "$(iconv -f UTF-8 -t UTF-8 "$RESULTS/feedback/3.html")" "error: expected a &quot;;&quot;"
}

@test "a run records the archive, the cases, the flags, the toolkit and the device" {
    run sql "$RESULTS" "SELECT archive_sha256, length(cases_version), flags, toolkit, r.gpu
                        FROM runs r JOIN grades ON run_id = id WHERE student_id = '16337001'"
    contains "$output" "$(sha256sum <"$CLASS/16337001-李 雷.tar.gz" | cut -c-64)|16|-std=c++17 -O2"
    contains "$output" "|CUDA 1"
    contains "$output" "|emulator"
}

@test "a second grading skips what has not changed, and says first that it has no GPU" {
    has_gpu && skip "needs a machine without a GPU"
    run cugrade grade --course "$ROOT/tests/course" --assignment rules --submissions "$CLASS" \
        --results "$RESULTS"
    contains "$output" "No usable GPU"
    contains "$output" "Nothing has changed"
    same "$(sql "$RESULTS" "SELECT count(*) FROM runs")" 3
}

# bats test_tags=long
@test "changed points need no new run, and a changed case does" {
    cp -r "$ROOT/tests/course" "$RESULTS" "$BATS_TEST_TMPDIR"
    local results=$BATS_TEST_TMPDIR/${RESULTS##*/} cases=$BATS_TEST_TMPDIR/course/cases/rules
    again() {
        on_rules grade --course "$BATS_TEST_TMPDIR/course" --submissions "$CLASS" --results "$results"
    }
    sed -i 's/^\[problem kth\]/&\npoints = 10/' "$cases/assignment.ini"
    again
    same "$(sql "$results" "SELECT max(total), (SELECT count(*) FROM runs) FROM grades")" "60.0|3"
    sed -i 's/^k = 7$/k = 8/' "$cases/public.ini"
    again
    same "$(sql "$results" "SELECT count(*), count(DISTINCT cases_version) FROM runs")" "6|2"
}

# bats test_tags=long
@test "naming another source compiles that file, and does not recall the first one's object" {
    cd "$BATS_TEST_TMPDIR"
    cp -r "$ROOT/tests/course" .
    mkdir -p class/5-Two/src
    cp "$CLASS/2-Half.cu" class/5-Two/src/kernels.cu
    cp "$CLASS/3-Typo.cu" class/5-Two/src/other.cu
    on_rules grade --course course --submissions class --results results
    same "$(sql results 'SELECT status FROM grades')" graded
    sed -i 's|^\[assignment\]|&\nsource = src/other.cu|' course/cases/rules/assignment.ini
    on_rules grade --course course --submissions class --results results
    same "$(sql results 'SELECT status FROM grades')" build_failed
}

@test "replay shows staff a hidden case's shape and mistake, the same each time" {
    run cugrade replay --course "$ROOT/tests/course" --results "$RESULTS" --backend emulator \
        --save "$BATS_TEST_TMPDIR/inputs" 2 kth/ordinary
    same "$status" 1
    contains "$output" "n=16384"
    contains "$output" "$(about 2 kth/ordinary detail)"
    same "$(stat -c %s "$BATS_TEST_TMPDIR/inputs/input-0.bin")" 65536
}

# bats test_tags=long
@test "a regrade is only proposed" {
    run cugrade regrade --course "$ROOT/tests/course" --results "$RESULTS" --backend emulator 2
    same "$status $(sql "$RESULTS" "SELECT count(*) FROM runs WHERE state = 'proposed'")" "0 1"
}

@test "make passes a path with spaces, a quote and a dollar sign as it is" {
    rm "$RESULTS/grades.csv"
    make -C "$ROOT" scoreboard BUILD="$BUILD" RESULTS="$RESULTS"
    contains "$(cat "$RESULTS/grades.csv")" "李 雷"
}

@test "make takes RESULTS from the environment, but not NAME" {
    RESULTS=$BATS_TEST_TMPDIR/elsewhere run make -C "$ROOT" scoreboard BUILD="$BUILD"
    contains "$output" "no results in '$BATS_TEST_TMPDIR/elsewhere'"
    NAME=laptop run make -C "$ROOT" submit BUILD="$BUILD" ID=1
    contains "$output" "say who you are"
}

@test "selfcheck names a failed case, its shape, and expected against got" {
    run on_rules selfcheck --src "$CLASS/2-Half.cu" --verbose
    same "$status" 1
    contains "$output" "nvcc -std=c++17"
    contains "$output" $'kth/tiny: wrong_answer'
    contains "$output" "shape: type=int n=20 k=7"
    [[ $output =~ expected\ [0-9-]+,\ got\ [0-9-]+ ]]
    contains "${lines[-1]}" "0 passed, 2 failed, 1 could not be checked"
}

@test "submitting the unchanged starter is a warning, and the archive is still written" {
    cd "$BATS_TEST_TMPDIR"
    run cugrade submit --id 7 --name Nobody --backend emulator
    same "$status" 0
    contains "$output" "Warning: this is the unchanged starter"
    tar -tzf 7-Nobody.tar.gz 7-Nobody/src/kernels.cu
}

@test "make help and cugrade --help list what there is" {
    run make -C "$ROOT" help
    contains "$output" "make grade"
    contains "$output" "SUBMISSIONS="
    contains "$("$BUILD/cugrade" --help)" selfcheck
    contains "$("$BUILD/cugrade" grade --help)" "--no-sandbox"
}
