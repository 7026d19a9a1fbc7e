#!/usr/bin/env bats
# A TA's own assignment: cugrade new, make validate and cugrade expect, from an installed copy.

load helpers
load installed
load gradebook

setup_file() {
    start_course
    # Validating builds the handout's cugrade, which is far quicker without optimisation.
    export VALIDATED MAKEFILES=$BATS_FILE_TMPDIR/quick.mk
    printf '%s\n' 'CFLAGS = -O0' 'override EMULATOR_FLAGS = -fPIC -fno-strict-aliasing' >"$MAKEFILES"
    VALIDATED=$(course_make validate ASSIGNMENT=squares)
}

setup() {
    copy_course
    cd "$COURSE" || return
    SAMPLE="submissions/examples/squares/90000001-Sample Rounding"
}

validation_fails() {
    run in_course validate --assignment squares --backend emulator
    same "$status" 1
}

expect_sample() {
    run in_course expect --results results/squares/validation "$SAMPLE"
}

@test "what new lays down is valid, and validating leaves no real results" {
    same "$(grep -c '^ok ' <<<"$VALIDATED")" 5
    contains "$VALIDATED" "ok      the unpacked handout builds, and checks its starter"
    contains "$VALIDATED" "squares is valid, with 1 sample, as far as the emulator goes"
    same "$(ls results/squares)" validation
}

# from_the_page PAGE PART: the code block of an installed page that holds PART.
from_the_page() {
    awk -v part="$2" '/^```/ { if (inside && index(block, part)) { printf "%s", block; exit }
                               inside = !inside; block = ""; next }
                      { block = block $0 "\n" }' "$PREFIX/share/doc/cugrade/$1.md"
}

declare_norms() {
    mkdir -p reference/norms/staff
    from_the_page writing-problems 'function = void row_norms' >reference/norms/problem.ini
    from_the_page writing-problems 'ORACLE_FOR(row' >reference/norms/oracle.c
    from_the_page writing-problems '[norms/example]' >reference/norms/public.ini
    from_the_page writing-problems '[norms/ragged]' >reference/norms/hidden.ini
    cp "$ROOT/tests/fixtures/norms.cu" reference/norms/staff/kernels.cu
}

# bats test_tags=long
@test "by the manual, a problem in two types takes 40 lines and its cases 20, in both styles" {
    declare_norms
    (($(cat reference/norms/{problem.ini,oracle.c} | wc -l) <= 40))
    (($(cat reference/norms/{public,hidden}.ini | wc -l) <= 20))
    contains "$(in_course problems)" "norms          The length of each row (float, half)"
    # Smaller, since constants are tried on every case.
    sed -i 's/2^14/2^4/' reference/norms/hidden.ini
    local style
    for style in host device; do
        in_course new "$style" --from norms --style "$style"
        run course_make validate ASSIGNMENT="$style"
        same "$status" 0
        contains "$output" "Starter: 0 of 12 passed"
        contains "$output" "$style is valid"
        lacks "$output" "note    "
    done
    contains "$(cat kernels/host/src/kernels.cu)" "row_norms(const std::vector<T> &a, std::vector<T> &norms,"
    contains "$(cat kernels/device/src/kernels.cu)" "row_norms(const T *a, T *norms, int rows,"
}

# bats test_tags=long
@test "the manual's problem in C works, and an edit of its data file reaches grades and handout" {
    mkdir -p cases/scale kernels/scale/src reference/scale/{staff,data,hidden} "class/7-Sample/src"
    from_the_page problem-interface 'const struct problem problem = {' >reference/scale/problem.c
    from_the_page problem-interface 'cugrade::bind(' >reference/scale/adapter.cpp
    from_the_page writing-problems '[problem scale]' >cases/scale/assignment.ini
    from_the_page problem-interface '[scale/example-float]' >cases/scale/public.ini
    sed 's/example-//' cases/scale/public.ini >cases/scale/hidden.ini
    tee class/7-Sample/src/kernels.cu <"$ROOT/tests/fixtures/scale.cu" >reference/scale/staff/kernels.cu
    sed '/^ .*;$/d' reference/scale/staff/kernels.cu >kernels/scale/src/kernels.cu
    cp "$ROOT/tests/fixtures/from-file.c" reference/scale
    echo 1 | tee reference/scale/{data/first.txt,other.py,other.ini.bak} >reference/scale/hidden/other.txt
    contains "$(course_make grade ASSIGNMENT=scale SUBMISSIONS=class)" "Sample: 4 of 4 passed"
    echo 2 >reference/scale/data/first.txt
    contains "$(course_make grade ASSIGNMENT=scale SUBMISSIONS=class)" "Sample: 4 of 4 passed"
    contains "$(course_make handout ASSIGNMENT=scale)" "Students get the data file $PWD/reference/scale/data/first.txt"
    same "$(tar -xOzf scale-handout.tar.gz scale/cugrade/reference/scale/data/first.txt)" 2
    lacks "$(tar -tzf scale-handout.tar.gz)" scale/other
    lacks "$(tar -tzf scale-handout.tar.gz)" other.txt
}

@test "new --from writes nothing if a problem is unknown, not declared, named twice or in another style" {
    local before problems
    declare_norms
    before=$(find . | sort)
    for problems in norms,nothing kth squares norms,norms; do
        run in_course new hw --from "$problems"
        same "$status" 2
    done
    contains "$output" "two of the problems have a function called"
    run in_course new hw --from scan --style host
    contains "$output" "are written for \`style = device\`"
    same "$(find . | sort)" "$before"
}

@test "the manual's extension of a library problem loads, whatever the course calls its own problems" {
    mkdir -p reference/{lenient,sgemm}
    from_the_page writing-problems 'extends = ' >reference/lenient/problem.ini
    cp reference/squares/{problem.ini,oracle.c} reference/sgemm
    in_course new hw --from lenient,hgemm
    in_course handout --assignment hw
}

@test "validate names an oracle whose items race, and one that crashes" {
    sed -i 's/h_y\[i\] =/h_y[i \/ 2] +=/' reference/squares/oracle.c
    run in_course validate --assignment squares --backend emulator
    contains "$output" "in squares/example-ordinary, one item of ORACLE_FOR reads or changes"
    sed -i 's/h_y\[i \/ 2\] +=/h_y[i << 40] =/' reference/squares/oracle.c
    validation_fails
    contains "$output" "reference/squares' crashed on squares/example-ordinary (n=16384)"
}

@test "new refuses a name that is taken or unfit, and writes nothing" {
    local before name
    before=$(find . | sort)
    for name in squares kth ../up 'two words' examples ''; do
        run in_course new -- "$name"
        same "$status" 2
    done
    same "$(find . | sort)" "$before"
}

@test "validate names a case that a constant passes, unless that is marked as trivial" {
    sed -i 's/^n = 777/&\nh_x = constant 0/' cases/squares/hidden.ini
    validation_fails
    contains "$output" "an output of zeros passes squares/ragged"
    lacks "$output" "squares/ordinary"
    sed -i 's/^n = 777/&\ntrivial = yes/' cases/squares/hidden.ini
    rm -r reference/squares/staff
    validation_fails
    contains "$output" "ok      no constant"
    contains "$output" "there is no staff solution"
}

# bats test_tags=long
@test "validate names the case that the staff solution fails" {
    cp "$SAMPLE/src/kernels.cu" reference/squares/staff
    validation_fails
    contains "$output" "the staff solution fails squares/example-ragged (wrong_answer)"
}

# bats test_tags=long
@test "validate notices a solution that was left in the starter" {
    mv "$SAMPLE/src/kernels.cu" kernels/squares/src
    rm -r submissions/examples
    validation_fails
    contains "$output" $'FAILED  the starter builds and earns no points\n        it passes squares/example-ordinary'
}

@test "expect names each verdict and finding that differs, and the last pattern decides" {
    expect_sample
    same "$status:$output" 0:
    printf '%s\n' '[sample]' 'violations = squares' '[verdicts]' '*ragged = wrong_answer' \
        '*/example-* = passed' '*timed = passed' >"$SAMPLE/expected.ini"
    expect_sample
    same "$status" 1
    same "$(cut -d: -f2,3 <<<"$output")" " violations: expected squares, got none
 squares/example-ragged: expected passed, got wrong_answer
 squares/ordinary: expected a line in [verdicts], got passed"
}

@test "expect says only the status when that differs, and names a mistake with its line" {
    sed -i 's/= graded/= build_failed/' "$SAMPLE/expected.ini"
    expect_sample
    same "$output" "90000001-Sample Rounding: status: expected build_failed, got graded"
    sed -i 's/^status/state/' "$SAMPLE/expected.ini"
    expect_sample
    same "$status" 2
    contains "$output" "expected.ini:4"
}

@test "expect holds ranks against the stated speeds, and deductions against their rules" {
    make_course
    graded 1 5.0
    graded 2 1.0
    evidence '' archive_format deduction
    mkdir 1-Fast 2-Slow
    printf '%s\n' '[sample]' 'speed = 1' '[verdicts]' '* = passed' >1-Fast/expected.ini
    printf '%s\n' '[sample]' 'speed = 2' '[verdicts]' '* = passed' >2-Slow/expected.ini
    ta score >/dev/null
    run ta expect 1-Fast 2-Slow/
    same "$output" "1-Fast: kth/timed: expected to rank ahead of 2-Slow, got 5.000 ms against 1.000 ms
2-Slow: deductions: expected none, got archive_format: evidence of archive_format"
    sed -i 's/speed = 2/deductions = archive_format/' 2-Slow/expected.ini
    ta expect 1-Fast 2-Slow
}
