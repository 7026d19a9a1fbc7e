#!/usr/bin/env bats
# What a student can find out from their own page and from the public board, and what they cannot.

load helpers
load gradebook
load reports

setup() {
    make_course
}

# public_cases N...: more public cases of kth, named after their sizes.
public_cases() {
    local n
    for n; do printf '%s\n' "[kth/n$n]" 'type = int' "n = $n" 'k = 1'; done >>"$CASES/public.ini"
    ta score
}

# says CASE MESSAGE: in the newest run.
says() {
    ask "UPDATE verdicts SET detail = '$2' WHERE case_name = '$1' AND run_id = (SELECT max(id) FROM runs)"
}

# interval LOW HIGH: of the newest run's time.
interval() {
    ask "UPDATE timings SET low_ms = $1, high_ms = $2 WHERE run_id = (SELECT max(id) FROM runs)"
}

@test "failures with one cause are one group, and the groups lose what the problem lost" {
    public_cases 100 300 500 700
    graded ann 1 'n[135]00=cuda_error' n700=wrong_answer big=cuda_error timed=wrong_answer
    says n100 'a bad read in thread 3 at 0x7f00, kernels.cu:1'
    says n300 'a bad read in thread 17 at 0x7fe8, kernels.cu:1'
    says n500 'too many threads'
    ta score
    local page
    page=$(report feedback/ann.html)
    # 50 points among a weight of 9 leave a hundredth over.
    contains "$page" '2 cases ended in a CUDA error −11.11 points In both public ones, and in no public case that passed, n is not 8'
    contains "$page" 'CASE=kth/n100 Lines to look at in kernels.cu 1 ann Other public cases: 1 n300'
    contains "$page" 'Message too many threads Run it make selfcheck CASE=kth/n500 1 hidden case ended'
    contains "$page" 'CASE=kth/n700 Hidden cases: 1 timed'
    same "$(grep -o '−[0-9.]* points' <<<"$page" | tr -dc '0-9.\n' | awk '{ n++; sum += $1 } END { print n, sum }')" \
        "$(ask "SELECT '4 ' || round(max_base - base, 2) FROM problem_results WHERE problem = 'kth'")"
    contains "$page" 'kth/timed no rank Why Only a case that passes is ranked, and this one did not. Bonus 0.00 of 10.00'
}

@test "the next step is the first loss, or a public case that ends as its hidden ones do" {
    public_cases 100 300
    graded ann 1 'n[13]00=crashed' big=crashed timed=crashed
    says n100 'one cause'
    says n300 'another'
    graded bob 1 n100=wrong_answer big=crashed timed=crashed
    graded cat 1 n100=crashed n300=timed_out
    ta score
    contains "$(report feedback/ann.html)" 'is in hidden cases. Reproduce a public one that ends the same way : run this in the handout'"'"'s folder. make selfcheck CASE=kth/n100'
    contains "$(report feedback/bob.html)" 'The failure that cost the most shows only in hidden cases'
    contains "$(report feedback/cat.html)" 'What cost the most kth: 1 case crashed'
    contains "$(report feedback/cat.html)" 'CASE=kth/n100 kth '
}

@test "a page speaks of no cost that was waived, withdrawn, excused or never within reach" {
    policy '[deadline]' 'due = 2026-03-01 20:00' 'zone = UTC' 'late_day = 10%'
    at='2026-03-02 08:00' graded ann 1
    evidence '' archive_format deduction
    graded bob 1
    graded cat 1
    evidence kth not_on_gpu violation
    gpu='' graded dan 1
    evidence kth not_on_gpu violation
    ta score
    ta dismiss ann late --reason ill
    ta withdraw bob --attempt 1 --reason 'not his'
    ta excuse cat --reason ill
    lacks "$(report feedback/ann.html)" 'points late'
    contains "$(report feedback/ann.html)" 'Wrong kind of archive note'
    contains "$(report feedback/bob.html)" 'Next step The staff have withdrawn what you handed in'
    contains "$(report feedback/cat.html)" 'Cost Nothing, since you are excused.'
    contains "$(report feedback/dan.html)" 'withholds its points −50.00'
}

@test "a trivial case that earns nothing is put down to the failures that are the reason" {
    graded ann 1 small=crashed big=crashed timed=crashed
    ta score
    contains "$(report feedback/ann.html)" 'What cost the most kth: 3 cases crashed −50.00 kth: speed bonus not earned −10.00'
}

@test "what a hidden case said or how it is shaped changes no byte of the page" {
    graded ann 1 small=crashed big=crashed timed=crashed
    says small 'one cause'
    says big 'one cause'
    ta score
    local before
    before=$(raw feedback/ann.html)
    says big 'another cause, kernels.cu:1'
    ask "UPDATE verdicts SET warning = 'secret', output = 'secret' WHERE case_name IN ('big', 'wide');
         UPDATE case_versions SET shape = 'type=float n=5' WHERE hidden"
    ta scoreboard
    same "$(raw feedback/ann.html)" "$before"
}

@test "a case that the emulator could not finish is the next step, unless it is too large for it" {
    gpu='' graded ann 1 timed=needs_gpu
    gpu='' graded bob 1 timed=needs_gpu small=needs_gpu
    ta score
    contains "$(report feedback/ann.html)" 'Nothing so far. Next step Your code failed no case. Look again'
    contains "$(report feedback/bob.html)" '2 cases have not been checked yet −25.00 Next step Look into the cases that could not be checked : run this'
}

@test "the command quotes its case, and gives the id where cases differ by student" {
    printf '%s\n' "[kth/it's \$big]" 'type = int' 'n = 9' 'k = 1' >>"$CASES/public.ini"
    ta score
    graded ann 1 'it*=crashed'
    ask "UPDATE runs SET judged_for = 'ann'"
    ta score
    local command
    command=$(sed -n "s/&#39;/'/g; s|^<pre class=\"command\">\(.*\)</pre>$|\1|p" "$RESULTS/feedback/ann.html")
    same "$(eval "printf '%s|' $command")" "make|selfcheck|CASE=kth/it's \$big|ID=ann|"
}

@test "the board and the page show the figure that decides a rank, and the time to beat earns a better one" {
    graded ann 2.2
    interval 2.2 2.26
    graded bob 2.35
    graded cat 2.37
    interval 1.5 3
    graded dan 4
    ta score
    # Cat's median is the higher, and her fastest round counts only as far as 2.194 ms.
    contains "$(report public/speed-4.html)" '1 tied p-cat 2.194 ms 2.611 ms 2.370 ms – 1 tied p-ann 2.200 ms 2.305 ms 2.200 ms – 2 p-bob 2.350 ms 2.397 ms 2.350 ms – 4 p-dan'
    contains "$(report feedback/cat.html)" 'Rank 1 of 4, tied 2.194 ms ranked time range up to 2.611 ms · median 2.370 ms Why Nobody is clearly faster. You share the rank with 1 more. Bonus +10.00'
    contains "$(report feedback/bob.html)" 'Why 1 entry is clearly faster. To beat 2.305 ms for rank 1 Bonus +7.50 , which is 75% of 10.00'
    contains "$(report feedback/dan.html)" 'To beat 2.611 ms for a better rank, 2.305 ms for rank 1'
    graded dan 2.610
    ta score
    contains "$(report feedback/dan.html)" 'Rank 3 of 4'
}

@test "a second slow round carries a range past the limit for one, and the page shows how far" {
    graded bob 2.3
    graded ann 2
    interval 2 3
    ta score
    contains "$(report feedback/bob.html)" 'To beat 2.203 ms for rank 1'
    ask 'UPDATE timings SET second_slowest_ms = 2.35 WHERE high_ms = 3'
    ta score
    contains "$(report feedback/bob.html)" 'Rank 1 of 2, tied'
    contains "$(report feedback/ann.html)" 'range up to 2.397 ms'
}

@test "the page explains the course's own curve, and a rank that the release holds" {
    staff_solution 1
    graded ann 2
    graded bob 4
    policy '[scoring]' 'curve = speed'
    ta score
    contains "$(report feedback/bob.html)" 'Your rank earns nothing.'
    contains "$(report feedback/bob.html)" '1.020 ms for the whole bonus Bonus +2.50 , which is 25% of 10.00'
    policy '[scoring]' 'curve = harmonic' 'bonus_places = 5'
    ta score
    contains "$(report feedback/bob.html)" "earns 1 / r of a case's bonus. Only the first 5 ranks earn any"
    ta release
    graded cat 0.5
    ta score
    contains "$(report feedback/bob.html)" 'Why This rank was fixed when grades were released. Bonus +5.00'
    contains "$(report feedback/ann.html)" 'Why This rank was fixed when grades were released.'
    ta adjust cat --points 1 --reason 'found our typo'
    contains "$(report public/index.html)" '1 p-cat 111.00 1 p-ann 110.00'
}

@test "the board of a class with a violation is that of a class that failed those cases" {
    graded ann 1
    graded bob 2
    evidence kth not_on_gpu violation
    ta score
    cp -r "$RESULTS/public" "$BATS_TEST_TMPDIR/with-violation"
    graded bob 2 small=crashed empty=crashed big=crashed timed=crashed
    ta score
    gives 'SELECT count(*) FROM findings' 0
    diff -r "$BATS_TEST_TMPDIR/with-violation" "$RESULTS/public"
}

@test "copying shows nowhere to a student until staff confirm it, and never says from whom" {
    code=same graded ann 1
    ta score
    local alone
    alone=$(raw feedback/ann.html)
    code=same graded bob 1 timed=crashed
    ta score
    same "$(raw feedback/ann.html)" "$alone"
    ta dismiss ann identical --reason 'a false alarm'
    same "$(raw feedback/ann.html)" "$alone"
    ta export gradescope
    ta export autolab
    run grep -rliE 'identical|copied|alarm' "$RESULTS"/{feedback,public,exports}
    same "$output" ''
    ta confirm ann identical --reason admitted
    contains "$(report feedback/ann.html)" 'Identical code violation The rule What you hand in must be your own work.'
    contains "$(report feedback/ann.html)" 'Your cases earn 0 of 120 points'
    lacks "$(report feedback/ann.html)" bob
}

@test "a character that would turn the text around is replaced, wherever it was stored" {
    graded ann 1
    ta score
    ask "UPDATE students SET name = 'A' || char(8238) || 'n' || char(8297) || 'n – x'"
    ta scoreboard
    contains "$(raw feedback/ann.html)" '<h1><bdi>A�n�n – x</bdi></h1>'
}

@test "every rule that cugrade can find has its words" {
    local rule rules
    rules=$(grep -rhA1 -E 'run_result_add_finding\(|deduct\(result' "$ROOT/grader/"{judge,dispatch} |
        grep -oE '"[a-z_]+"' | tr -d '"' | grep -vxE 'violation|review|deduction' | sort -u)
    contains "$rules" not_on_gpu
    graded ann 1
    for rule in $rules marked_late; do evidence '' "$rule" deduction; done
    ta score
    same "$(grep -c '<dt>The rule' "$RESULTS/feedback/ann.html")" "$(ask 'SELECT count(*) FROM evidence')"
}

@test "the page links to the board at the course's address for it" {
    graded ann 1
    policy '[scoring]' 'board_url = https://example.edu/hw?a=1&b=2'
    ta score
    contains "$(raw feedback/ann.html)" '<a href="https://example.edu/hw?a=1&amp;b=2">scoreboard</a>'
    policy '[scoring]' 'board_url = example.edu/hw'
    refuses "assignment.ini:6: board_url: 'example.edu/hw' must begin with https://" score
}

@test "a case's page is made again when it is lost, and goes when the case ranks nobody" {
    graded ann 1
    ta score
    rm "$RESULTS/public/speed-4.html"
    ta score
    contains "$(report public/speed-4.html)" p-ann
    # Nobody reads what it prints.
    ta excuse ann --reason ill | true
    same "$(ls "$RESULTS/public")" index.html
}

@test "a round that reaches the reports before it is scored reaches the board once it is" {
    graded ann 1
    ta score
    interval 0.95 1
    ta scoreboard
    ta score
    contains "$(report public/speed-4.html)" 'p-ann 0.9500 ms'
}

@test "two processes write the same pages as one" {
    RESULTS=$BATS_TEST_TMPDIR/large
    "$ROOT/tests/fixtures/made-up-class.sh" "$RESULTS" 60
    cp -r "$RESULTS/feedback" "$RESULTS/staff" "$BATS_TEST_TMPDIR"
    local tens
    for tens in '[012]' '[3456]'; do
        # shellcheck disable=SC2086 # it is a pattern
        rm "$RESULTS"/feedback/s00$tens*
        cugrade score --results "$RESULTS"
    done
    diff -r "$BATS_TEST_TMPDIR/feedback" "$RESULTS/feedback"
    diff -r "$BATS_TEST_TMPDIR/staff" "$RESULTS/staff"
}
