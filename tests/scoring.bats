#!/usr/bin/env bats
# From stored runs and the policy to grades.

load helpers
load gradebook

setup() {
    make_course
}

NEW_YORK=('[deadline]' 'due = 2026-10-31 20:00' 'zone = America/New_York' 'late_day = 10%')

@test "the three views of the contract tell weights, bonus, ranks and every status" {
    graded ann 1
    graded bob 2 big=wrong_answer
    evidence kth busy_host review
    graded cat 1.01 wide=crashed
    graded dan 4
    graded eve 1 '*=not_built'
    ask "UPDATE runs SET status = 'build_failed' WHERE id = 5"
    hand_in fay
    enrol gus
    ta score
    gives "SELECT student_id, name, status, cases_passed, cases_total, base, bonus, deductions,
                  total, rank FROM grades" \
        'ann|ANN|graded|6|6|100.0|10.0|0.0|110.0|1' 'bob|BOB|graded|5|6|90.0|5.0|0.0|95.0|3' \
        'cat|CAT|graded|5|6|75.0|10.0|0.0|85.0|4' 'dan|DAN|graded|6|6|100.0|2.5|0.0|102.5|2' \
        'eve|EVE|build_failed|0|6|0.0|0.0|0.0|0.0|5' 'fay|FAY|pending|0|6|||||' \
        'gus|GUS|missing|0|6|0.0|0.0|0.0|0.0|'
    gives "SELECT student_id, problem, case_name, verdict, median_ms, rank, detail, points, bonus
           FROM case_results WHERE student_id = 'bob' AND problem = 'kth' ORDER BY position" \
        'bob|kth|small|passed||||20.0|0.0' 'bob|kth|empty|passed||||10.0|0.0' \
        'bob|kth|big|wrong_answer||||0.0|0.0' 'bob|kth|timed|passed|2.0|3||10.0|5.0'
    gives "SELECT student_id, problem, rule, severity, detail FROM findings" \
        'bob|kth|busy_host|review|evidence of busy_host'
    adds_up
}

@test "a trivial case scores only beside an ordinary one of its own problem" {
    graded ann 1 empty=passed plain=passed '*=wrong_answer'
    graded bob 1 empty=passed big=passed '*=wrong_answer'
    ta score
    totals ann=25 bob=20
    contains "$(ta explain ann)" 'trivial cases score only beside'
}

@test "the config chooses the curve, and may rank only complete solutions" {
    graded ann 1 big=wrong_answer
    graded bob 2 wide=wrong_answer
    graded cat 3
    policy '[scoring]' 'curve = quadratic' 'rank_complete_only = yes'
    ta score
    gives "SELECT rank, field, bonus, unranked FROM case_results WHERE timed" \
        '||0.0|only those who pass the whole problem are ranked' '1|2|10.0|' '2|2|2.5|'
}

@test "being alone on another model of GPU wins nothing, and the staff solution is not ranked" {
    gpu=B200 graded ann 0.5
    graded bob 1
    graded cat 2
    judge staff 0.1
    contains "$(ta score)" '1 student(s) were timed on B200'
    gives "SELECT bonus, provisional FROM grades" '0.0|1' '10.0|0' '5.0|0'
    gives "SELECT median_ms, gpu FROM staff_times" '0.1|H100'
    policy '[scoring]' 'gpu = B200'
    ta score
    totals ann=110 bob=100 cat=100
}

@test "emulated results are provisional, lose nothing by needs_gpu, and never replace a GPU's" {
    gpu='' graded ann 1 timed=needs_gpu
    gpu='' graded bob 1 timed=needs_gpu big=wrong_answer
    graded cat 1 big=crashed
    gpu='' judge cat 1
    gpu='' graded dan 1 '*=needs_gpu'
    ta score
    gives "SELECT total, bonus, provisional, cases_unchecked FROM grades" \
        '100.0|0.0|1|1' '87.5|0.0|1|1' '100.0|10.0|0|0' '0.0|0.0|1|6'
    contains "$(ta explain dan)" 'its 50 points wait for the 4 cases that could not be checked yet'
    judge ann 1
    ta score
    gives "SELECT run_id FROM counting_runs WHERE student_id = 'ann'" 6
}

@test "a case that is newer than the run earns nothing until it is regraded" {
    graded ann 1 big=wrong_answer
    printf '%s\n' '[kth/new]' 'type = int' 'n = 9' 'k = 1' >>"$CASES/hidden.ini"
    contains "$(ta score)" 'older version of the cases'
    gives "SELECT total, outdated, provisional, cases_total FROM grades" '93.33|1|1|7'
}

@test "a total is provisional while a time that could earn bonus has yet to be taken" {
    graded ann 1
    graded bob 2
    ask "UPDATE verdicts SET unranked = 'It fails when timed.' WHERE run_id = 2 AND case_name = 'timed'"
    graded cat 3 timed=crashed
    ask 'DELETE FROM timings'
    ta score
    gives 'SELECT student_id, provisional_reason FROM grades WHERE provisional' \
        'ann|some cases have not been timed'
    sed -i 's/^\[problem kth\]/&\nbonus = 0/' "$CASES/assignment.ini"
    ta score
    gives 'SELECT count(*) FROM grades WHERE provisional' 0
}

@test "a violation withholds its problem's points and ranks, and a deduction shows even at zero" {
    graded ann 1
    evidence kth cpu_only violation
    graded bob 2
    evidence '' archive_format deduction
    evidence '' missing_report deduction
    graded cat 0.5
    evidence '' clock violation
    evidence '' missing_report deduction
    policy '[deductions]' 'missing_report = 4'
    ta score
    totals ann=50 bob=106 cat=0
    gives "SELECT student_id, rank FROM case_results WHERE rank" 'bob|1'
    gives "SELECT rule, points FROM findings WHERE student_id = 'bob'" \
        'archive_format|0.0' 'missing_report|4.0'
    adds_up
}

@test "identical sources are up for review, and only staff learn whose they are" {
    code=same graded ann 1
    code=same graded bob 1
    graded cat 1
    code=starter graded dan 1 empty=passed '*=wrong_answer'
    code=starter graded eve 1 empty=passed '*=wrong_answer'
    ta score
    gives "SELECT student_id, rule, severity, staff_detail FROM findings" \
        'ann|identical|review|the same as bob' 'bob|identical|review|the same as ann'
    lacks "$(ask "SELECT text FROM explanations WHERE student_id = 'ann'")" bob
    totals ann=110 bob=110 cat=110 dan=0 eve=0
}

@test "lateness follows the wall clock, the grace and extensions" {
    at='2026-11-01 00:10' graded ann 1
    at='2026-11-02 00:30' graded bob 1 # 19:30 the next day, and 24.5 hours on
    at='2026-11-02 01:11' graded cat 1
    at='2026-11-02 01:11' graded dan 1
    at='2026-11-09 00:00' graded eve 0.1
    graded fay 1
    policy "${NEW_YORK[@]}" 'grace_minutes = 10' 'max_late_days = 3' \
        '[extensions]' 'DAN = 2 days' 'nobody = 2026-11-05'
    run ta score
    contains "$output" '[extensions] names nobody, who is not in the class'
    contains "$output" 'nobody has said when the work of 1 student(s) came in'
    gives "SELECT late_days, total FROM grades" '0|110.0' '1|99.0' '2|88.0' '0|110.0' '8|0.0' '0|110.0'
    gives "SELECT detail FROM findings WHERE student_id = 'bob'" \
        '1 day late: due 2026-10-31 20:00:00 EDT, handed in 2026-11-01 19:30:00 EST'
    adds_up
    ta dismiss eve late --reason 'in hospital'
    gives "SELECT total, rank FROM grades WHERE student_id = 'eve'" '110.0|1'
}

@test "a platform's late flag without a time shows, and costs what the config says" {
    graded ann 1
    graded bob 1
    ask "UPDATE submissions SET marked_late = 1"
    policy "${NEW_YORK[@]}" '[extensions]' 'bob = 1 day' '[deductions]' 'marked_late = 50%'
    ta score
    totals ann=55 bob=110
}

@test "the config says which attempt counts, and which must be judged" {
    at='2026-10-29 12:00' graded ann 1 small=crashed
    at='2026-10-30 12:00' graded ann 1
    at='2026-10-31 12:00' graded ann 1 wide=crashed
    at='2026-11-01 12:00' graded ann 1
    local expected rule
    for expected in 'last|4|99.0|4' 'first|1|90.0|1' 'last_on_time|3|85.0|3' 'best|2|110.0|10'; do
        rule=${expected%%|*}
        policy "${NEW_YORK[@]}" '[scoring]' "attempt = $rule"
        ta score
        gives "SELECT '$rule', attempt, total, (SELECT sum(submission_id) FROM wanted_submissions)
               FROM grades" "$expected"
    done
    graded ann 0.5
    graded ann 2
    hand_in ann
    ta score
    gives "SELECT attempt, total, provisional FROM grades" '5|110.0|1'
}

@test "a new attempt that the machine could not judge is pending, not zero" {
    graded ann 1
    hand_in ann
    ask "UPDATE submissions SET trouble = 'nvcc is gone' WHERE id = 2"
    ta score
    gives "SELECT status, total, detail FROM grades" 'pending||nvcc is gone'
}

@test "a mistake in the policy is named with its line, and changes nothing" {
    graded ann 1
    ta score
    policy '[deadline]' 'due = 2026-03-01 12:00' 'zone = America/Gotham'
    refuses "assignment.ini:7: zone: 'America/Gotham' is not a time zone" score
    policy '[deadline]' 'due = 2026-03-01 12:00'
    refuses 'assignment.ini:6: a deadline needs its time zone' score
    policy '[deadline]' 'due = 03/01/2026' 'zone = UTC'
    refuses "assignment.ini:6: due: '03/01/2026' is not a date" score
    policy '[extensions]' 'ann = 2 days'
    refuses "assignment.ini:6: ann: an extension needs the key 'due'" score
    policy "${NEW_YORK[@]}" '[extensions]' 'ann = 2025-11-02'
    refuses 'assignment.ini:10: ann: '"'2025-11-02' is before the deadline" score
    policy '[deductions]' 'archive_format = -5'
    refuses "assignment.ini:6: archive_format: '-5' must be points" adjust ann --points 1 --reason x
    totals ann=110
    gives "SELECT count(*) FROM decisions" 0
}

@test "under the curve speed the staff solution sets the bonus, and no classmate changes it" {
    policy '[scoring]' 'curve = speed'
    graded ann 8
    contains "$(ta score; ta explain ann)" 'the staff solution has no time to measure it against'
    staff_solution 2
    ta score
    gives "SELECT total, provisional FROM grades" '102.5|0'
    graded bob 2.01
    graded cat 0.5
    ta score
    gives "SELECT rank, bonus FROM case_results WHERE timed" '3|2.5' '2|10.0' '1|10.0'
    staff_solution 1
    ta score
    totals ann=102.5 bob=110 cat=110
    adds_up
}
