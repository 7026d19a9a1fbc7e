#!/usr/bin/env bash
# Puts each fault of faults/ into a copy of the product, and fails unless the model test finds it
# within so many sequences. With --check, it only tries whether the patches still apply.
#
#     tests/model/faults.sh SEQUENCES | --check
set -euo pipefail
cd "$(dirname "$0")/../.."

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -r Makefile mk grader scoreboard tests "$copy"
[[ ! -f config.mk ]] || cp config.mk "$copy"
cd "$copy"
# Without this, git would apply the patches to any repository that holds TMPDIR.
git init -q
export XDG_CACHE_HOME=$copy/cache

# The patches have no context, so that only an edit of their own lines breaks them.
apply() { git apply --unidiff-zero "$@"; }
build() { make -s -j"$(nproc)" BUILD=build WERROR= build/model-test >/dev/null; }

for patch in tests/model/faults/*.patch; do
    apply --check "$patch" || { echo "$patch no longer applies" >&2 && exit 1; }
done
[[ $1 != --check ]] || exit 0

build
cp build/model-test build/model-test-sound
missed=0
for patch in tests/model/faults/*.patch; do
    apply "$patch"
    build
    # One process, so that the first seed that fails is the one found.
    build/model-test 1 "$1" 1 >/dev/null 2>report || true
    apply --reverse "$patch"
    seed=$(sed -n 's/^Sequence \([0-9]*\):$/\1/p' report)
    if [[ $seed ]] && build/model-test-sound "$seed" 1 >/dev/null; then
        printf '%-26s sequence %-4s %s\n' "$(basename "$patch" .patch)" "$seed" \
            "$(sed -n 's/^FAILED: //p' report)"
    else
        printf '%-26s NOT FOUND\n' "$(basename "$patch" .patch)"
        cat report
        missed=1
    fi
done
exit $missed
