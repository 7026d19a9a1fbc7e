# For a benchmark that grades the programs of tests/programs/ on a GPU. Without one, loading this
# ends it. Otherwise $work is an empty folder that is named after it.

# shellcheck source=tests/helpers.bash
. "$(dirname "$0")/../tests/helpers.bash"
# shellcheck source=tests/programs.bash
TEST_BACKEND=gpu . "$ROOT/tests/programs.bash"
has_gpu || { echo "Skipped: this needs a GPU." && exit; }

work=$BUILD/bench/$(basename "$0" .sh)
rm -rf "$work"
mkdir -p "$work"

# grade_anew ASSIGNMENT RESULTS OPTION...: grades $work/class into a new folder in $work. Only the
# compiled objects carry over from other gradings.
grade_anew() {
    mkdir -p "$work/cache" "$2"
    ln -s ../cache "$2/cache"
    grade_for "$1" "$work/class" "$2" "${@:3}" >"$2/log"
}
