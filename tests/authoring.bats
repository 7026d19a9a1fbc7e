#!/usr/bin/env bats
# A TA's own assignment: cugrade new, make validate and cugrade expect, from an installed copy.

load helpers
load installed
load gradebook

setup_file() {
    start_course
    export VALIDATED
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
    same "$(grep -c '^ok ' <<<"$VALIDATED")" 4
    contains "$VALIDATED" "squares is valid, with 1 sample, as far as the emulator goes"
    same "$(ls results/squares)" validation
}

# from_the_page PART: the code block of the installed page on writing problems that holds PART.
from_the_page() {
    awk -v part="$1" '/^```/ { if (inside && index(block, part)) { printf "%s", block; exit }
                               inside = !inside; block = ""; next }
                      { block = block $0 "\n" }' "$PREFIX/share/doc/cugrade/writing-problems.md"
}

@test "by the page on writing problems, one in float and half takes under 150 lines" {
    mkdir -p cases/scale kernels/scale/src reference/scale/staff
    from_the_page 'const struct problem problem = {' >reference/scale/problem.c
    from_the_page 'cugrade::bind(' >reference/scale/adapter.cpp
    from_the_page '[problem scale]' >cases/scale/assignment.ini
    from_the_page '[scale/example-float]' >cases/scale/public.ini
    sed 's/example-//' cases/scale/public.ini >cases/scale/hidden.ini
    cp "$ROOT/tests/fixtures/scale.cu" reference/scale/staff/kernels.cu
    sed '/^ .*;$/d' reference/scale/staff/kernels.cu >kernels/scale/src/kernels.cu
    (($(cat cases/scale/* reference/scale/*.c* kernels/scale/src/* | wc -l) < 150))
    run course_make validate ASSIGNMENT=scale
    same "$status" 0
    contains "$output" "Starter: 0 of 4 passed"
    contains "$output" "scale is valid"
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
    sed -i 's/x\[i\] = random_bell(seed, i)/x[i] = shape->n == 777 ? 0 : random_bell(seed, i)/' \
        reference/squares/problem.c
    validation_fails
    contains "$output" "an output of zeros passes squares/ragged"
    lacks "$output" "squares/ordinary"
    sed -i 's/^n = 777/&\ntrivial = yes/' cases/squares/hidden.ini
    rm -r reference/squares/staff
    validation_fails
    contains "$output" "ok      no constant"
    contains "$output" "there is no staff solution"
}

@test "validate names the case that the staff solution fails" {
    cp "$SAMPLE/src/kernels.cu" reference/squares/staff
    validation_fails
    contains "$output" "the staff solution fails squares/example-ragged (wrong_answer)"
}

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
