#!/usr/bin/env bash
# The emulator's speed on kernels like students', on one core and on all.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
BUILD=${BUILD:-$root/build}
PROGRAMS=$(mktemp -d)
trap 'rm -rf "$PROGRAMS"' EXIT

# shellcheck source=tests/emulator/build.bash
source "$root/tests/emulator/build.bash"
compile_to_ptx "$root/bench/emulator/kernels.cu"
link_emulated kernels "$PROGRAMS/kernels.o"

echo "million thread-instructions a second on one core (target: 300 with whole warps)"
taskset -c "$(taskset -cp $$ | grep -o '[0-9]*$')" "$PROGRAMS/kernels"
echo "on $(nproc) cores"
"$PROGRAMS/kernels"
echo "under the checks, which use one core"
CUGRADE_LISTEN=checks "$PROGRAMS/kernels"
