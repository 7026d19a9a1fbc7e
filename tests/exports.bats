#!/usr/bin/env bats
# From the results to learning platforms and similarity checkers.

load helpers
load gradebook

CANVAS=$BATS_TEST_DIRNAME/fixtures/canvas-gradebook.csv
MOODLE=$BATS_TEST_DIRNAME/fixtures/moodle-worksheet.csv

setup() {
    make_course
    BOOK="$BATS_TEST_TMPDIR/grade book.csv"
}

# Totals of 110 and 95, and 0 for cat, who handed in nothing.
usual_class() {
    graded ann 1
    graded bob 2 big=wrong_answer
    enrol cat
    scored
}

scored() {
    ask "UPDATE roster_rows SET platform = 'moodle', platform_id = 657000 + unicode(student_id) - 96"
    ta score >/dev/null
}

# filled PLATFORM ORIGINAL SED: the export is the original with just these edits, byte for byte.
filled() {
    diff <(sed "$3" "$2") "$RESULTS/exports/$1.csv"
}

CANVAS_GRADES='/Ann/s/9.50,,/9.50,110.00,/; /Bob/s/EX,12.00/EX,95.00/; /Cat/s/2,,,/2,,0.00,/'
MOODLE_GRADES='/Ann/s/,,120/,110.00,120/; /Bob/s/,12.00,/,95.00,/; /Cat/s/,,120/,0.00,120/'

# from_download PLATFORM GRADEBOOK ANN BOB OPTION...: grades a platform's zip, in which these are the
# names of a correct solution and of an archive without one, and exports the grades.
from_download() {
    local zip=$BATS_TEST_TMPDIR/download.zip
    mkdir "${zip%.zip}"
    cd "${zip%.zip}" || return
    mkdir -p "$(dirname "$3")" "$(dirname "$4")"
    tar czf "$3" -C "$ROOT/submissions/examples/kth-attention/90000002-Sample Ordinary" src
    tar czf "$4" -C "$ROOT" LICENSE
    zip -qr "$zip" .
    rm -r "$RESULTS"
    ta grade --assignment quiz --backend emulator --submissions "$zip" --roster "$2"
    run ta export "$1" "$2" "${@:5}"
    contains "$output" 'NOT EXPORTED, being provisional'
    ta export "$1" "$2" "${@:5}" --insist
}

@test "from a Canvas zip and gradebook to a filled-in gradebook" {
    from_download canvas "$CANVAS" sampleann_3001_207797_hw3.tar.gz \
        samplebob_LATE_3002_207801_hw3-1.tar.gz --column 4757
    gives 'SELECT student_id, status FROM grades ORDER BY 1' '00101|graded' '00102|rejected' '00103|missing'
    filled canvas "$CANVAS" "${CANVAS_GRADES/110/100}; s/95.00,12.00/0.00,12.00/"
}

@test "from a Moodle zip and worksheet to a filled-in worksheet" {
    from_download moodle "$MOODLE" 'Ann Sample_657001_assignsubmission_file/hw3.tar.gz' \
        'Bob Sample_657002_assignsubmission_file/hw3.tar.gz'
    filled moodle "$MOODLE" "${MOODLE_GRADES/110/100}; s/,95.00,/,0.00,/"
}

@test "make export fills in one column of a Canvas gradebook and changes no other byte" {
    usual_class
    cp "$CANVAS" "$BOOK"
    run make -C "$ROOT" -o all export BUILD="$BUILD" RESULTS="$RESULTS" TO=canvas GRADEBOOK="$BOOK" \
        COLUMN='quiz, on gpus'
    same "$status" 0
    contains "$output" $'Replaced a different grade in the gradebook (1):\n  bob'
    contains "$output" "points = 'Quiz, on GPUs (4757)'"
    filled canvas "$CANVAS" "$CANVAS_GRADES"
}

@test "a gradebook keeps its BOM, line ends and semicolons, and gets its own decimal sign" {
    usual_class
    printf '%s\r\n' $'\xEF\xBB\xBFStudent;ID;SIS Login ID;Section;Quiz (1)' 'Points Possible;;;;100,00' \
        '"Sample; Ann";1;ann;A;' ';;;;' 'Bob;2;BOB' >"$BOOK"
    ta export canvas "$BOOK"
    filled canvas "$BOOK" 's/A;\r/A;110,00\r/; s/BOB/BOB;;95,00/'
}

@test "an id that a spreadsheet stripped of its zeros is matched, unless that leaves doubt" {
    graded 00101 1
    scored
    sed 's/,00101,/,101,/' "$CANVAS" >"$BOOK"
    ta export canvas "$BOOK" --column 4757
    filled canvas "$BOOK" '/Ann/s/9.50,,/9.50,110.00,/'
    graded 0101 2
    scored
    refuses ':4: this row fits' export canvas "$BOOK" --column 4757
}

@test "provisional and pending grades stay back, and what the gradebook has is not blanked" {
    graded ann 1
    hand_in bob
    gpu='' graded cat 1
    scored
    run ta export canvas "$CANVAS" --column 4757
    same "$status" 1
    contains "$output" $'or --insist (1):\n  cat'
    contains "$output" 'being pending'
    filled canvas "$CANVAS" '/Ann/s/9.50,,/9.50,110.00,/'
    run ta export canvas "$CANVAS" --column 4757 --insist
    filled canvas "$CANVAS" '/Ann/s/9.50,,/9.50,110.00,/; /Cat/s/2,,,/2,,100.00,/'
}

@test "an excuse goes to Canvas; neither one in Canvas nor a mark for other work is overwritten" {
    graded bob 1
    enrol ann
    graded cat 1
    scored
    ta excuse cat --reason ill
    ta export canvas "$CANVAS" --column HW2 --out-of 10
    filled canvas "$CANVAS" '/Cat/s/2,,,/2,EX,,/'
}

@test "a graded student who has no row is named, and so is one who has two" {
    graded dan 1
    usual_class
    run ta export canvas "$CANVAS" --column 4757
    same "$status" 1
    contains "$output" $'as ROSTER (1):\n  dan'
    sed '/Ann/p' "$CANVAS" >"$BOOK"
    refuses ':5: ann has a row already, on line 4' export canvas "$BOOK" --column 4757
}

@test "a Moodle worksheet is filled in by participant number, comments and all" {
    usual_class
    ta export moodle "$MOODLE"
    filled moodle "$MOODLE" "$MOODLE_GRADES"
}

@test "a worksheet that has a newer upload than the results, or a locked grade, holds that grade back" {
    usual_class
    sed '/Cat/s/Yes,-/Yes,"Monday, 2 March 2026, 7:00 AM"/; /Bob/s/Yes/No/' "$MOODLE" >"$BOOK"
    run ta export moodle "$BOOK"
    same "$status" 1
    contains "$output" $'with this worksheet as ROSTER (1):\n  cat'
    contains "$output" $'in Moodle\'s gradebook (1):\n  bob'
    filled moodle "$BOOK" '/Ann/s/,,120/,110.00,120/'
    ask "UPDATE roster_rows SET submitted_at = strftime('%s', '2026-03-01 21:15') WHERE student_id <> 'cat'"
    run ta export moodle "$MOODLE"
    contains "$output" $'with this worksheet as ROSTER (1):\n  bob'
    filled moodle "$MOODLE" '/Ann/s/,,120/,110.00,120/; /Cat/s/,,120/,0.00,120/'
    ta export moodle "$MOODLE" --columns time=
    filled moodle "$MOODLE" "$MOODLE_GRADES"
}

@test "a grade that Moodle would skip is refused, or capped, split or scaled on request" {
    usual_class
    sed 's/120.00/100.00/' "$MOODLE" >"$BOOK"
    refuses ':2: ann has 110.00 points, and Moodle would skip a grade above 100.00' export moodle "$BOOK"
    [[ ! -e $RESULTS/exports ]]
    grades() {
        ta export moodle "$BOOK" "$@" &>/dev/null
        grep -oE '[0-9.]*,100.00,Yes' "$RESULTS/exports/moodle.csv" | cut -d, -f1 | xargs
    }
    same "$(grades --cap)" '100.00 95.00 0.00'
    same "$(grades --part rest)" '100.00 90.00 0.00'
    same "$(grades --part bonus)" '10.00 5.00 0.00'
    same "$(grades --out-of 20)" '22.00 19.00 0.00'
    ta adjust ann --factor 0.05 --reason 'handed in by somebody else'
    same "$(grades --part rest), $(grades --part bonus)" '0.00 90.00 0.00, 5.50 5.00 0.00'
}

@test "the wrong file, column or platform is refused with the cause" {
    usual_class
    refuses "--column, among 'HW2 (4700)', 'Quiz, on GPUs (4757)'" export canvas "$CANVAS"
    refuses '--column, among' export canvas "$CANVAS" --column 'Final Score'
    refuses 'is no Canvas gradebook' export canvas "$MOODLE"
    refuses 'is no Moodle grading worksheet' export moodle "$CANVAS"
    refuses 'name the gradebook' export moodle
    refuses 'the platforms are' export sakai
    refuses "no student has the id 'zed'" export autolab --id zed
    iconv -t GBK "$CANVAS" >"$BOOK"
    refuses 'not UTF-8' export canvas "$BOOK"
}

@test "Gradescope shows only public cases early, and gets its leaderboard once grades are released" {
    usual_class
    ta export gradescope
    same "$(jq -c '[.visibility, .leaderboard, .output, (.tests[-1].output | contains("95.00  total")),
                    [.tests[] | select(.visibility != "after_published").name]]' \
        "$RESULTS/exports/gradescope/bob.json")" \
        '["after_published",[],"The total and the hidden cases show once grades are published.",true,["kth/small","kth/empty","attention/plain"]]'
    ta release
    ta export gradescope
    same "$(jq -c '[.score, .output_format, ([.tests[].score] | add), ([.tests[].max_score] | add),
                    (.tests[2] | .name, .status, .visibility), .leaderboard[1]]' \
        "$RESULTS/exports/gradescope/bob.json")" \
        '[95,"text",90,100,"kth/big","failed","after_published",{"name":"kth/timed (ms)","value":2,"order":"asc"}]'
    same "$(ta export gradescope --id BOB)" "$(cat "$RESULTS/exports/gradescope/bob.json")"
}

@test "Autolab's last line adds up to the total" {
    usual_class
    ta adjust bob --points 1.5 --reason 'style: good'
    run ta export autolab --id bob
    contains "$output" 'style: good'
    same "$(jq -c . <<<"${lines[-1]}")" \
        '{"scores":{"kth":45,"attention":50,"adjustments":1.5},"scoreboard":[96.5,45,50]}'
}

@test "a result file does not outlive its grade's being held back" {
    gpu='' graded ann 1
    scored
    ta export autolab --insist
    contains "$(cat "$RESULTS/exports/autolab/ann.txt")" Provisional
    refuses 'no grade to export' export autolab
    same "$(ls "$RESULTS/exports/autolab")" ''
}

@test "sources go out as one UTF-8 file a student, less the starter and with their line numbers" {
    local starter=$'// Your solution.\n#include <vector>\n\nint f()\n{\n    // TODO\n\n    return 0;\n}\n\ntemplate int g<int>();'
    mkdir -p "$COURSE/kernels/quiz/src"
    echo "$starter" >"$COURSE/kernels/quiz/src/kernels.cu"
    echo 'The text.' >"$COURSE/kernels/quiz/README.md"
    code=${starter/return 0/return mine()} graded ann 1
    ask "UPDATE sources SET content = x'efbbbf' || replace(content, char(10), char(13, 10));
         INSERT INTO sources VALUES (1, 'a.cuh', 'int mine(); //' || x'b0a1')"
    code='// Your solution.
#include <vector>' graded bob 1
    enrol cat
    scored
    ta sources
    cd "$RESULTS/exports/sources"
    same "$(ls submissions)" ann.cpp
    same "$(cat starter.cpp)" "$starter"
    same "$(grep -n . submissions/ann.cpp | xargs -d '\n')" \
        '4:int f() 5:{ 6:    // TODO 8:    return mine(); 9:} 12:int mine(); //'
    same "$(cat info.csv)" $'filename,id,full_name,created_at,ignored\nstarter.cpp,,,,true\nsubmissions/ann.cpp,ann,ANN,,false'
    mkdir "$COURSE/submissions"
    refuses "is not an export's" sources --output "$COURSE"
}

@test "a team's sources go out once, so that its members are not matched with each other" {
    mkdir -p "$COURSE/kernels/quiz"
    enrol ann Owls
    enrol bob Owls
    graded bob 1
    graded cat 1
    ta score
    run ta sources
    contains "$output" '2 submissions'
    same "$(tail -n +3 "$RESULTS/exports/sources/info.csv" | xargs)" \
        'submissions/ann.cpp,ann,Owls,,false submissions/cat.cpp,cat,CAT,,false'
    same "$(cat "$RESULTS"/exports/sources/submissions/* | xargs)" 'bob cat'
}
