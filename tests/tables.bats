#!/usr/bin/env bats
# Rosters, marks and gradebooks through the commands. unit/roster_test.c has the forms of a table.

load helpers
load gradebook

CANVAS=$BATS_TEST_DIRNAME/fixtures/canvas-gradebook.csv

setup() {
    make_course
    cd "$BATS_TEST_TMPDIR" || return
}

# sheet FILE LINE...
sheet() {
    printf '%s\r\n' "${@:2}" >"$1"
}

with_encoding() {
    sed -i "/^title/a encoding = $1" "$CASES/assignment.ini"
}

# example WORDS: the block of docs/tables.md whose fence has these words after its backticks.
example() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$ROOT/docs/tables.md"
}

@test "the manual's roster is read as it says" {
    example csv >class.csv
    same "$(cugrade roster --course "$COURSE" --assignment quiz --show class.csv 2>&1)" \
        "$(example console | sed 1d)"
}

@test "make passes on the answers about a roster's columns and dates" {
    sheet class.csv 'ID,Student ID,Name,Time' '31,70001,Ann,1/3/2026 21:15'
    refuses "--columns 'id=Student ID', or to make ROSTER_COLUMNS=" roster class.csv
    refuses '1 March 2026 or 3 January 2026' roster class.csv --columns id=2
    refuses 'the roles in a roster are: id' roster class.csv --columns points=2
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nprintf "<%%s>" "$@"\n' >shows && chmod +x shows
    local target
    for target in grade fetch; do
        contains "$(make -C "$ROOT" -o all "$target" CUGRADE="$PWD/shows" ROSTER=class.csv \
            ROSTER_COLUMNS='id=Student ID' ROSTER_DATES=dmy)" '<--columns><id=Student ID><--dates><dmy>'
    done
    run ta roster class.csv --columns 'id=Student ID' --dates dmy
    contains "$output" "id = 'Student ID', name = 'Name', time = 'Time'."
    gives "SELECT student_id, datetime(submitted_at, 'unixepoch') FROM roster_rows" \
        '70001|2026-03-01 21:15:00'
}

@test "an id that was stored with an invisible character keeps its work and its marks" {
    graded $'70001\xe2\x80\x8b' 1
    ta score
    sheet marks.csv id,points $'70001\xe2\x80\x8b,2' && ta marks marks.csv
    sheet book.csv 'Student,ID,SIS User ID,Quiz (1)' Ann,31,70001, && ta export canvas book.csv
    contains "$(<"$RESULTS/exports/canvas.csv")" 70001,112.00
    sheet class.csv id,name $'70001\xe2\x80\x8b,Ann' && ta roster class.csv
    totals 70001=112
}

@test "a student who was stored under an address keeps work and marks once the roster gives a number" {
    graded ann@example.org 1
    ta score
    sheet marks.csv id,points ann@example.org,2 && ta marks marks.csv
    sheet class.csv 'Matriculation Number,Name,Email' 70001,Ann,ann@example.org && ta roster class.csv
    totals 70001=112
}

@test "an address stays through a roster that has none, and a team through another spelling" {
    sheet class.csv id,name,login,email,team 007,Ann,ann,ann@example.org,Red 8,Bo,bo@example.org,,Ｒｅｄ. 9,Cy,cy,,
    run ta roster class.csv
    contains "$output" "Teams: 1, of which the largest is 'Ｒｅｄ.' with 2. Students in none: 1."
    sheet class.csv id,name 7,Ann 8,Bo 9,Cy && ta roster class.csv
    gives 'SELECT student_id, email, team FROM emails JOIN grades USING (student_id) ORDER BY 1' \
        '7|ann@example.org|Red' '8|bo@example.org|Red' '9||'
}

@test "marks have the headings, ids and totals of rosters" {
    sheet class.csv id,name,email 00105,Ann,ann@example.org 70002,Bo,bo@example.org
    ta roster class.csv
    sheet marks.csv '学号,姓名,分数,评语' '１０５,样本一,４．５,很好' '="70002",样本二,"3,5",' '合计,,8,'
    run ta marks marks.csv
    contains "$output" "id = '学号', points = '分数', comment = '评语'."
    contains "$output" 'totals or comments: line 4.'
    sheet marks.csv 'E-mail,Report (of 5)' BO@example.org,2
    ta marks marks.csv --column 'Report (of 5)'
    gives 'SELECT student_id, points, comment FROM marks' '00105|4.5|很好' '70002|3.5|' '70002|2.0|'
    sheet marks.csv id,points 1.05E+02,1
    refuses 'marks.csv:2: the id' marks marks.csv
}

@test "marks ask about a second column of points, and about what may be a decimal comma" {
    enrol ann && enrol bob && ta score
    sheet marks.csv id,points,score ann,1,2
    refuses "both 'points' (column 2) and 'score' (column 3)" marks marks.csv
    ta marks marks.csv --columns points=score
    local table
    for table in 'id,points,comment ann,4,5' 'id,points,comment ann,4,5, bob,3,' \
        'id,points,notes ann,4,5' 'id,points,report,comment ann,4,5,2, bob,3,1,'; do
        # shellcheck disable=SC2086
        sheet marks.csv $table
        refuses "marks.csv:2: is '4,5' one number with a decimal comma" marks marks.csv
    done
    gives 'SELECT student_id, points FROM marks' 'ann|2.0'
    sheet marks.csv id,points,comment ann,4.0,5 && ta marks marks.csv
    sheet marks.csv id,points,report bob,4,5 && ta marks marks.csv
    gives 'SELECT student_id, points, comment FROM marks' 'ann|4.0|5' 'bob|4.0|'
}

@test "no mark is lost to a stray quotation mark or a first cell like a comment's, and a loss is no gain" {
    enrol 70001 && enrol 70002 && ta score
    sheet marks.csv id,points,comment '70001,4,"Use a 12" tile' '70002,3,"Good"'
    refuses "marks.csv:2: the quotation mark under 'comment' runs on" marks marks.csv
    sheet marks.csv 学号,扣分 70001,4
    refuses "4 under '扣分' would raise the grade; write -4" marks marks.csv --column 扣分
    sheet marks.csv comment,id,points '#pragma unroll helps,70001,4' && ta marks marks.csv
    sheet marks.csv label,id,points, Total,70002,3,Kim
    run ta marks marks.csv
    contains "$output" 'Not used: column 4, which has no heading.'
    gives 'SELECT student_id, label, points, comment FROM marks' '70001|staff|4.0|#pragma unroll helps' '70002|Total|3.0|'
}

@test "an extension finds its student without the leading zeros, and a title keeps its number" {
    hand_in 00105 '2026-03-03 10:00' && judge 00105 1
    policy '[deadline]' 'zone = UTC' 'due = 2026/3/1 11:59 PM' 'late_day = 10' '[extensions]' '105 = 2 days #ill'
    sed -i 's/^title.*/title = Homework #3 # of five/' "$CASES/assignment.ini"
    ta score
    totals 00105=110
    gives "SELECT value FROM settings WHERE key = 'title'" 'Homework #3'
}

@test "a column on another scale needs --out-of, but one that only a bonus or marks tell apart does not" {
    graded 00101 1
    ta score
    refuses 'it is worth 10, but full base points here are 100' export canvas "$CANVAS" --column HW2
    refuses '--out-of 10' export canvas "$CANVAS" --column HW2
    refuses '--out-of 10' export canvas "$CANVAS" --column HW2 --cap
    sed 's/10.00,100.00/0.00,200.00/' "$CANVAS" >book.csv
    refuses 'no maximum above 0' export canvas book.csv --column HW2 --part bonus --cap
    [[ ! -e $RESULTS/exports ]]
    contains "$(ta export canvas book.csv --column 4757 2>&1)" 'is worth 200, but full base points here are 100'
    contains "$(<"$RESULTS/exports/canvas.csv")" 'CUDA 1,9.50,110.00,'
    ta export canvas "$CANVAS" --column HW2 --out-of 10
    contains "$(<"$RESULTS/exports/canvas.csv")" 'CUDA 1,11.00,,'
    ta export canvas "$CANVAS" --column 4757
    contains "$(<"$RESULTS/exports/canvas.csv")" 'CUDA 1,9.50,110.00,'
    sheet marks.csv id,label,points 00101,report,70 && ta marks marks.csv
    lacks "$(ta export canvas book.csv --column 4757 2>&1)" Warning
    contains "$(<"$RESULTS/exports/canvas.csv")" 'CUDA 1,9.50,180.00,'
}

@test "a worksheet in Chinese that Excel saved is a roster and a gradebook under the stated encoding" {
    graded 70001 1
    ta score
    sheet utf8.csv '标识符,全名,学号,成绩,最高分,上次修改（作业）,上次修改（评分）' \
        '参与人7,样本一,70001,,120.00,2026年03月1日 星期日 21:15,-'
    iconv -f UTF-8 -t GBK utf8.csv >gbk.csv
    refuses '[assignment] encoding' roster gbk.csv
    refuses '[assignment] encoding' export moodle gbk.csv
    with_encoding GB18030
    ta export moodle gbk.csv
    diff <(sed 's/,,120/,110.00,120/' utf8.csv) "$RESULTS/exports/moodle.csv"
    ta roster gbk.csv
    gives 'SELECT id, name, platform_id FROM students' '70001|样本一|7'
}

@test "a table in UTF-16 is read under the key, and a workbook or a poor encoding is named" {
    printf 'id\tname\r\n1\tZoë\r\n' | iconv -f UTF-8 -t UTF-16 >class.txt
    refuses 'set [assignment] encoding to what it is in, such as UTF-16' roster class.txt
    zip -q class.xlsx class.txt
    refuses 'it is a workbook' roster class.xlsx
    refuses 'save it as "CSV UTF-8"' marks class.xlsx
    with_encoding UTF-16 && ta roster class.txt
    gives 'SELECT id, name FROM students' '1|Zoë'
    policy && with_encoding Chinese-ish
    refuses "assignment.ini:3: 'Chinese-ish' is not an encoding" score
    policy && with_encoding Shift_JIS
    refuses CP932 score
}

@test "what commands a terminal or turns the writing reaches neither the screen nor a file" {
    local bad=$'\xc2\x9b2J\xe2\x80\xae\xe2\x81\xa7' said
    mkdir drop
    echo >"drop/70002$bad-B${bad}o.cu"
    sheet class.csv "id,name,team,x$bad" "70001,A${bad}nn,R${bad}ed"
    sheet marks.csv id,label,points,comment "70001,st${bad}yle,1,go${bad}od"
    # A database may hold such a name already.
    enrol 70003 && ask "UPDATE roster_rows SET name = 'C${bad}y'"
    said=$(ta score && ask 'SELECT * FROM grades' && ta intake --assignment quiz --no-sandbox drop --roster class.csv 2>&1 &&
        ta marks marks.csv && ta explain 70001 && ta received && ta scoreboard && cat "$RESULTS"/grades.{csv,json})
    said+=$(ta explain "x$bad" 2>&1 || true)
    contains "$said" A2Jnn
    same "$(LC_ALL=C grep -aE $'\xc2\x9b|\xe2\x80\xae|\xe2\x81\xa7' <<<"$said" | cat -v)" ''
}
