#!/usr/bin/env bats
# Sources that are not UTF-8, from the upload to the grade. unit/recode_test.c has the finer cases.

load helpers

COURSE=$BATS_TEST_DIRNAME/mock-gpu/course

# student ID-NAME ENCODING LINE...: a solution in plain C++ whose function starts with these lines.
student() {
    printf '%s\r\n' 'int factor = 1;' 'void twice(const int *in, int *out, int n) {' "${@:3}" \
        'while (n--) out[n] = factor * in[n]; }' | iconv -f UTF-8 -t "$2" >"drop/$1.cu"
}

grade() {
    cugrade grade --assignment twice --submissions drop --results results --backend emulator
}

grades() {
    sql results 'SELECT name, status, base FROM grades ORDER BY student_id' | xargs
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir drop
}

@test "no student loses points to an encoding, and stating it grades those who wait" {
    cp -r "$COURSE/." .
    sed -i '/^title/a gpu_rules = no' cases/twice/assignment.ini
    student 101-Comment Big5 '// 加倍' 'factor = 2;'
    student 102-Wrong Big5 '// 加倍'
    student 103-Backslash Big5 '// 成功' 'factor = 2;'
    student 104-String Big5 'factor = sizeof "完成" ? 2 : 0;'
    run grade
    contains "$output" 'src/kernels.cu is not UTF-8 text; save it as UTF-8, or set [assignment] encoding'
    same "$(grades)" 'Comment|graded|100.0 Wrong|graded|0.0 Backslash|pending| String|pending|'

    run cugrade selfcheck --assignment twice --backend emulator --src drop/103-Backslash.cu
    contains "$output" 'Warning: the compiler may misread your code'

    sed -i '/^title/a encoding = Big5' cases/twice/assignment.ini
    grade
    same "$(grades)" 'Comment|graded|100.0 Wrong|graded|0.0 Backslash|graded|100.0 String|graded|100.0'
    grep -q 成功 results/staff/*/103.html
    cugrade handout --assignment twice --output handout.tar.gz
    contains "$(tar xzOf handout.tar.gz twice/cugrade/cases/twice/assignment.ini)" 'encoding = Big5'
}

@test "a whole program and its Makefile are read under the stated encoding" {
    mkdir -p cases/sort-program drop/101-Wide/sources
    sed '/^\[requirements\]/,/^$/d; s/^\[assignment\]/&\ngpu_rules = no\nencoding = UTF-16/' \
        "$ROOT/cases/sort-program/assignment.ini" >cases/sort-program/assignment.ini
    printf '[sort/empty]\nn = 0\n' >cases/sort-program/public.ini
    cd drop/101-Wide/sources
    iconv -t UTF-16 "$ROOT/tests/fixtures/sort-faults.c" >body.inc
    echo '#include "body.inc"' | iconv -t UTF-16 >hw3_cuda.cu
    printf 'all:\n\tcc -x c -DFAULT=\\"None\\" -o hw3_cuda hw3_cuda.cu\nclean:\n\trm hw3_cuda\n' |
        iconv -t UTF-16 >Makefile
    cd ../../..
    contains "$(cugrade selfcheck --assignment sort-program --backend emulator --src drop/101-Wide)" \
        '1 passed, 0 failed'
}
