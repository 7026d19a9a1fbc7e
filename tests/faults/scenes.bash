# Gradings of one right solution, for tests that make a step of them fail with saboteur.c.
# All of this works in the current folder.

# shellcheck source=tests/mock-gpu/class.bash
source "$ROOT/tests/mock-gpu/class.bash"

# LeakSanitizer works through a child of the exiting process, which may be the one to fail.
export ASAN_OPTIONS=detect_leaks=0

# Between them they take each style through each backend, and the upload in by each way.
#   samples    a function in the emulator, as the sample class, whose object is kept
#   timed      the same on the mock GPU, with the staff solution and the control
#   compiled   in the emulator, and compiled
#   cold       from a download, with the object kept but gaps in the cache
#   emulated   a whole program in the emulator
#   made       a whole program on the mock GPU
# shellcheck disable=SC2034
SCENES=(samples timed compiled cold emulated made)

# scene_choose NAME: sets GRADE and ASSIGNMENT, and RESULTS to the folder that it fills.
scene_choose() {
    local backend=emulator cache=$BUILD/cache drop=(--submissions drop)
    export TMPDIR=$PWD/tmp
    TIMING=(--no-timing)
    ASSIGNMENT=twice RESULTS=results
    case $1 in
    samples) drop=() RESULTS=results/samples ;;
    timed) backend=auto TIMING=(--rounds 1 --drift 1000) ;;
    cold) cache=cache drop=(--submissions download.zip) ;;
    made) ASSIGNMENT=twice-program backend=auto ;;
    emulated) ASSIGNMENT=twice-program ;;
    esac
    [[ $backend == auto ]] || unset CUGRADE_NVCC
    GRADE=("$BUILD/cugrade" grade --cache "$cache" --assignment "$ASSIGNMENT" "${drop[@]}"
        --results results --backend "$backend" --jobs 1)
}

lay_out_course() {
    mock_course
    cp -r "$ROOT/tests/faults/course/." .
    cp cases/twice/{public,hidden}.ini cases/twice-program
    mkdir -p drop tmp function/src submissions/examples/twice
    cp reference/twice/staff/kernels.cu function/src
    cp -r function submissions/examples/twice/101-Sample
    case $1 in
    made | emulated) tar -czf drop/101-Sample.tar.gz program ;;
    *) tar -czf drop/101-Sample.tar.gz function ;;
    esac
    zip -qj download.zip drop/*
}

# Copies what the cache has for `twice` in the emulator, so that a test may damage it.
copy_cache() {
    local adapter
    mkdir -p cache/harness "$BUILD/cache/harness"
    for adapter in "$BUILD"/cache/harness/*/adapter-twice-*.o; do
        [[ ! -e ${adapter%/*}/emulator.o ]] || cp -ru "${adapter%/*}" cache/harness
    done
    cp -r "$BUILD/cache/problems" cache 2>/dev/null || true
}

# What a grading has made of the student, in all that the machine's speed has no say in.
standing() {
    sql "$RESULTS" 'SELECT student_id, status, base, deductions, total, provisional FROM grades'
}

# scene_prepare FOLDER NAME: makes that the scene as it is before its grading, with the outcome of
# an undisturbed one in `undisturbed`.
scene_prepare() (
    mkdir -p "$1" && cd "$1" || exit
    scene_choose "$2"
    lay_out_course "$2"
    if [[ $2 == cold ]]; then
        copy_cache
    fi
    grade >log 2>&1 || { cat log >&2 && exit 1; }
    standing >undisturbed
    mv "$RESULTS" graded
    mkdir -p "$RESULTS/cache"
    [[ $2 == compiled || $ASSIGNMENT != twice ]] || cp -r graded/cache/objects "$RESULTS/cache"
    if [[ $2 == cold ]]; then
        rm -r cache/problems cache/harness/*/{emulator.o,adapter-*}
    fi
)

# scene_enter FOLDER NAME: makes the current folder a copy of a prepared scene.
scene_enter() {
    cp -a "$1/." .
    rm -r graded
    scene_choose "$2"
}

# sabotage STEP NTH once|always OPTION...: grades with that fault, and sets $ended to the exit status.
sabotage() {
    ended=0
    timeout 300 "$BUILD/saboteur" steps "${@:1:3}" "${GRADE[@]}" "${TIMING[@]}" "${@:4}" >log 2>&1 ||
        ended=$?
}

# Prints `graded` if the student has full marks, and `pending` if they have no grade and the grading
# said that it failed. Fails otherwise.
verdict_after_fault() {
    local found=''
    if [[ -s $RESULTS/grades.db && $(sql "$RESULTS" 'PRAGMA user_version') != 0 ]]; then
        same "$(sql "$RESULTS" 'PRAGMA integrity_check')" ok || return
        found=$(sql "$RESULTS" "SELECT status, base, deductions FROM grades WHERE status <> 'pending'")
    fi
    if [[ $found ]]; then
        same "$found" 'graded|100.0|0.0' && ((ended == 0 || ended == 2)) && echo graded
    else
        same "$ended" 2 && grep -q '^cugrade: ' log && echo pending
    fi
}

# heals OPTION...: the next grading ends as the undisturbed one did, and leaves nothing lying about.
heals() {
    grade "$@" >log-next 2>&1 &&
        same "$(standing)" "$(cat undisturbed)" &&
        grep -q '101.*graded' "$RESULTS/grades.csv" && [[ -s $RESULTS/feedback/101.html ]] &&
        same "$(find tmp "$RESULTS/inbox" -mindepth 1 && find . -name '.partial*')" ''
}
