#!/usr/bin/env bats
# Who is in a team, and what its members share.

load helpers
load gradebook

setup() {
    make_course
    cd "$BATS_TEST_TMPDIR" || return
}

# upload FILE: a source file of its own.
upload() {
    mkdir -p "$(dirname "$1")"
    echo "// $1" >"$1"
}

take_in() {
    ta intake --assignment quiz --no-sandbox "$@"
}

# teams ID|TEAM|ATTEMPTS...: everybody's.
teams() {
    gives "SELECT student_id, team, (SELECT count(*) FROM attempts WHERE student_id = g.student_id)
           FROM grades g ORDER BY 1" "$@"
}

DEADLINE=('[deadline]' 'due = 2026-03-01' 'zone = UTC' 'late_day = 10')

@test "a roster's column makes teams, whichever member hands in, and a tutorial group is none" {
    upload drop/2-Bo.cu
    upload drop/5-Ed.cu
    printf '%s\n' id,name,group,team 1,Ann,A,Red 2,Bo,A,red 3,Cy,A,TBD 4,Di,A,TBD 5,Ed,A,Blue >roster.csv
    contains "$(take_in drop --roster roster.csv)" '2 attempts from 3 students; 5 on the roster; 2 teams of 1 to 2.'
    teams '1|Red|1' '2|Red|1' '3||0' '4||0' '5|Blue|1'
    gives "SELECT count(DISTINCT pseudonym), count(DISTINCT entrant) FROM grades" '4|4'
}

@test "a file names its team, with or without a roster, and a plus sign in a name is none" {
    upload 'drop/16337001+16337002-Ann+Bo.cu'
    upload 'drop/cy+di-Red.cu'
    upload 'drop/16337005+Ed+Poe.cu'
    take_in drop
    gives "SELECT student_id, name, team FROM grades" '16337001|Ann|16337001+16337002' \
        '16337002|Bo|16337001+16337002' '16337005|Ed+Poe|' 'cy|Red|cy+di' 'di|Red|cy+di'
    upload 'drop/2021-007+2021-008-Blue.cu'
    printf '%s\n' id,name 2021-007,Fay 2021-008,Gus Cy,Cy >roster.csv
    take_in drop --roster roster.csv
    gives "SELECT student_id, team FROM grades WHERE team NOT LIKE '1%' AND team <> ''" \
        '2021-007|2021-007+2021-008' '2021-008|2021-007+2021-008' 'Cy|Cy+di' 'di|Cy+di'
}

@test "withdrawing the file that names a classmate parts the team, and no file joins two teams" {
    upload drop/1-Ann.cu
    take_in drop
    upload drop/2+1-Bo.cu
    take_in drop
    teams '1|1+2|2' '2|1+2|2'
    ta withdraw 1 --attempt 2 --reason 'Ann was not asked'
    gives "SELECT student_id, team, status, file_name FROM grades" '1||pending|1-Ann.cu' '2||missing|'
    ta withdraw 2 --attempt 1 --undo --reason 'she was'
    printf '%s\n' id,name,team 1,Ann,Red 2,Bo,Blue >roster.csv
    contains "$(ta roster roster.csv)" 'names 1, whom the roster has in another team'
    teams '1|Red|1' '2|Blue|1'
}

@test "a Moodle folder is its group's, although a participant has the group's number" {
    upload 'drop/Team A_12_assignsubmission_file/kernels.cu'
    upload 'drop/Default group_assignsubmission_file/kernels.cu'
    upload 'drop/Team B-Ed Poe_15_assignsubmission_file_/kernels.cu'
    upload 'drop/Renamed_13_assignsubmission_file/kernels.cu'
    cat >worksheet.csv <<'END'
Identifier,"Full name","ID number",Group,Grade,"Last modified (submission)"
"Participant 10","Ann Ash",1,Team_A,,"Sunday, 1 March 2026, 11:58 PM"
"Participant 11","Bo Beech",2,Team_A,,"Sunday, 1 March 2026, 11:58 PM"
"Participant 12","Cy Cedar",3,"Default group",,-
"Participant 13","Di Dunn",4,"Team C",,-
"Participant 15","Ed Poe",5,"Team B",,-
"Participant 16","Fay Fir",6,"Team B",,-
END
    take_in drop --roster worksheet.csv
    gives "SELECT student_id, substr(origin, 1, 6), submitted_at FROM attempts ORDER BY 1" \
        '1|Team A|1772409480' '2|Team A|1772409480' '3|Defaul|' '5|Team B|' '6|Team B|' \
        'moodle-group-13|Rename|'
}

@test "Canvas's one upload is the whole group's, and until that is known nobody is given 0" {
    upload drop/redteam_3143_9001_kernels.cu
    printf '%s\n' 'Student,ID,SIS User ID,Section' '"Doe, Jane",3143,1,A' '"Li, Lei",3144,2,A' \
        '"Poe, Ed",3145,3,A' >gradebook.csv
    take_in drop --roster gradebook.csv
    gives "SELECT status, total, detail LIKE '%named after groups%' FROM grades" \
        'pending||0' 'pending||1' 'pending||1'
    printf '%s\n' name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id \
        'Jane Doe,3143,1,jd,A,Red team,7' 'Lei Li,3144,2,ll,A,Red team,7' 'Ed Poe,3145,3,ep,A,,' >groups.csv
    ta roster groups.csv
    teams '1|Red team|1' '2|Red team|1' '3||0'
    gives "SELECT status FROM grades WHERE student_id = '3'" missing
    take_in drop --roster gradebook.csv
    teams '1|Red team|1' '2|Red team|1' '3||0'
    grep -v Doe gradebook.csv >newer.csv
    ta roster newer.csv
    teams '1|Red team|1' '2|Red team|1' '3||0'
}

@test "the work stays the team's when whoever handed it in is dropped, or the team is renamed" {
    printf '%s\n' id,name,team ann,Ann,Red bob,Bob,Red cat,Cat,Red >roster.csv
    graded ann 1
    ta roster roster.csv
    sed -i '/^ann/d; s/Red/Crimson/' roster.csv
    ta roster roster.csv
    gives "SELECT student_id, team, total, rank FROM grades" \
        'ann|Crimson|110.0|' 'bob|Crimson|110.0|1' 'cat|Crimson|110.0|1'
}

@test "a dropped student joins nobody who merely gets their team's name" {
    printf '%s\n' id,name,team ann,Ann,1 bob,Bob,2 cat,Cat,2 dan,Dan,3 >roster.csv
    graded ann 1
    graded bob 2 '*=crashed'
    ta roster roster.csv
    printf '%s\n' id,name,team ann,Ann,2 dan,Dan,1 >roster.csv
    ta roster roster.csv
    gives "SELECT student_id, team, total FROM grades ORDER BY 1" \
        'ann|2|110.0' 'bob|2 (roster 2)|0.0' 'dan|1|0.0'
}

# Ann is on time, and then Bob hands in three days late under her id.
under_anns_id() {
    policy "${DEADLINE[@]}"
    printf '%s\n' id,name,time 'ann,Ann,2026-03-01 10:00' "bob,Bob,$1" >roster.csv
    upload drop/ann-Ann.cu
    [[ ! $1 ]] || upload drop/bob-Bob.cu
    take_in --roster roster.csv drop
    sed -i '/^ann/s/03-01/03-04/' roster.csv
    upload drop/ann-Other.cu
    take_in --roster roster.csv drop
}

# days ID|FILE|DAY...: when each attempt came, in March.
days() {
    gives "SELECT student_id, file_name, strftime('%d', submitted_at, 'unixepoch')
           FROM score_attempts ORDER BY 1, number" "$@"
}

@test "a roster's time goes along with a moved attempt, and comes back with it" {
    under_anns_id '2026-02-27 10:00'
    ta move ann --attempt 2 --to bob --reason "Bob's work"
    take_in --roster roster.csv drop
    days 'ann|ann-Ann.cu|01' 'bob|bob-Bob.cu|27' 'bob|ann-Other.cu|04'
    ta move bob --attempt 2 --undo --reason 'it was hers'
    days 'ann|ann-Ann.cu|01' 'ann|ann-Other.cu|04' 'bob|bob-Bob.cu|27'
}

@test "a roster's time goes along with a renamed file, until a roster gives the new owner's" {
    under_anns_id ''
    mv drop/ann-Other.cu drop/bob-Bob.cu
    take_in --roster roster.csv drop
    days 'ann|ann-Ann.cu|01' 'bob|bob-Bob.cu|04'
    printf '%s\n' id,name,time 'ann,Ann,2026-03-01 10:00' 'bob,Bob,2026-03-03 10:00' >roster.csv
    ta roster roster.csv
    days 'ann|ann-Ann.cu|01' 'bob|bob-Bob.cu|03'
}

@test "a student's only time stays with them when a classmate's file is moved away" {
    printf '%s\n' id,name,time 'ann,Ann,2026-03-01 10:00' 'bob,Bob,2026-03-04 10:00' >roster.csv
    upload drop/ann-Ann.cu
    upload drop/ann-Other.cu
    touch -d '1 hour ago' drop/ann-Ann.cu
    take_in --roster roster.csv drop
    ta move ann --attempt 2 --to bob --reason "Bob's work"
    days 'ann|ann-Ann.cu|01' 'bob|ann-Other.cu|04'
}

@test "a later upload takes no time away from an attempt that was moved" {
    printf '%s\n' id,name,time 'ann,Ann,2026-03-01 10:00' 'bob,Bob,2026-03-02 10:00' >roster.csv
    upload drop/bob-Bob.cu
    upload drop/ann-Other.cu
    take_in --roster roster.csv drop
    ta move ann --attempt 1 --to bob --reason "Bob's draft"
    upload drop/ann-Ann.cu
    take_in drop
    days 'ann|ann-Ann.cu|' 'bob|ann-Other.cu|01' 'bob|bob-Bob.cu|02'
}

# roster_of ROW...: with a team and a day of March for each id, as in ann,Red,09.
roster_of() {
    printf '%s\n' "$@" | sed -E 's/^[^,]*/&,&/; s/,([0-9]+)$/,2026-03-\1 10:00/; 1i id,name,team,time' >roster.csv
}

@test "mates who each hand in keep their own times, and one time is the team's on any row" {
    upload drop/bob-Bob.cu
    touch -d '1 hour ago' drop/bob-Bob.cu
    upload drop/ann-Ann.cu
    upload drop/dan-Dan.cu
    roster_of ann,Red,09 bob,Red,12 cat,Red,12 dan,Blue, eve,Blue,03
    take_in --roster roster.csv drop
    upload drop/eve-Eve.cu
    roster_of ann,Red,09 bob,Red,12 cat,Red,12 dan,Blue,05 eve,Blue,05
    take_in --roster roster.csv drop
    gives "SELECT file_name, strftime('%d', submitted_at, 'unixepoch') FROM attempts
           WHERE student_id IN ('cat', 'dan') ORDER BY student_id, number" \
        'ann-Ann.cu|09' 'bob-Bob.cu|12' 'dan-Dan.cu|03' 'eve-Eve.cu|05'
}

@test "a time stays with the work when the student on whose row it stands moves or is dropped" {
    upload drop/ann-Ann.cu
    upload drop/cat-Cat.cu
    roster_of ann,Red,09 bob,Blue,12 cat,Blue,
    take_in --roster roster.csv drop
    roster_of ann,Red, bob,Red, cat,Blue,
    ta roster roster.csv
    days 'ann|ann-Ann.cu|09' 'bob|ann-Ann.cu|09' 'cat|cat-Cat.cu|12'
    roster_of ann,Red, cat,Blue,
    ta roster roster.csv
    days 'ann|ann-Ann.cu|09' 'cat|cat-Cat.cu|12'
    upload drop/bob-Bob.cu
    roster_of ann,Red, bob,Green, cat,Blue,
    take_in --roster roster.csv drop
    days 'ann|ann-Ann.cu|09' 'bob|bob-Bob.cu|' 'cat|cat-Cat.cu|12'
}

@test "a student who changes Moodle group brings no time along" {
    worksheet() {
        printf '%s\n' 'Identifier,Full name,ID number,Group,Grade,Last modified (submission)' \
            "Participant 10,Ann Ash,ann,Red,,\"Monday, $1 March 2026, 10:00 AM\"" \
            'Participant 11,Bo Beech,bob,Blue,,"Thursday, 12 March 2026, 10:00 AM"' \
            "Participant 12,Cy Cedar,cat,$2,,\"Monday, $3 March 2026, 10:00 AM\"" >worksheet.csv
        take_in --roster worksheet.csv drop
    }
    upload drop/Red_71_assignsubmission_file/a.cu
    upload drop/Blue_72_assignsubmission_file/b.cu
    worksheet 2 Blue 12
    echo more >>drop/Red_71_assignsubmission_file/a.cu
    worksheet 9 Red 9
    gives "SELECT student_id, strftime('%d', submitted_at, 'unixepoch') FROM attempts
           WHERE student_id <> 'cat' ORDER BY 1, number" 'ann|02' 'ann|09' 'bob|12'
}

@test "a dropped student does not follow their last mate into another team" {
    upload drop/cat-Cat.cu
    upload drop/ann-Ann.cu
    roster_of ann,Red, bob,Red, cat,Blue,
    take_in --roster roster.csv drop
    roster_of bob,Blue, cat,Blue,
    ta roster roster.csv
    teams 'ann|Red|1' 'bob|Blue|1' 'cat|Blue|1'
}

@test "a team's name that only one student has, and no upload, is pointed out" {
    upload drop/ann-Ann.cu
    roster_of ann,Red, bob,Redd,
    same "$(take_in --roster roster.csv drop | grep '^  team')" \
        '  team      Redd: has only bob, and no upload; is its name mistyped?'
}

@test "an id that is corrected in the roster and the file's name keeps its decisions and time" {
    printf '%s\n' id,name,time '1010,Ann,2026-03-04 10:00' 1020,Bob, 1002,Bob, >roster.csv
    upload drop/1010-Ann.cu
    upload drop/1020-Bob.cu
    take_in --roster roster.csv drop
    ta adjust 1010 --points 1 --reason hers
    ta adjust 1020 --points 2 --reason "not his namesake's"
    printf '%s\n' id,name 1001,Ann 1002,Bob >roster.csv
    mv drop/1010-Ann.cu drop/1001-Ann.cu
    mv drop/1020-Bob.cu drop/1002-Bob.cu
    take_in --roster roster.csv drop
    gives 'SELECT student_id, points FROM marks ORDER BY 1' '1001|1.0' '1020|2.0'
    days '1001|1001-Ann.cu|04' '1002|1002-Bob.cu|'
}

@test "decisions follow an id in a team's file name only if one other takes its place" {
    upload drop/11+12-Red.cu
    upload drop/21+22-Blue.cu
    take_in drop
    ta adjust 12 --points -1 --reason 'a mistyped id'
    ta adjust 21 --points -2 --reason 'their own'
    ta adjust 22 --points -3 --reason 'their own'
    mv drop/11+12-Red.cu drop/11+13-Red.cu
    mv drop/21+22-Blue.cu drop/23-Solo.cu
    take_in drop
    gives 'SELECT student_id, points FROM marks ORDER BY 1' '13|-1.0' '21|-2.0' '22|-3.0'
}

@test "a Moodle group keeps its folder and its decisions through a worksheet and a new name" {
    upload 'drop/Alpha_13_assignsubmission_file/kernels.cu'
    take_in drop
    ta adjust 13 --points 2 --reason 'for the group'
    printf '%s\n' 'Identifier,Full name,ID number,Group,Grade' 'Participant 10,Ann Ash,1,Alpha,' \
        'Participant 11,Bo Beech,2,Alpha,' 'Participant 13,Cy Cedar,3,Solo,' >worksheet.csv
    ta roster worksheet.csv
    gives "SELECT student_id, points FROM marks ORDER BY 1" '1|2.0' '2|2.0'
    sed -i s/Alpha/Omega/ worksheet.csv
    ta roster worksheet.csv
    teams '1|Omega|1' '2|Omega|1' '3|Solo|0'
}

@test "mending a partner's id in the file's name takes their adjustment along" {
    upload drop/1003+1044-Red.cu
    take_in drop
    ta adjust 1003+1044 --points 5 --reason 'found our typo'
    mv drop/1003+1044-Red.cu drop/1003+1004-Red.cu
    take_in drop
    gives "SELECT student_id, points FROM marks ORDER BY 1" '1003|5.0' '1004|5.0'
    teams '1003|1003+1004|1' '1004|1003+1004|1'
}

@test "a decision follows its student's upload from the name that it had at the time" {
    upload drop/1003+1004-Red.cu
    take_in drop
    ta adjust 1003 --points 1 --reason 'made while it was the pair'
    mv drop/1003+1004-Red.cu drop/2021-007-Ann.cu
    take_in drop
    ta adjust 2021 --points 5 --reason 'made under half of her id'
    printf '%s\n' id,name 2021-007,Ann 1003,Cy >roster.csv
    take_in drop --roster roster.csv
    gives "SELECT student_id, points FROM marks ORDER BY 1" '1003|1.0' '2021-007|5.0'
}

# rename FROM TO: in the drop folder, and takes that in.
rename() {
    mv "drop/$1.cu" "drop/$2.cu"
    take_in drop
}

@test "decisions follow an id through each rename in turn, and never pass to a partner" {
    upload drop/1001+1002-Red.cu
    take_in drop
    ta adjust 1001 --points 1 --reason 'ends under 1004'
    ta adjust 1002 --points 2 --reason 'ends under 1003'
    rename 1001+1002-Red 1001+1003-Red
    rename 1001+1003-Red 1004+1003-Red
    gives "SELECT student_id, points FROM marks ORDER BY 1" '1003|2.0' '1004|1.0'
    upload drop/2001-Ann.cu
    take_in drop
    ta adjust 2001 --points -20 --reason 'hers alone'
    rename 2001-Ann 2001+2002-Blue
    rename 2001+2002-Blue 2002-Bo
    rename 2002-Bo 2002+2003-Blue
    gives "SELECT student_id FROM marks WHERE points < 0" 2001
}

@test "a decision from before the upload follows an id that the roster and the file's name correct" {
    printf '%s\n' id,name 1001,Ann 1002,Bo >roster.csv
    mkdir drop
    take_in drop --roster roster.csv
    ta adjust 1001 --points 1 --reason 'before she handed in'
    ta adjust 1002 --points 2 --reason 'he drops the course'
    upload drop/1001-Di.cu
    take_in drop
    rename 1001-Di 1004-Di
    upload drop/1001-Ann.cu
    upload drop/1002-Bo.cu
    take_in drop
    printf '%s\n' id,name 1009,Ann 1003,Cy >roster.csv
    mv drop/1001-Ann.cu drop/1009-Ann.cu
    mv drop/1002-Bo.cu drop/1003-Cy.cu
    take_in drop --roster roster.csv
    gives "SELECT student_id, points FROM marks ORDER BY 1" '1002|2.0' '1009|1.0'
}

@test "one member's extension never makes the other's attempt a late one" {
    enrol ann Red
    enrol bob Red
    at='2026-03-01 10:00' graded ann 1 big=crashed
    at='2026-03-05 10:00' graded ann 1
    local rule
    for rule in last_on_time best; do
        policy "${DEADLINE[@]}" '[scoring]' "attempt = $rule" '[extensions]' 'bob = 7 days'
        ta score
        totals ann=100 bob=100
    done
    policy "${DEADLINE[@]}" '[scoring]' 'attempt = best' '[extensions]' 'red = 7 days'
    ta score
    totals ann=110 bob=110
}

@test "a column of teams names teams, and a team's adjustment is taken back only as a whole" {
    enrol 1 2
    enrol 2 1
    enrol 3 1
    ta score
    printf '%s\n' team,points 1,5 >marks.csv
    ta marks marks.csv
    totals 1=0 2=5 3=5
    enrol ann Red
    enrol bob Red
    ta score
    ta adjust red --points 10 --reason 'as a team'
    ta adjust ann --points 3 --reason alone
    refuses 'take them back one student at a time' adjust red --undo --reason x
    ta adjust ann --undo --reason x
    ta adjust red --undo --reason x
    totals 1=0 2=5 3=5 ann=0 bob=0
}

@test "after the release, no file's name puts a student with a grade into another team unasked" {
    graded ann 1
    enrol bob
    ta score
    ta release
    printf '%064d\n' 0 >"$RESULTS/secret"
    upload drop/bob+ann-Late.cu
    refuses 'ann from 110.00 to pending' intake --assignment quiz --no-sandbox drop
    totals ann=110 bob=0
    contains "$(take_in drop --reason 'both agree')" 'makes one team of bob and ann'
}

@test "a team is one entrant in ranks and in the check for copies" {
    enrol ann Red
    enrol bob Red
    code=red graded ann 1
    code=red graded bob 1
    graded cat 2
    ta score
    gives "SELECT student_id, rank, field, bonus FROM case_results WHERE timed" \
        'ann|1|2|10.0' 'bob|1|2|10.0' 'cat|2|2|5.0'
    gives "SELECT rank FROM grades; SELECT count(*) FROM findings" 1 1 2 0
    contains "$(ta explain cat)" 'rank 2 of 2'
    code=red graded dan 4
    ta score
    gives "SELECT student_id, staff_detail FROM findings" \
        'ann|the same as dan' 'bob|the same as dan' 'dan|the same as Red'
    ta confirm bob identical --reason admitted
    totals ann=0 bob=0 cat=110 dan=105
}

@test "a finding raised against a team stays with its work, and a ruling on it with the finding" {
    enrol ann Red
    enrol bob Red
    enrol cat Blue
    graded bob 1
    graded cat 1
    ta score
    ta raise red violation --rule copying --reason 'taken from a blog'
    ask "UPDATE roster_rows SET team = 'Blue' WHERE student_id = 'ann'"
    ta score
    totals ann=110 bob=0 cat=110
    ask "UPDATE roster_rows SET team = 'Red' WHERE student_id = 'ann'"
    ta score
    ta dismiss ann copying --reason 'it is their own blog'
    ask "UPDATE roster_rows SET team = 'Blue' WHERE student_id = 'ann'"
    ta score
    totals ann=110 bob=110 cat=110
}

@test "adjustments, marks, excuses and extensions are personal, unless they name the team" {
    enrol ann Red
    enrol bob Red
    enrol cat Red
    at='2026-03-02 10:00' graded ann 1
    policy "${DEADLINE[@]}" '[extensions]' 'bob = 1 day'
    ta score
    totals ann=100 bob=110 cat=100
    ta adjust ann --points -5 --reason 'absent from the demonstration'
    ta adjust red --points 1 --reason 'found our typo'
    printf '%s\n' team,points Red,2 >marks.csv
    ta marks marks.csv
    ta excuse cat --reason ill
    gives "SELECT total, rank FROM grades" '98.0|1' '113.0|1' '|'
    gives "SELECT student_id FROM case_results WHERE rank" ann bob
    policy "${DEADLINE[@]}" '[extensions]' 'red = 1 day'
    ta score
    totals ann=108 bob=113 cat=
    adds_up
}

@test "after the release, a roster shows what a waiting change of policy does" {
    at='2026-03-02 10:00' graded ann 1
    ta score
    ta release
    policy "${DEADLINE[@]}"
    printf '%s\n' id,name ann,Ann bob,Bob >roster.csv
    contains "$(ta roster roster.csv)" $'last worked out:\nann ANN: 110.00 -> 100.00'
    lacks "$(ta roster roster.csv)" 'last worked out'
}

@test "after the release, a roster that parts a team is refused until somebody says why" {
    printf '%s\n' id,name,team ann,Ann,Red bob,Bob,Red >together.csv
    printf '%s\n' id,name,team ann,Ann, bob,Bob, >apart.csv
    graded ann 1
    ta roster together.csv
    ta release
    refuses 'it would lower 1 released grade: bob from 110.00 to 0.00 missing' roster apart.csv
    totals ann=110 bob=110
    ta roster apart.csv --reason 'Bob did none of it' --by Prof
    totals ann=110 bob=0
    contains "$(ta history bob)" 'Prof: roster: Bob did none of it'
    ta roster together.csv
    totals ann=110 bob=110
}
