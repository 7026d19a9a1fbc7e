#!/usr/bin/env bats
# Marking by a rubric, comments on lines, shares, extensions and appeals, through the commands.
# shellcheck disable=SC2016 # the backquotes are Markdown's

load helpers
load gradebook

setup() {
    make_course
    rubric
}

# rubric LINE...: the example of docs/marking.md, and these lines.
rubric() {
    policy "$(sed -n '/^```ini/,/^```$/{/^```$/q;/^```/!p}' "$ROOT/docs/marking.md")" "$@"
}

page() {
    sed 's/<[^>]*>/ /g' "$RESULTS/$1.html" | tr -s ' \n' ' '
}

class() {
    code=$'int a;\r\n  int <b>;\r\nint c;' graded ann 1
    graded bob 1
    ta score >/dev/null
}

@test "items come to a mark within its maximum, and the pages show their words and that maximum" {
    class
    ta mark ann style --items magic,comments --comment 'See line 2.'
    ta mark ann report --items method
    ta mark bob Style --items none
    ta mark bob report --items method,figures,praise --points 9,5
    gives 'SELECT student_id, points, items FROM marks' 'ann|2.0|comments,magic' 'ann|6.0|method' \
        'bob|5.0|none' 'bob|9.5|method,figures,praise'
    totals ann=118 bob=124.5
    adds_up
    contains "$(page feedback/ann)" 'style The kernels need comments (-2) Magic numbers (-1) See line 2. +2.00 of 5'
    contains "$(page feedback/ann)" 'of 100, plus up to 15 in marks from the staff'
    contains "$(page feedback/ann)" 'report: 6 of 10 in the staff&#39;s marks −4.00'
    contains "$(page staff/students/bob)" '+9.50 of 10'
    contains "$(ta history ann)" 'mark style [comments,magic] +2: See line 2.'
    ta mark ann style --items magic,comments,dead
    contains "$(ta mark ann style --undo --by eve)" '0 [comments,magic,dead] -> none'
    totals ann=116 bob=124.5
    refuses "45 is more than the maximum of 5 for 'style'" mark ann style --points 45
    refuses "[rubric style] has no item 'tabs'" mark ann style --items tabs
    refuses "[marks] has no criterion 'demo'" mark ann demo --items none
    refuses 'or else --undo alone' mark ann style
}

@test "marks follow a change of their items' points, and stay as given if an item is lost" {
    class
    ta mark ann style --items magic
    ta mark bob style --items magic --points 3
    sed -i 's/^magic *= -1/magic = -0.5/' "$CASES/assignment.ini"
    ta score
    totals ann=114.5 bob=113
    sed -i '/^magic/d' "$CASES/assignment.ini"
    contains "$(ta score)" "[rubric style] has no item 'magic', so the marks that use it stay as they were"
    gives 'SELECT points, comment FROM marks' '4.0|Magic numbers (-1)' '3.0|Magic numbers (-1)'
}

@test "a spreadsheet's comment keeps a mark's items, and its points replace them" {
    class
    ta mark ann style --items magic
    ta mark bob style --items magic
    printf '%s\n' id,label,points,comment 'ann,style,,Tidy' 'bob,style,1,' >"$BATS_TEST_TMPDIR/marks.csv"
    contains "$(ta marks "$BATS_TEST_TMPDIR/marks.csv")" '4 [magic] -> 1'
    gives 'SELECT student_id, points, items FROM marks' 'ann|4.0|magic' 'bob|1.0|'
}

@test "a mistake in the rubric is named with its line" {
    class
    local line
    while IFS='|' read -r line message; do
        policy '[marks]' 'style = 5' '[rubric style]' "$line"
        refuses "assignment.ini:8: $message" score
    done <<'END'
magic = 1 Magic numbers|magic: '1' must be points with their sign
magic = -10% Magic numbers|magic: '-10%' must be points with their sign
magic = -1|magic: the item needs words
two words = Fine|two words: an item's name must be one word
[rubric demo]|[rubric demo] needs its most points in [marks]
END
}

@test "a comment on a line reaches its student only after the release, and goes with the upload" {
    class
    ta comment ann kernels.cu:2 --text 'Name <this>' --by eve
    ta comment ann 3 --text Gone
    ta comment ann 3 --undo
    refuses 'kernels.cu has no line 4' comment ann 4 --text x
    refuses "'nels.cu' names no single source of ann's work that counts, which has: kernels.cu" \
        comment ann nels.cu:1 --text x
    contains "$(page staff/students/ann)" 'Name &lt;this&gt;'
    lacks "$(page feedback/ann)" 'Name &lt;this'
    ta release
    contains "$(page feedback/ann)" 'kernels.cu 2 int &lt;b&gt;; Name &lt;this&gt;'
    lacks "$(page feedback/ann)$(page feedback/bob)" Gone
    ta move ann --to bob --reason 'it is his'
    gives 'SELECT student_id, line, decided_by FROM line_comments' 'bob|2|eve'
    lacks "$(page feedback/ann)" 'Name &lt;this'
}

@test "the class is dealt out evenly, a team as one, and marked work stays in its share" {
    local id
    enrol cy pair
    enrol di pair
    enrol absent
    for id in ann bob cy ed flo gus; do graded "$id" 1; done
    same "$(ta share eve max | tail -2 | xargs)" 'eve 0 of 3 marked max 0 of 3 marked'
    gives "SELECT count(DISTINCT marker) FROM scores WHERE student_id IN ('cy', 'di')" 1
    ta mark ann style --points 0
    ta mark ann report --items none
    same "$(ta shares eve | xargs)" 'ann marked cy to mark flo to mark'
    graded hal 1
    same "$(ta share max max zoe | tail -3 | xargs)" 'eve 1 of 1 marked max 0 of 4 marked zoe 0 of 2 marked'
    ta share eve --student di
    same "$(ta shares eve | xargs)" 'ann marked cy to mark'
    same "$(ta share eve --afresh | tail -1 | xargs)" 'eve 1 of 7 marked'
}

@test "an extension can be undone, and never shortens a deadline" {
    rubric '[deadline]' 'due = 2026-03-01 20:00' 'zone = UTC' 'late_day = 10'
    at='2026-03-04 19:00' class
    ta extend ann --until '1 day' --reason ill
    ta extend ann --until 2026-03-04 --reason 'still ill'
    totals ann=110 bob=80
    contains "$(ta history ann)" 'extend to 2026-03-04 23:59:59 UTC: still ill'
    ta extend ann --undo --reason slip
    totals ann=90 bob=80
    sed -i 's/^due = .*/due = 2026-03-05/' "$CASES/assignment.ini"
    ta score
    totals ann=110 bob=110
    refuses 'before the deadline itself' extend bob --until 2026-03-02 --reason x
    refuses 'bob has no extension to take back' extend bob --undo --reason x
}

@test "an appeal and its answer are their student's alone, and the newest answer holds" {
    enrol ann pair
    enrol cy pair
    class
    refuses 'not released' appeal ann --reason early
    ta release
    refuses 'ann has not appealed' answer ann --reason x
    ta appeal ann --reason 'I was <ill>'
    contains "$(ta appeals)" $'ann ANN appealed:\n    I was <ill>\n1 open appeal.'
    contains "$(page staff/matters)" 'I was &lt;ill&gt;'
    ta answer ann --reason No --by eve
    ta answer ann --reason 'Get well' --by max
    same "$(ta appeals)" '0 open appeals.'
    gives 'SELECT student_id, answer, answered_by FROM appeals' 'ann|Get well|max'
    contains "$(page feedback/ann)" 'Get well'
    lacks "$(page feedback/cy)" 'I was'
}

@test "marks, comments, shares, extensions and appeals follow their student to another id" {
    rubric '[deadline]' 'due = 2026-03-01' 'zone = UTC'
    class
    ta mark ann style --items magic
    ta comment ann 1 --text Good
    ta share eve --student ann
    ta extend ann --until '2 days' --reason ill
    ta release
    ta appeal ann --reason Why
    ta answer ann --reason Because
    # The roster's id was a slip, which only the upload's name can bridge.
    ask "INSERT INTO rosters VALUES (2, 9, 'other', 'UTC', 1);
         INSERT INTO roster_rows (roster_id, line, student_id, name, login)
         VALUES (2, 1, 'a17', 'ANN', 'ann'), (2, 2, 'bob', 'BOB', '')"
    ta score
    gives "SELECT student_id, marker, date(due_at, 'unixepoch'), points, c.comment, answer
           FROM scores JOIN marks USING (student_id) JOIN line_comments c USING (student_id)
           JOIN appeals USING (student_id)" 'a17|eve|2026-03-03|4.0|Good|Because'
}
