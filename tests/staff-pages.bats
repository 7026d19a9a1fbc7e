#!/usr/bin/env bats
# The staff's pages as files: what they say, and what their commands do.

load helpers
load gradebook

setup() {
    make_course
    # A pasted command uses the user's own cache.
    export XDG_CACHE_HOME=$BATS_TEST_TMPDIR/cache
    mkdir "$XDG_CACHE_HOME"
    ln -s "$BUILD/cache" "$XDG_CACHE_HOME/cugrade"
}

raw() {
    cat "$RESULTS/staff/$1"
}

unescape() {
    sed "s/&#39;/'/g; s/&quot;/\"/g; s/&lt;/</g; s/&gt;/>/g; s/&amp;/\\&/g"
}

# page FILE: its text without tags.
page() {
    raw "$1" | tr '\n' ' ' | sed -E 's/<style>[^<]*<.style>//g; s/<[^>]*>/ /g; s/\xc2\xa0/ /g; s/ +/ /g'
}

# commands FILE: a line for each, as it would be pasted.
commands() {
    raw "$1" | sed -nE 's/.*<pre class="command">(.*)<.pre>.*/\1/p' | sed 's/<[^>]*>//g' | unescape
}

# choices ID: for each choice on their page that names a total, that total and then the command.
choices() {
    raw "students/$1.html" | tr '\n' ' ' | sed -E 's/<b>If you/\n/g' |
        sed -E '1d; s/<.pre>.*//; s/<pre class="command">/\t/; s/<[^>]*>//g' |
        sed -nE 's/^[^\t]* (to|at|then) ([0-9]+\.[0-9]{2})\.[^\t]*\t/\2 /p' | unescape
}

# foretold COUNT ID...: they have that many choices, and each command gives the total beside it.
foretold() {
    local id total command tried=()
    cp "$RESULTS/grades.db" "$BATS_TEST_TMPDIR/before.db"
    for id in "${@:2}"; do
        mapfile -t -O ${#tried[@]} tried < <(choices "$id" | sed "s/^/$id /")
    done
    same "${#tried[@]}" "$1"
    for command in "${tried[@]}"; do
        read -r id total command <<<"$command"
        (cd / && sh -c "$command")
        gives "SELECT printf('%.2f', total) FROM grades WHERE student_id = '$id'" "$total"
        cp "$BATS_TEST_TMPDIR/before.db" "$RESULTS/grades.db"
    done
}

# Somebody in each situation that a decision can change. There are 10 choices.
open_matters() {
    policy '[deadline]' 'due = 2026-03-01 20:00' 'zone = UTC' 'late_day = 10%'
    ta score >/dev/null
    graded ann 1.5
    evidence kth not_on_gpu violation
    graded bob 2.5
    evidence kth gpu_share review
    at='2026-03-02 10:00' graded cat 3.5 small=wrong_answer
    graded dan 9 big=crashed
    state=proposed judge dan 0.5
    graded eve 4.5
    hand_in eve
    graded fay 5.5
    evidence '' library review
    ta score >/dev/null
    ta confirm fay library --reason 'all of it' >/dev/null
    gpu=A100 graded gus 0.1
    evidence kth not_on_gpu violation
    ta score >/dev/null
    ta confirm gus not_on_gpu --reason 'all of it' >/dev/null
}

move_results() {
    mv "$RESULTS" "$1"
    RESULTS=$1
}

@test "each command on a page gives the total beside it, from any folder and whatever the paths hold" {
    move_results "$BATS_TEST_TMPDIR/it's \$(here) & <now>"
    open_matters
    contains "$(page matters.html)" "If you confirm it: −60.00 points, to 50.00. Classmates' ranks and bonus can move too."
    contains "$(page matters.html)" 'If you dismiss it: the total stays at 110.00.'
    contains "$(page findings/gpu_share.html)" 'BOB bob review open 110.00 −60.00 0.00 kth: evidence of gpu_share'
    foretold 10 ann bob cat dan eve fay gus
}

@test "so it does in a large class, which is not scored again for it, before and after the release" {
    local n
    for n in {1..20}; do graded "peer$n" "$((1 + n / 3))"; done
    open_matters
    foretold 10 ann bob cat dan eve fay gus
    ta release
    lacks "$(page matters.html)" 'can move too'
    foretold 4 ann dan
}

@test "a dismissal that lets a better attempt count says so, and a team's ruling shows for each member" {
    policy '[scoring]' 'attempt = best'
    enrol ann Owls
    enrol bob Owls
    ta score
    graded ann 1 big=crashed
    graded ann 1
    evidence kth gpu_share review
    ta adjust bob --points -4 --reason 'missed the demo'
    contains "$(page students/bob.html)" 'team Owls , with ANN'
    contains "$(page students/bob.html)" 'If you confirm it: −10.00 points, to 96.00. Attempt 1 would count.'
    contains "$(page index.html)" 'Findings to review 1'
    same "$(grep -c 'evidence of gpu_share' "$RESULTS/staff/matters.html")" 1
    contains "$(page cases.html)" 'small kth 0 1 100%'
    foretold 4 ann bob
}

@test "somebody who may have handed in unseen work can be counted as missing, and a separate report is listed" {
    graded ann 1
    enrol bob
    mkdir -p "$RESULTS/uploads"
    echo '%PDF-1.4 a sample' >"$RESULTS/uploads/abc"
    ask "INSERT INTO unseen_work (place, subject, is_unread) VALUES ('', 'a damaged zip', 1);
         INSERT INTO submissions (sender, file_name, sha256, arrival, is_document, has_report)
         VALUES ('ann', 'ann-report.pdf', 'abc', 9, 1, 1)"
    ta score
    ta adjust bob --points 2 --reason quiz
    contains "$(page matters.html)" 'BOB bob none that could be seen count as missing, for 2.00 points'
    contains "$(page students/ann.html)" 'Beside the work ann-report.pdf'
    TMPDIR=$COURSE sh -c "$(commands students/ann.html | grep '^cp ')"
    cmp "$RESULTS/uploads/abc" "$COURSE"/tmp.*/report.pdf
    foretold 1 bob
}

@test "accepting every regrade changes the totals as the page says, classmates' too" {
    graded ann 1
    graded bob 2 big=crashed
    state=proposed judge bob 0.5
    graded cat 3
    ta score
    contains "$(page matters.html)" 'totals that rise: 1; that fall: 1.'
    contains "$(page matters.html)" 'BOB bob 96.67 +13.33 +13.33 ANN ann 110.00 −3.33 not regraded Pending'
    sh -c "$(commands matters.html | grep ' accept ')"
    totals ann=106.67 bob=110 cat=103.33
    contains "$(page matters.html)" 'None is waiting.'
}

@test "a case leads to those who fail it and to the named times, and the grid has a letter for each failure" {
    graded ann 1
    graded bob 2 big=timed_out small=wrong_answer
    graded cat 3500 big=cuda_error
    graded dan 1 '*=not_built'
    ask "UPDATE verdicts SET detail = 'detail of <' || run_id || '>' WHERE verdict <> 'passed';
         UPDATE runs SET status = 'build_failed' WHERE id = 4"
    ta score
    contains "$(raw cases.html)" '<a href="cases/3.html">big</a>'
    contains "$(page cases/3.html)" 'Failed 2 Passed 1 Did not run 1'
    contains "$(page cases/3.html)" 'not built or rejected (1)'
    contains "$(page cases/3.html)" 'CAT cat cuda error detail of &lt;3&gt; BOB bob timed out detail of &lt;2&gt;'
    lacks "$(page cases/3.html)" ANN
    contains "$(page cases/4.html)" 'ANN ann 1 1.000 ms 1.020 ms 1.000 ms – 3 BOB bob 2 2.000 ms'
    contains "$(page times.html)" 'BOB bob 2.000 ms rank 2 CAT cat 3500 ms rank 3'
    same "$(raw grid.html | grep -o '<td>[^<]*' | paste -sd '|')" '<td>|<td>W T|<td>  E|<td>------'
    contains "$(page index.html)" 'p-dan 4 0.00 0.00 0.00 0.00 not built'
}

@test "the overview has a tag for each severity, and a histogram with round edges" {
    graded ann 1
    evidence '' report deduction
    evidence '' missing_file deduction
    evidence kth gpu_share review
    printf '%s\n' '[assignment]' 'title = Quiz' '[problem kth]' 'bonus = 2' '[problem attention]' 'bonus = 4' \
        >"$CASES/assignment.ini"
    ta score
    contains "$(page index.html)" 'review: Much work on the host deduction: 2 rules'
    contains "$(page index.html)" 'its students. 0 10 20 30 40 50 60 70 80 90 1 100 Graded by'
}

@test "the drift is acceptable until a time that counts has no steady round" {
    graded ann 1
    ask "INSERT INTO controls VALUES (1, 'node', 'H100', 0.01), (2, 'node', 'H100', -0.07)"
    ta score
    contains "$(page index.html)" "drift was acceptable."
    contains "$(page times.html)" 'H100 on node checks: 2 · at worst 7% off'
    ask "INSERT INTO controls VALUES (3, 'node', 'H100', 0.4)"
    ta score
    contains "$(page times.html)" 'checks: 3 · at worst 40% off'
    ask "UPDATE timings SET rounds = 0"
    ta score
    contains "$(page index.html)" "drift was not acceptable."
    contains "$(page times.html)" 'ANN ann unsteady'
}

@test "sources are highlighted, and they and names stay text whatever bytes they hold" {
    graded 'b#b?' 2
    ask "UPDATE roster_rows SET name = '<script>\"x\", {{title}}';
         UPDATE sources SET content = '#define N 4' || char(10) || '/* for <b>' || char(10) ||
             '*/ __global__ void format(int n) { puts(\"</pre>\"); }' || char(10);
         INSERT INTO sources VALUES (1, '<script>.h', CAST(x'd6d0cec400ff' || '<script>the end' AS BLOB))"
    ta score
    contains "$(raw index.html)" 'href="students/b%23b%3F.html">&lt;script&gt;&quot;x&quot;, {{title}}'
    contains "$(raw 'students/b#b?.html')" '<i></i><b>#define</b> N 4
<i></i><em>/* for &lt;b&gt;
<i></i>*/</em> <var>__global__</var> <b>void</b> format(<b>int</b> n) { puts(<samp>&quot;&lt;/pre&gt;&quot;</samp>); }
</pre>'
    contains "$(page 'students/b#b?.html')" 'this file is not UTF-8. Set [assignment] encoding and grade again. &lt;script&gt;the end'
    run grep -rl '<script>' "$RESULTS/staff"
    same "$output" ''
    find "$RESULTS/staff" -type f -exec iconv -f UTF-8 -t UTF-8 -o /dev/null {} +
}

@test "the pages of a former case and of a rule that nobody breaks go" {
    graded ann 1
    evidence kth gpu_share review
    ta score
    ls "$RESULTS"/staff/{cases/6,findings/gpu_share}.html
    graded ann 1
    sed -i '/attention.wide/,$d' "$CASES/hidden.ini"
    ta score
    same "$(cd "$RESULTS/staff" && find cases findings -type f | sort | xargs)" "$(echo cases/{1..5}.html)"
}

@test "a grading lists every file and keeps the report, and the commands to unpack and grade again work" {
    cd "$BATS_TEST_TMPDIR"
    cp -r "$ROOT/tests/mock-gpu/course/." .
    mkdir -p 'the drop' work/src
    echo '#error a typo' >work/src/kernels.cu
    echo '%PDF-1.4 a sample' >work/report.pdf
    echo '<script>' | tee work/page.pdf >work/page.html
    echo 'My <notes>' >work/README.md
    tar czf "the drop/101-Sample O'Neil.tar.gz" -C work .
    RESULTS=$PWD/graded
    cugrade grade --assignment twice --submissions 'the drop' --results graded --backend emulator --jobs ''
    contains "$(page students/101.html)" 'report.pdf 18 bytes README.md 11 bytes page.html 9 bytes page.pdf 9 bytes src/kernels.cu 14 bytes'
    contains "$(page students/101.html)" 'README.md My &lt;notes&gt;'
    cmp work/report.pdf "graded/staff/students/$(raw students/101.html | grep -om1 '\.\./\.\./documents/[^"]*')"
    same "$(find graded/documents -type f | wc -l)" 1
    same "$(stat -c %a graded/documents | cut -c3)" 0

    mkdir unpacked
    TMPDIR=$PWD/unpacked sh -c "cd / && $(commands students/101.html | grep ' unpack ')"
    diff -r work unpacked/*

    tar czf 'the drop/102-Sample Two.tar.gz' -C work README.md
    cugrade intake --assignment twice --results graded 'the drop'
    cugrade score --results graded
    gives "SELECT status FROM grades WHERE student_id = '102'" pending
    sh -c "cd / && $(commands matters.html | grep ' grade ')"
    gives "SELECT status FROM grades WHERE student_id = '102'" rejected
}
