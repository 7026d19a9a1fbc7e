# Made-up downloads of each platform, on the course of gradebook.bash.

setup() {
    make_course
    cd "$BATS_TEST_TMPDIR" || return
    mkdir drop
    printf %064d 0 >"$RESULTS/secret"
}

# put FILE...: each with content of its own.
put() {
    local file
    for file; do
        mkdir -p "$(dirname "$file")"
        echo "// ${file##*/} of ${file#*/}" >"$file"
    done
}

pdf() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' %PDF-1.4 "${2:-}" %%EOF >"$1"
}

# zipped ZIP FOLDER
zipped() {
    (cd "$2" && zip -qr - .) >"$1"
}

take_in() {
    ta intake --assignment quiz --no-sandbox "$@"
}

# cannot_take_in PART ARGUMENT...
cannot_take_in() {
    refuses "$1" intake --assignment quiz --no-sandbox "${@:2}"
}

start_over() {
    rm -rf "$RESULTS"/{grades.db*,uploads}
    cp "$BATS_FILE_TMPDIR/grades.db" "$RESULTS"
}

# attempts ID=COUNT...: of everybody who has any.
attempts() {
    gives "SELECT student_id || '=' || count(*) FROM attempts GROUP BY student_id" "$@"
}

# held ID...: those who are pending with no upload.
held() {
    gives "SELECT student_id FROM grades WHERE status = 'pending' AND submission_id IS NULL
           ORDER BY 1" "$@"
}

# The sample class: Ann and Bo hand in, and Cy does not.
plain_roster() {
    printf '%s\n' id,name,email 16337001,Ann\ Lee,ann@example.edu 16337002,Bo\ Wu,bo@example.edu \
        16337003,Cy\ Roe,cy@example.edu >roster.csv
}

canvas_roster() {
    printf '%s\n' 'Student,ID,SIS User ID,Section,Quiz (47)' '"Lee, Ann",3003,16337001,A,' \
        '"Wu, Bo",3004,16337002,A,' '"Roe, Cy",3005,16337003,A,' >roster.csv
}

canvas() {
    canvas_roster
    put "$1"/{leeann_3003_901_kernels.cu,leeann_3003_902_tile.cuh,wubo_LATE_3004_903_kernels.cu}
}

moodle() {
    printf '%s\n' 'Identifier,Full name,ID number,Grade' 'Participant 71,Ann Lee,16337001,' \
        'Participant 72,吴波,16337002,' 'Participant 73,Cy Roe,16337003,' >roster.csv
    put "$1/Ann Lee_71_assignsubmission_file/"{kernels.cu,tile.cuh} "$1/吴波_72_assignsubmission_file/kernels.cu"
}

blackboard() {
    plain_roster
    local id
    for id in 16337001 16337002; do
        put "$1/ECE_408_2026_${id}_attempt_2026-03-01-23-58-10_kernels.cu"
        echo "Name: Sample ($id)" >"$1/ECE_408_2026_${id}_attempt_2026-03-01-23-58-10.txt"
    done
}

classroom() {
    printf '%s\n' identifier,github_username,github_id,name 16337001,AnnLee,11, 16337002,bo-wu,12,Bo \
        16337003,,, >roster.csv
    put "$1"/hw-3-{annlee,bo-wu}/{src/kernels.cu,README.md,.git/HEAD}
}

# submitted NUMBER TIME NAME,SID,EMAIL...: an entry of Gradescope's metadata.
submitted() {
    local person name sid email
    printf '%s\n' "submission_$1:" '  :submitters:'
    for person in "${@:3}"; do
        IFS=, read -r name sid email <<<"$person"
        printf '%s\n' "  - :name: $name" "    :sid: ${sid:+"'$sid'"}" "    :email: $email"
    done
    printf '%s\n' "  :created_at: $2" '  :results:' '    output: |' '      :sid: 1' '      ...' \
        '  :history:' '  - :submitters: []' '    :created_at: 2020-01-01 00:00:00.000000000 Z'
}

gradescope() {
    plain_roster
    put "$1"/submission_{51,52}/src/kernels.cu
    {
        echo ---
        submitted 51 '2026-03-02 04:58:07.938335000 Z' 'Ann Lee,16337001,al@example.org'
        echo ...
        submitted 52 '2026-03-01 20:00:00.000000000 -08:00' 'Bo Wu,,bo@example.edu'
    } >"$1/submission_metadata.yml"
}

plain() {
    plain_roster
    put "$1"/{2024-16337001-Ann/src/kernels.cu,hw_3_16337002_Bo.cu}
}
