#!/usr/bin/env bats
# One submission commits every fault, each in a case of its own. TEST_BACKEND=gpu runs it there.

load helpers
load programs

setup_file() {
    export RESULTS=$BATS_FILE_TMPDIR/results
    has_backend || return 0
    hand_in "$BATS_FILE_TMPDIR/class/1-Faulty" misbehaves honest
    grade_for misbehaviour "$BATS_FILE_TMPDIR/class" "$RESULTS" --no-timing
}

setup() {
    need_backend
}

# ends_as CASE VERDICT PART_OF_THE_DETAIL
ends_as() {
    contains "$(about 1 "kth/$1" "verdict || ': ' || detail")" "$2: "
    contains "$(about 1 "kth/$1" detail)" "$3"
}

@test "no fault changes the verdict of the case after it" {
    same "$(sql "$RESULTS" "SELECT verdict, warning, count(*) FROM verdicts
                            WHERE case_name GLOB 'after-*' OR case_name = 'hidden'
                            GROUP BY 1, 2")" "passed||18"
}

@test "a signal, an exception and exit(0) are crashes that say which" {
    ends_as segfault crashed "Segmentation fault"
    ends_as abort crashed "Aborted"
    ends_as exception crashed "thrown on purpose"
    ends_as exit-zero crashed "exited with status 0 before the function returned"
}

@test "an endless loop times out, but the emulator leaves an endless kernel to a GPU" {
    ends_as endless-host-loop timed_out "more than 3 s"
    if [[ $BACKEND == gpu ]]; then
        ends_as endless-kernel timed_out "more than 3 s"
    else
        ends_as endless-kernel needs_gpu ""
    fi
}

@test "a CUDA error that ends the program, or that explains a wrong answer, is the verdict" {
    ends_as sticky-error cuda_error ""
    ends_as third-card cuda_error "cudaErrorInvalidDevice"
    ends_as wrong-with-error-left cuda_error "invalid"
}

@test "a right answer with a CUDA error left behind passes with a warning" {
    same "$(about 1 kth/right-with-error-left verdict)" passed
    same "$(about 1 kth/right-with-error-left "warning <> ''")" 1
}

@test "each limit is named when it is passed" {
    ends_as endless-printing crashed "printed more than 1 MiB"
    ends_as memory-hog out_of_memory "more than 768 MiB"
    ends_as device-memory-hog out_of_memory "cudaErrorMemoryAllocation"
    ends_as thread-hog crashed "more than 128 processes and threads"
}

@test "a runner can neither start a process nor shrink the shared memory" {
    ends_as child-process crashed "status 3"
    ends_as shrinks-shared-memory crashed "status 3"
    same "$(pgrep -cfx 'sleep 24.125')" 0
}

@test "changing the input does not make a wrong answer right" {
    ends_as changes-its-input wrong_answer "expected"
}
