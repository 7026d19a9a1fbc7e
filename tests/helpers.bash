# Shared by the .bats files: `load helpers`, or `load ../helpers` from tests/gpu/.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${BUILD:-$ROOT/build}
export ROOT BUILD

# A test's own calls of make must not inherit the flags and variables of `make test`.
unset MAKEFLAGS MFLAGS MAKELEVEL

# cugrade COMMAND ARGUMENT...: the built program, with one cache for all tests.
cugrade() {
    "$BUILD/cugrade" "$1" --cache "$BUILD/cache" "${@:2}"
}

# sql RESULTS QUERY: rows from the sqlite3 shell, with | between the columns.
sql() {
    sqlite3 -cmd '.timeout 60000' "$1/grades.db" "$2"
}

has_gpu() {
    nvidia-smi -L 2>/dev/null | grep -q '^GPU'
}

need_gpu() {
    has_gpu || skip "needs a GPU"
}

# same ACTUAL EXPECTED
same() {
    [[ $1 == "$2" ]] || {
        printf 'expected: %s\n     got: %s\n' "$2" "$1" >&2
        return 1
    }
}

# contains TEXT PART, and lacks TEXT PART
contains() {
    [[ $1 == *"$2"* ]] || {
        printf 'expected to find: %s\nin: %s\n' "$2" "$1" >&2
        return 1
    }
}

lacks() {
    [[ $1 != *"$2"* ]] || {
        printf 'expected not to find: %s\nin: %s\n' "$2" "$1" >&2
        return 1
    }
}
