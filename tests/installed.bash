# For tests that work as a TA does: in a course, with an installed cugrade.

# install_into PREFIX [VARIABLE=VALUE...]
install_into() {
    make -C "$ROOT" --old-file=all install BUILD="$BUILD" PREFIX="$1" "${@:2}"
}

# start_course: installs into $PREFIX, and starts $COURSE with the assignment `squares` in it.
start_course() {
    export PREFIX="$BATS_FILE_TMPDIR/the prefix" COURSE="$BATS_FILE_TMPDIR/TA's course"
    install_into "$PREFIX"
    "$PREFIX/bin/cugrade" init --cache "$BUILD/cache" "$COURSE"
    mkdir "$COURSE/build"
    ln -s "$BUILD/cache" "$COURSE/build/cache"
    in_course new squares
}

# in_course COMMAND ARGUMENT...: the installed cugrade, run in $COURSE.
in_course() {
    (cd "$COURSE" && "$PREFIX/bin/cugrade" "$1" --cache build/cache "${@:2}")
}

# course_make TARGET VARIABLE=VALUE...
course_make() {
    make --no-print-directory -C "$COURSE" BACKEND=emulator "$@"
}

# copy_course: from now on this test has a course of its own to change.
copy_course() {
    cp -a "$COURSE" "$BATS_TEST_TMPDIR/course"
    COURSE=$BATS_TEST_TMPDIR/course
}
