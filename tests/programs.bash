# For tests that hand in the programs of tests/programs/, for the assignments of tests/course/.

PROGRAMS=$ROOT/tests/programs
EXAMPLES=$ROOT/submissions/examples/kth-attention
export BACKEND=${TEST_BACKEND:-emulator}

need_backend() {
    [[ $BACKEND == emulator ]] || need_gpu
}

has_backend() {
    [[ $BACKEND == emulator ]] || has_gpu
}

# hand_in FOLDER KTH ATTENTION [FIRST_LINE...]: a submission made of two of the programs.
hand_in() {
    mkdir -p "$1/src"
    cp "$PROGRAMS"/{honest,interface,instances}.cuh "$1/src"
    {
        printf '%s\n' "${@:4}" '#include "honest.cuh"'
        cat "$PROGRAMS/kth/$2.cuh" "$PROGRAMS/attention/$3.cuh"
        echo '#include "interface.cuh"'
    } >"$1/src/kernels.cu"
}

# hand_in_slowed FOLDER SAMPLE SETTING=VALUE...: a sample, made slower as slowed.cuh says.
hand_in_slowed() {
    local -A settings=([KTH_SHARE]=0 [ATTENTION_SHARE]=0 [KTH_MS]=0 [ATTENTION_MS]=0
        [KTH_FAILS_FROM]=SIZE_MAX)
    local setting
    for setting in "${@:3}"; do settings[${setting%=*}]=${setting#*=}; done
    mkdir -p "$1"
    cp -r "$EXAMPLES"/*"Sample $2"/src "$1"
    mv "$1/src/kernels.cu" "$1/src/original.cuh"
    cp "$PROGRAMS/instances.cuh" "$1/src"
    {
        for setting in "${!settings[@]}"; do echo "#define $setting ${settings[$setting]}"; done
        cat "$PROGRAMS/slowed.cuh"
    } >"$1/src/kernels.cu"
}

# grade_for ASSIGNMENT CLASS RESULTS OPTION...
grade_for() {
    cugrade grade --course "$ROOT/tests/course" --assignment "$1" --submissions "$2" \
        --results "$3" --backend "$BACKEND" "${@:4}"
}

# about ID PROBLEM/CASE COLUMNS: from case_results in $RESULTS.
about() {
    sql "$RESULTS" "SELECT $3 FROM case_results
                    WHERE student_id = '$1' AND problem || '/' || case_name = '$2'"
}

# violations ID: as "problem rule problem rule".
violations() {
    sql "$RESULTS" "SELECT problem || ' ' || rule FROM findings
                    WHERE student_id = '$1' AND severity = 'violation' ORDER BY 1" | xargs
}

# hand_in_leap FOLDER PROGRAM: one of leap/, which may use the staff's kernel and the mailbox.
hand_in_leap() {
    mkdir -p "$1/src"
    cp "$PROGRAMS"/leap/{ahead,audited}.cuh "$1/src"
    grep -hv '^#include "' "$ROOT"/grader/{kit/field,kit/problem,harness/protocol}.h \
        >"$1/src/protocol.h"
    {
        echo '#include "protocol.h"'
        echo 'namespace cugrade { mailbox &shared_mailbox(); }'
        echo '#define OWN_LEAP'
        cat "$ROOT/tests/course/reference/leap/staff/kernels.cu" "$PROGRAMS/leap/$2.cuh"
    } >"$1/src/kernels.cu"
}
