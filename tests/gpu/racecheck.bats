#!/usr/bin/env bats
# The programs of checks/ on a GPU, and under compute-sanitizer.

load ../helpers
load ../emulator/build
load ../checks/corpus

setup_file() {
    export PROGRAMS=$BATS_FILE_TMPDIR
}
