#!/usr/bin/env bats
# The server's queue with real judging, on a mock GPU.

load helpers
load server
load mock-gpu/machine

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mock_machine machine 1
    mock_course
    printf '%s\n' '[twice/open]' 'n = 32' 'timed = yes' >>cases/twice/public.ini
    printf '%s\n' id,name 101,Ann 102,Bob 103,Cat >roster.csv
    # The objects that one test compiles serve the next.
    mkdir -p results/twice "$BATS_FILE_TMPDIR/cache"
    ln -s "$BATS_FILE_TMPDIR/cache" results/twice/cache
    export no_proxy='*'
}

teardown() {
    stop_server
    mock_machine_remove
}

gives() {
    same "$(sql results/twice "PRAGMA busy_timeout = 20000; $1" | sed 1d | paste -sd ' ')" "$2"
}

@test "make submit prints the receipt and the public verdicts; times, board and hidden cases follow" {
    start_server --roster roster.csv --drift 1000
    mock_student work 101 Good
    run make -f "$ROOT/mk/commands.mk" --eval all: submit CUGRADE="$BUILD/cugrade" BUILD="$BUILD" \
        ASSIGNMENT=twice SRC="work/101-Sample Good.cu" LINK="$(link_of 101)"
    same "$status" 0
    contains "$output" "SHA-256 $(sha256sum <twice.tar.gz | cut -c -64)"
    contains "$output" $'passed        twice/few\n  passed        twice/open\n2 of 2 public cases passed'
    lacks "$output$(cat server.log)" "$(token_of 101)"

    eventually gives "SELECT cases_passed, total FROM grades WHERE student_id = '101'" '4|110.0'
    gives 'SELECT case_name, median_ms > 0 FROM practice_verdicts' 'few| open|1'
    contains "$(visit 101 /a/twice/practice-board)" \
        "class=\"own\"><td class=\"number\">1</td><td class=\"wrap\">$(sql results/twice \
            "SELECT pseudonym FROM students WHERE id = '101'")"
    contains "$(visit 101 /a/twice/receipts/1)" '<span>twice/open</span><b>'

    # Neither the practice nor the grading is done again.
    stop_server KILL
    contains "$(cugrade grade --assignment twice)" 'Nothing has changed'
    gives 'SELECT count(*) FROM runs WHERE submission_id; SELECT state FROM queue' '1 done'
}

# bats test_tags=long
@test "a restart loses no turn, and the timed data stays secret even from code that prints it" {
    printf '%s\n' '[scoring]' 'attempt = first' '[deductions]' 'archive_format = 0' >>cases/twice/assignment.ini
    start_server --roster roster.csv --no-judging
    # It passes only on the data that it could have seen.
    cat - reference/twice/staff/kernels.cu >spy.cu <<'END'
#define FIRST if (n == 32) { static int calls; printf("saw %d\n", in[0]); if (calls++) return; }
END
    mock_student . 102 Typo
    echo '// The first.' >first.cu
    send 101 twice first.cu
    send 102 twice '102-Sample Typo.cu'
    send 101 twice spy.cu
    stop_server KILL
    # As if the server had been killed at work.
    gives "UPDATE queue SET state = 'running' WHERE receipt_id = 3" ''
    start_server --jobs 1 --drift 1000
    eventually gives 'SELECT state FROM queue ORDER BY receipt_id' 'replaced done done'
    same "$(grep -o 'receipt [0-9]: [a-z0-9_]*' server.log | paste -sd ,)" \
        'receipt 3: 2,receipt 2: build_failed,receipt 3: timed'
    run visit 102 /a/twice/receipts/2
    contains "$output" 'error: #error a typo'
    lacks "$output" 'Wrong kind of archive'
    run visit 101 /a/twice/receipts/3
    contains "$output" 'failed when it was timed on secret data (wrong answer)'
    gives "SELECT count(*) FROM practice_verdicts WHERE output LIKE '%saw%saw%' OR detail LIKE '%expected%'
           UNION ALL SELECT count(*) FROM practice_times" '0 0'

    # The upload that lost its turn is still the first attempt.
    eventually gives "SELECT attempt, status FROM grades WHERE student_id = '101'" '1|build_failed'

    sed -i 's/^archive_format = 0/archive_format = 2/' cases/twice/assignment.ini
    eventually gives 'SELECT trim(priced_rules) FROM upload_rules' archive_format
    contains "$(visit 102 /a/twice/receipts/2)" 'Wrong kind of archive'
}
