#!/usr/bin/env bats
# Repositories, all of them on this machine, by a roster's urls and by links handed in through Canvas.

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir drop
}

intake() {
    cugrade intake --results results "$@"
}

rows() {
    sql results "$1" | paste -sd ' '
}

# commit REPOSITORY WORD
commit() {
    git init -q "$1"
    echo "// $2" >"$1/kernels.cu"
    git -C "$1" add .
    git -C "$1" -c user.name=Sample -c user.email=sample@example.invalid commit -qm "$2"
}

@test "fetch clones each url, and each new commit is an attempt" {
    commit ann one
    git init -q empty
    printf 'id,name,url\n1,Ann/A,ann\n2,Bo,\n3,Cy,gone\n4,Di,empty\n' >roster.csv
    run cugrade fetch --local --submissions drop roster.csv
    same "$status" 1
    contains "$output" "2 of 4 could not be fetched"
    contains "$output" "'empty' has no commit"
    same "$(ls -A drop/1-Ann_A)" kernels.cu
    intake drop --roster roster.csv
    same "$(rows "SELECT status FROM grades WHERE submission_id IS NULL ORDER BY student_id")" \
        'missing pending pending'
    commit ann two
    commit gone back
    run cugrade fetch --local --submissions drop roster.csv
    intake drop
    same "$(echo drop/*)" 'drop/1-Ann_A drop/3-Cy drop/4-Di.url'
    same "$(rows "SELECT commit_id FROM attempts JOIN submissions ON id = submission_id
                  WHERE student_id = '1' ORDER BY number DESC")" \
        "$(git -C ann log --format=%H | paste -sd ' ')"
}

@test "fetch runs nothing that a url asks for, and takes local paths only when told to" {
    commit ann one
    printf 'id,name,url\n1,A,--upload-pack=touch %s\n2,B,ext::touch %s\n3,C,%s\n' \
        "$PWD/ran" "$PWD/ran" "$PWD/ann" >roster.csv
    run cugrade fetch --submissions drop roster.csv
    contains "$output" "is not a url"
    contains "$output" "transport 'ext' not allowed"
    contains "$output" "--local allows that"
    [[ ! -e ran ]]
    same "$(ls -A drop)" "$(printf '%s.url\n' 1-A 2-B 3-C)"
}

@test "fetch gives up on a repository that takes too long, and keeps the earlier files" {
    commit ann one
    printf 'id,name,url\n1,Ann,ann\n' >roster.csv
    cugrade fetch --local --submissions drop roster.csv
    mkdir bin
    printf '#!/bin/sh\nexec sleep 20\n' >bin/git
    chmod +x bin/git
    PATH=$PWD/bin:$PATH run cugrade fetch --local --seconds 0.2 --submissions drop roster.csv
    contains "$output" "took more than 0.2 s"
    cmp ann/kernels.cu drop/1-Ann/kernels.cu
}

@test "a branch comes from its column or from the url, which may go on to a folder" {
    commit ann main
    git -C ann checkout -qb feature/tiles
    mkdir ann/hw3 && echo '// inner' >ann/hw3/kernels.cu
    commit ann tiles
    git -C ann checkout -q -
    printf '%s\n' id,name,url,branch 1,A,ann, 2,B,ann,feature/tiles 3,C,ann/tree/feature/tiles, \
        4,D,ann/-/tree/feature%2Ftiles/hw3, "5,E,ann/commit/$(git -C ann rev-parse feature/tiles)," \
        6,F,ann,gone 7,G,ann/tree/feature/tiles/../.., >roster.csv
    run cugrade fetch --local --submissions drop roster.csv
    contains "$output" "'ann' has no branch 'gone'"
    same "$(cat drop/*/kernels.cu | paste -sd ' ')" '// main // tiles // tiles // inner // tiles // tiles'
}

@test "a link handed in through Canvas is fetched, and is its student's upload with its late mark" {
    commit ann one
    mkdir download
    echo "<meta http-equiv=\"Refresh\" content=\"0; url=file://$PWD/ann\">" >download/leeann_LATE_3003_link.html
    (cd download && zip -q ../submissions.zip ./*)
    cp submissions.zip drop
    printf '%s\n' 'Student,ID,SIS User ID,Section' '"Lee, Ann",3003,1,A' >gradebook.csv
    run cugrade fetch --submissions drop
    contains "$output" "--local allows that"
    for place in drop submissions.zip; do
        rm -rf results
        cugrade fetch --local --submissions "$place" gradebook.csv
        run intake "$place" --roster gradebook.csv
        lacks "$output" skipped
        same "$(rows "SELECT student_id, on_time, commit_id FROM attempts JOIN submissions ON id = submission_id")" \
            "1|0|$(git -C ann rev-parse HEAD)"
    done
}
