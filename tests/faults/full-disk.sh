#!/usr/bin/env bash
# full-disk.sh FOLDER KIB...: grades with each of these amounts of room left in the folder, which is
# results or tmp, and fails if that blames a student or if the disk never is in the way.
# It must be started in a mount namespace of its own, where it puts a small tmpfs on the folder.
set -euo pipefail
# shellcheck source=tests/helpers.bash
source "${0%/*}/../helpers.bash"
# shellcheck source=tests/mock-gpu/class.bash
source "$ROOT/tests/mock-gpu/class.bash"

folder=$1
cp -a "$folder" before
mount -t tmpfs -o size=16m none "$folder"
cp -a before/. "$folder"
for kib in "${@:2}"; do
    rm -f "$folder/ballast"
    room_kib=$(df -k --output=avail "$folder" | tail -n 1)
    head -c $(((room_kib - kib) * 1024)) /dev/zero >"$folder/ballast"
    grade --jobs 2 >"log-$kib" 2>&1 || grep -qi 'no space left\|disk is full\|MiB free' "log-$kib"
    ! has_tables || nobody_is_blamed
done
grep -q '^cugrade: ' log-*

rm "$folder/ballast"
cp -a "$folder" after
umount "$folder"
rm -r "$folder"
mv after "$folder"
