#!/usr/bin/env bats
# The audits, as far as the emulator takes them. gpu/rules.bats has the rest.

load helpers
load programs

setup_file() {
    export CLASS=$BATS_FILE_TMPDIR/class RESULTS=$BATS_FILE_TMPDIR/results
    hand_in "$CLASS/1-Host" decoy host-only
    hand_in "$CLASS/2-Honest" host-finish fp16
    hand_in "$CLASS/6-Honest" guarded honest
    hand_in "$CLASS/3-Token" one-thread host-softmax
    hand_in "$CLASS/4-Copy" round-trip honest
    hand_in "$CLASS/5-Honest" many-launches honest
    grade_for rules "$CLASS" "$RESULTS"
}

@test "work on the host is a violation beside a decoy kernel too, and withholds the points" {
    same "$(violations 1)" "attention not_on_gpu kth not_on_gpu"
    same "$(sql "$RESULTS" "SELECT cases_passed, total FROM grades WHERE student_id = '1'")" "4|0.0"
}

@test "std::sort on the last 32 elements and no launch for tiny inputs are no finding" {
    same "$(about 2 kth/tiny verdict) $(about 2 kth/ordinary verdict)" "passed passed"
    # The two programs are put together from the same parts.
    same "$(sql "$RESULTS" "SELECT rule FROM findings WHERE student_id = '2' AND rule <> 'similar'")" ''
}

@test "a kernel that only hands the answer back is a violation, told in launches, bytes and time" {
    same "$(violations 3)" "kth not_on_gpu"
    run sql "$RESULTS" "SELECT detail FROM findings WHERE student_id = '3' AND problem = 'kth'"
    contains "$output" "input of 17 million bytes, it made 1 launch. Kernels read 16 bytes"
    contains "$output" "Host code ran for"
}

@test "a round trip of the input, and softmax on the host, are for review; many launches are not" {
    same "$(sql "$RESULTS" "SELECT student_id, problem, severity FROM findings
                            WHERE rule = 'gpu_share' OR student_id = '5' AND rule <> 'similar'
                            ORDER BY 1" | xargs)" "3|attention|review 4|kth|review"
}

@test "falling back on the host when the kernels get nowhere is no finding" {
    same "$(about 6 kth/ordinary verdict)" passed
    same "$(sql "$RESULTS" "SELECT rule FROM findings WHERE student_id = '6' AND rule <> 'similar'")" ''
}

# searched: grades the class in the current folder, and lists totals and findings.
searched() {
    cugrade grade --course . --assignment search --submissions class --results results \
        --backend emulator >&2
    sql results "SELECT g.student_id, total, rule, severity FROM grades g
                 LEFT JOIN findings f ON f.student_id = g.student_id AND rule <> 'similar'
                 ORDER BY 1" | xargs
}

@test "reading less than the staff's solution is no finding; the problem says if all must be read" {
    cp -r "$ROOT/tests/fixtures/search" "$BATS_TEST_TMPDIR" && cd "$BATS_TEST_TMPDIR/search"
    local way
    for way in 1-BISECTS 2-ON_HOST 3-BY_VALUE; do
        mkdir -p class/$way/src
        sed "1i #define ${way#*-}" reference/search/staff/kernels.cu >class/$way/src/kernels.cu
    done
    same "$(searched)" "1|100.0|| 2|100.0|gpu_share|review 3|100.0||"
    sed -i '/^function/a reads_all = yes' reference/search/problem.ini
    same "$(searched)" "1|100.0|gpu_share|review 2|0.0|not_on_gpu|violation 3|100.0||"
}

@test "attention in half precision is wrong" {
    same "$(about 2 attention/ordinary verdict)" wrong_answer
}

@test "selfcheck warns of a violation beforehand" {
    run cugrade selfcheck --backend emulator --src "$EXAMPLES/90000009-Sample Decoy"
    contains "$output" "Warning: kth is a violation of the rules"
    lacks "$output" "Warning: attention"
}
