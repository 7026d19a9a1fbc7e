#!/usr/bin/env bats
# make install, the man page, and a course that an installed cugrade grades.

load helpers
load installed
load stand-ins

setup_file() {
    start_course
}

@test "an installed cugrade refers to nothing outside its prefix" {
    same "$(find "$PREFIX" -type l -printf '%P %l\n' | sort | xargs)" \
        "bin/cugrade ../lib/cugrade/cugrade share/doc/cugrade ../../lib/cugrade/share/docs"
    [[ -f $PREFIX/share/doc/cugrade/ta-guide.md && -f $PREFIX/share/man/man1/cugrade.1 ]]
}

@test "DESTDIR stages it, installing again replaces it, and uninstall leaves only what is not ours" {
    local stage="$BATS_TEST_TMPDIR/it's a stage"
    install_into /opt/x DESTDIR="$stage"
    touch "$stage"/opt/x/{lib/cugrade/stale,bin/other}
    install_into /opt/x DESTDIR="$stage"
    [[ ! -e $stage/opt/x/lib/cugrade/stale ]]
    contains "$("$stage/opt/x/bin/cugrade" --version)" "cugrade "
    make -C "$ROOT" uninstall PREFIX=/opt/x DESTDIR="$stage"
    same "$(find "$stage" ! -type d -printf '%P\n')" opt/x/bin/other
}

@test "hidden cases and solutions are for the installer or the staff's group, and the rest for all" {
    local share=$PREFIX/lib/cugrade/share secret='hidden\.ini$|/(staff|wrong)(/|$)|/examples/'
    same "$(find "$share"/{cases,reference,submissions} -perm /077 | grep -E "$secret")" ""
    same "$(find "$PREFIX" ! -perm -004 | grep -vE "$secret")" ""
    (umask 077 && install_into "$BATS_TEST_TMPDIR" STAFF_GROUP="$(id -gn)")
    cd "$BATS_TEST_TMPDIR/lib/cugrade/share"
    same "$(stat -c %a .. reference/kth{,/staff} cases/kth-attention/{public,hidden}.ini | xargs)" \
        "755 755 750 644 640"
}

@test "another user is told why the hidden cases are closed, and can still start a course" {
    ((EUID == 0)) || skip "needs a second user"
    local other=(bwrap --dev-bind / / --perms 1777 --tmpfs /tmp --bind "$PREFIX" /tmp/prefix
        setpriv --reuid=65534 --regid=65534 --clear-groups
        env -i PATH=/tmp/prefix/bin:/usr/bin:/bin HOME=/tmp CUGRADE_NVCC=/no/nvcc)
    run "${other[@]}" sh -c 'cd && cugrade init course; cd course && cugrade new mine && make doctor'
    contains "$output" "the course is started, but without kth-attention"
    contains "$output" "hidden.ini': Permission denied"
    contains "$output" "reference/mine/problem.ini"
    contains "$output" "STAFF_GROUP="
}

@test "an install that fails leaves the old one" {
    run install_into "$PREFIX" STAFF_GROUP=no-such-group
    ((status != 0))
    same "$(ls "$PREFIX/lib")" cugrade
    "$PREFIX/bin/cugrade" --version
}

@test "the man page has an entry for every command and for no other, and formats cleanly" {
    same "$(sed -n '/^.SH COMMANDS/,/^.SH OPTIONS/{/^.TP/{n;p}}' "$ROOT/man/cugrade.1" | cut -d' ' -f2 | sort)" \
        "$("$BUILD/cugrade" --help | awk '/^  / { print $1 }' | sort)"
    same "$(groff -man -ww -z "$ROOT/man/cugrade.1" 2>&1)" ""
}

@test "make grade works in a course" {
    copy_course
    mkdir -p "$COURSE/submissions/1-Ada/src"
    cp "$COURSE/reference/squares/staff/kernels.cu" "$COURSE/submissions/1-Ada/src"
    course_make grade ASSIGNMENT=squares
    same "$(sql "$COURSE/results/squares" "SELECT name, status, base FROM grades")" "Ada|graded|100.0"
}

@test "a course's make offers every target that calls cugrade, and none that builds it" {
    run course_make help
    for target in grade regrade scoreboard export fetch handout validate term selfcheck doctor; do
        contains "$output" "make $target "
    done
    lacks "$output" "make install"
}

@test "init changes no file, keeps others out, and mends the link of a clone" {
    copy_course
    same "$(find "$COURSE"/{cases,kernels,reference,submissions} -perm /007)" ""
    echo '# ours' | tee -a "$COURSE/Makefile" >>"$COURSE/cases/kth-attention/assignment.ini"
    rm "$COURSE/.cugrade"
    run course_make help
    contains "$output" "run \`cugrade init\` in this folder"
    in_course init --assignment kth-attention
    course_make help
    same "$(tail -qn 1 "$COURSE"/{Makefile,cases/kth-attention/assignment.ini})" $'# ours\n# ours'
    run in_course init --assignment nothing
    contains "$output" "there is no folder cases/nothing"
}

@test "the sandbox hides the secrets of a cugrade under /usr/local, whichever copy grades" {
    copy_course
    local share=/usr/local/lib/cugrade/share program
    mkdir -p "$COURSE/submissions/1-Curious/src"
    cat >"$COURSE/submissions/1-Curious/src/kernels.cu" <<CODE
#if __has_include("$share/cases/kth-attention/hidden.ini") || \\
    __has_include("$share/reference/kth/staff/kernels.cu") || \\
    __has_include("$share/submissions/examples/kth-attention/90000001-Sample Quick/expected.ini")
#error it sees a secret
#elif __has_include("$share/LICENSE")
#error it sees the licence only
#endif
CODE
    for program in /usr/local/lib/cugrade/cugrade "$PREFIX/bin/cugrade"; do
        rm -rf "$COURSE/results"
        bwrap --dev-bind / / --tmpfs /usr/local/lib --bind "$PREFIX/lib/cugrade" "${share%/*}" \
            --chdir "$COURSE" "$program" grade --cache build/cache --assignment squares --backend emulator
        contains "$(<"$COURSE/results/squares/feedback/1.html")" "it sees the licence only"
    done
}

@test "install-deps names what is missing, and does not call apt when nothing is" {
    local fakes=$BATS_TEST_TMPDIR
    printf '#!/bin/sh\necho apt was called\n' >"$fakes/apt-get"
    # shellcheck disable=SC2016 # for the fake to expand
    printf '#!/bin/sh\n[ "$3" != "$ABSENT" ] && echo installed\n' >"$fakes/dpkg-query"
    chmod +x "$fakes"/*
    same "$(PATH=$fakes:$PATH "$ROOT/scripts/install-deps")" "Nothing is missing."
    same "$(ABSENT=libcsv-dev PATH=$fakes:$PATH "$ROOT/scripts/install-deps" --dry-run)" \
        "Missing: libcsv-dev"
}

@test "install-deps installs no CUDA 11.5, and says what to install instead" {
    fake dpkg-query 'echo installed'
    fake apt-get 'echo "apt-get $*"'
    # shellcheck disable=SC2016 # for the fakes to expand
    fake apt-cache 'echo "  Candidate: $OFFERED"' && fake sudo 'exec "$@"'
    local without_nvcc=(env CUGRADE_NVCC=/no/nvcc)
    [[ ! -d /usr/local/cuda ]] ||
        without_nvcc+=(bwrap --dev-bind / / --tmpfs "$(realpath /usr/local/cuda)")
    OFFERED=11.5.1-1ubuntu1 run "${without_nvcc[@]}" "$ROOT/scripts/install-deps"
    same "$status" 1
    contains "$output" "Install CUDA 12"
    lacks "$output" "install nvidia-cuda-toolkit"
    OFFERED=12.0.140~12.0.1-4build4 run "${without_nvcc[@]}" "$ROOT/scripts/install-deps"
    contains "$output" "install nvidia-cuda-toolkit"
}
