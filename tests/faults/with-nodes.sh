#!/usr/bin/env bash
# with-nodes.sh CARDS COMMAND...: runs that with a /dev in which so many cards have their nodes.
# It must be started in a mount namespace of its own.
set -euo pipefail
mkdir dev
mount -t tmpfs none dev
for name in null zero full random urandom tty; do
    touch dev/$name
    mount --bind /dev/$name dev/$name
done
for ((card = 0; card < $1; card++)); do
    touch dev/nvidia$card
done
mount --rbind dev /dev
exec "${@:2}"
