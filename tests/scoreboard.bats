#!/usr/bin/env bats
# The reports: what each shows, and to whom.

load helpers
load gradebook
load reports

setup() {
    make_course
}

@test "grades.csv and grades.json agree with the database, and a pending grade is blank" {
    graded ann 1
    graded bob 2 big=wrong_answer
    evidence kth busy_host review
    hand_in cat
    ta score
    same "$(raw grades.csv)" "$(printf '\xEF\xBB\xBF' && printf '%s\r\n' \
        student_id,name,status,cases_passed,cases_total,base,bonus,deductions,total,rank,provisional,excused,late_days,findings,pseudonym,gpu,sample,kth,attention,team \
        'ann,ANN,graded,6,6,100,10,0,110,1,,,0,,p-ann,H100,,60,50,' \
        'bob,BOB,graded,5,6,90,5,0,95,2,,,0,review busy_host,p-bob,H100,,45,50,' \
        'cat,CAT,pending,0,6,,,,,,,,0,,p-cat,,,,,')"
    same "$(jq -c '.students[1] | [.total, .verdicts["kth/big"], .verdicts["kth/small"],
                   .times["kth/timed"].rank, .findings[0].rule]' "$RESULTS/grades.json")" \
        '[95,"wrong_answer","passed",2,"busy_host"]'
    same "$(jq -c '.students[2] | [.total, .verdicts]' "$RESULTS/grades.json")" '[null,{}]'
}

@test "make scoreboard needs the database alone, and gives the same reports again" {
    graded ann 1
    ta score
    local moved="$BATS_TEST_TMPDIR/it's \$here"
    mkdir "$moved"
    cp "$RESULTS/grades.db" "$moved"
    rm -r "$COURSE"
    make -C "$ROOT" -o all scoreboard BUILD="$BUILD" RESULTS="$moved"
    diff -r -x lock -x manifest "$RESULTS" "$moved"
}

@test "the public page names nobody, orders ties by pseudonym and shows no student's text" {
    graded id-one 1 small=wrong_answer
    evidence kth secret_rule review
    graded id-two 1 small=wrong_answer
    enrol id-absent
    ask "UPDATE pseudonyms SET pseudonym = CASE student_id WHEN 'id-one' THEN 'Zany Yak'
             WHEN 'id-two' THEN 'Able Ant' ELSE 'Missing Moth' END;
         UPDATE verdicts SET detail = 'secret', warning = 'secret', output = 'secret';
         UPDATE runs SET build_log = 'secret', host = 'secret', detail = 'secret'"
    ta score
    same "$(ls -A "$RESULTS/public")" $'index.html\nspeed-4.html'
    run grep -rliE 'id-(one|two|absent)|secret|Missing Moth|n=8|tar\.gz' "$RESULTS/public"
    same "$output" ''
    same "$(grep -ho 'data-who="[A-Z]' "$RESULTS"/public/* | cut -c11 | tr -d '\n')" AZAZAZ
}

@test "of a hidden case a student gets name, verdict and time, and staff get the rest" {
    graded ann 1.5 small=wrong_answer big=crashed wide=needs_gpu
    ask "UPDATE verdicts SET detail = 'detail of ' || case_name, warning = 'warning of ' || case_name,
                             output = 'output of ' || case_name;
         INSERT INTO profiles VALUES (1, 'kth', 'timed', 1, 0.25, 0.125, 0.125, 987654)"
    ta score
    ask "UPDATE case_versions SET shape = 'shape of ' || name"
    ta scoreboard
    ta export gradescope --insist
    ta export autolab --insist
    contains "$(report feedback/ann.html)" '1 hidden case crashed'
    contains "$(report feedback/ann.html)" 'Hidden cases: 1 big'
    contains "$(report feedback/ann.html)" '1.500 ms'
    for part in shape detail warning output; do
        contains "$(report feedback/ann.html)" "$part of small"
        contains "$(raw staff/students/ann.html)" "$part of big"
    done
    run grep -rlE ' of (big|timed|wide)|987654' "$RESULTS"/{feedback,public,exports,grades.json}
    same "$output" ''
}

@test "feedback adds up the points, and splits the time beside the staff's on the same GPU" {
    staff_solution 0.5
    gpu=A100 staff_solution 7
    graded ann 2 plain=timed_out
    evidence kth busy_host review
    ask "INSERT INTO profiles SELECT run_id, problem, case_name, 0.6 * median_ms, 0.2 * median_ms,
                                     0.15 * median_ms, 0.05 * median_ms, 1 FROM timings;
         UPDATE runs SET build_log = 'warning: tile is never used'"
    ta score
    ta adjust ann --points 2.5 --reason 'clear comments'
    local page
    page=$(report feedback/ann.html)
    contains "$page" 'scoreboard as p-ann'
    contains "$page" 'clear comments +2.50'
    contains "$page" 'Total 87.50'
    contains "$page" 'evidence of busy_host'
    contains "$page" 'attention: 1 case ran out of time −25.00'
    contains "$page" 'warning: tile is never used'
    contains "$page" "4.00 × their 0.5000 ms"
    contains "$page" 'Kernels 1.20 ms 0.300 ms Copies 0.400 ms 0.100 ms Allocation 0.300 ms 0.075 ms Host code 0.100 ms 0.025 ms'
}

@test "times from another model of GPU are neither plotted nor ranked with the class's" {
    staff_solution 0.5
    gpu=A100 staff_solution 7
    graded ann 1
    graded bob 2
    gpu=A100 graded cat 0.123
    ta score
    same "$(grep -o '<g data-who="[^"]*' "$RESULTS/public/index.html" | cut -d'"' -f2 | xargs)" 'p-ann p-bob'
    contains "$(report public/index.html)" "staff's median 0.5000 ms"
    lacks "$(report public/index.html)$(report public/speed-4.html)" '0.123'
    contains "$(report feedback/cat.html)" 'No rank: it was timed on A100, and the class on H100'
}

@test "an emulated result and the sample class are marked wherever they show" {
    gpu='' graded ann 1 timed=needs_gpu
    ask "INSERT OR REPLACE INTO settings VALUES ('samples', 1)"
    ta score
    run ta scoreboard
    contains "$output" '  provisional'
    contains "$output" '1 sample student'
    for page in public/index feedback/ann; do
        contains "$(raw $page.html)" '>provisional</span>'
        contains "$(report $page.html)" 'Sample class'
    done
    contains "$(report public/index.html)" '1 p-ann provisional 100.00'
    contains "$(raw grades.csv)" ',provisional,,0,,p-ann,,sample,'
    same "$(jq -c '[.samples, .students[0].provisional]' "$RESULTS/grades.json")" '[true,true]'
}

@test "names, logs and sources stay text, whatever bytes they hold" {
    graded ann 1
    graded 'b#b?' 2
    ask "UPDATE roster_rows SET name = iif(student_id = 'ann', '=1+1', '<script>\"x\", {{title}}');
         UPDATE runs SET build_log = '</pre><script>' || CAST(x'efbc' AS TEXT) || 'cut';
         UPDATE sources SET path = '<script>.cu', content = CAST(x'd6d0cec400ff0d0a' || '<script>' ||
             replace(hex(zeroblob(20000)), '00', x'b0' || 'x') || 'the end' AS BLOB)"
    ta score
    contains "$(raw grades.csv)" "ann,'=1+1,"
    contains "$(raw grades.csv)" 'b#b?,"<script>""x"", {{title}}",'
    contains "$(raw feedback/ann.html)" '&lt;/pre&gt;&lt;script&gt;cut'
    contains "$(raw 'feedback/b#b?.html')" '<bdi>&lt;script&gt;&quot;x&quot;, {{title}}</bdi>'
    lacks "$(cat "$RESULTS"/feedback/*)" '<script>'
    find "$RESULTS" -name '*.html' -exec iconv -f UTF-8 -t UTF-8 -o /dev/null {} +
}

@test "a huge source is never loaded, and a note stands in its place" {
    [[ -x /usr/bin/time ]] || skip "needs GNU time"
    mkdir -p "$COURSE/kernels/quiz"
    code='int mine();' graded ann 1
    ta score
    ask "INSERT INTO sources VALUES (1, 'data.h', zeroblob(200000000))"
    for command in scoreboard sources; do
        /usr/bin/time -f %M -o "$BATS_TEST_TMPDIR/kib" \
            "$BUILD/cugrade" $command --course "$COURSE" --results "$RESULTS"
        (($(cat "$BATS_TEST_TMPDIR/kib") < 100000))
    done
    contains "$(report staff/students/ann.html)" '200000000 bytes'
    same "$(raw exports/sources/submissions/ann.cpp)" \
        $'int mine();\n// A file of 200000000 bytes is left out: it is too large.'
}

@test "a team is one entry in public, in the plots and in the figures" {
    enrol ann Owls
    enrol bob Owls
    graded ann 1
    evidence kth busy_host review
    graded cat 2 small=wrong_answer
    ta score
    ta adjust bob --points 4 --reason 'did the most'
    same "$(grep -ho '<[a-z]* data-who="[^"]*' "$RESULTS"/public/* | tr -d '<"' | xargs)" \
        'tr data-who=p-ann tr data-who=p-cat g data-who=p-ann g data-who=p-cat tr data-who=p-ann tr data-who=p-cat'
    contains "$(report public/index.html)" 'Entries 2 Median points 99.50 Most points 114.00'
    contains "$(report public/index.html)" '1 p-ann 114.00'
    contains "$(report public/speed-4.html)" '1 p-ann 1.000 ms 1.020 ms 1.000 ms – 2 p-cat 2.000 ms'
    lacks "$(cat "$RESULTS"/public/*)" Owls

    ta excuse ann --reason ill
    contains "$(report public/speed-4.html)" '1 p-ann 1.000 ms'
    contains "$(report public/index.html)" 'Entries 2'
}

@test "each member of a team has their own pages and row, which name the team" {
    enrol ann '=<Owls>'
    enrol bob '=<Owls>'
    graded ann 1
    graded cat 2
    ta score
    ta adjust bob --points -4 --reason 'missed the demo'
    for page in feedback/{ann,bob}; do
        contains "$(report "$page.html")" 'team =&lt;Owls&gt;'
    done
    lacks "$(report feedback/cat.html)" team
    contains "$(report feedback/bob.html)" 'missed the demo'
    lacks "$(report feedback/ann.html)" 'missed the demo'
    same "$(cut -d, -f1,9,10,20 "$RESULTS/grades.csv" | tail -n +2 | tr -d '\r')" \
        $'ann,110,1,\'=<Owls>\nbob,106,1,\'=<Owls>\ncat,105,2,'
    same "$(jq -c '[.students[].team]' "$RESULTS/grades.json")" '["=<Owls>","=<Owls>",""]'
}

@test "a run of older cases is counted against those cases" {
    graded ann 1
    ta score
    printf '%s\n' '[kth/new]' 'type = int' 'n = 8' 'k = 2' >>"$CASES/hidden.ini"
    ta score
    contains "$(report feedback/ann.html)" 'kth 4 of 4 checked cases passed'
    contains "$(report feedback/ann.html)" '1 hidden case is newer than this result −8.33 points until checked'
}

@test "only public/ is open to others" {
    graded ann 1
    umask 022
    ta score
    ta export gradescope
    cd "$RESULTS"
    same "$(find . -mindepth 1 -perm /o=rwx ! -name grades.db | sort | xargs)" './public ./public/index.html ./public/speed-4.html'
}

@test "reports are replaced whole, and a former student's pages go" {
    graded ann 1
    enrol bob
    ta score
    ln "$RESULTS/feedback/ann.html" "$BATS_TEST_TMPDIR/open-in-a-reader"
    echo mine >"$RESULTS/feedback/notes.txt"
    ask "DELETE FROM roster_rows WHERE student_id = 'bob'; UPDATE roster_rows SET name = 'Renamed'"
    ta score
    same "$(cd "$RESULTS" && find feedback staff/students -type f | sort | xargs)" \
        'feedback/ann.html feedback/notes.txt staff/students/ann.html'
    contains "$(raw feedback/ann.html)" Renamed
    lacks "$(cat "$BATS_TEST_TMPDIR/open-in-a-reader")" Renamed
}

@test "reports do not wait for a writer, nor show what it has not committed" {
    graded ann 1
    ta score
    cd "$RESULTS"
    rm grades.csv
    PATH=$BUILD:$PATH sqlite3 grades.db "BEGIN IMMEDIATE; UPDATE students SET name = 'Uncommitted'" \
        '.system cugrade scoreboard --results .'
    contains "$(raw grades.csv)" 'ann,ANN'
}

@test "the table lines up with Chinese names, and keeps control characters from the terminal" {
    graded ann 1
    graded bob 2 big=crashed
    evidence attention cpu_only violation
    graded cat 4
    ask "UPDATE roster_rows SET name = '李雷' WHERE student_id = 'ann'"
    ta score
    ask "UPDATE students SET name = char(27) || '[2J' || printf('%.30c', 'x') WHERE id = 'cat'"
    LC_ALL=C run ta scoreboard
    same "$(head -4 <<<"$output")" "\
Rank  ID   Name                      Status  kth  attention  Bonus   Total  Notes
   1  ann  李雷                      graded  4/4        2/2  10.00  110.00
   2  cat  ?[2Jxxxxxxxxxxxxxxxxxxx…  graded  4/4        2/2   3.33  103.33
   3  bob  BOB                       graded  3/4        2/2   6.67   46.67  violation: cpu_only"
}

@test "the table of a large class has the leaders and those who need attention" {
    "$ROOT/tests/fixtures/made-up-class.sh" "$BATS_TEST_TMPDIR/large" 60
    run cugrade scoreboard --results "$BATS_TEST_TMPDIR/large"
    contains "$output" 's0023  Sample Student 23  pending'
    contains "$output" 'violation: gpu-work'
    contains "$output" '60 sample students: 54 graded'
    contains "$output" "$((60 - $(grep -c ' s00' <<<"$output"))) more are in the reports"
    ((${#lines[@]} < 25))
}
