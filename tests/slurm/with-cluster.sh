#!/usr/bin/env bash
# Runs a command beside a Slurm cluster of two nodes, which $SLURM_CONF names. The daemons live in a
# temporary folder, in a network that has only loopback, and in a process namespace that ends with
# the command. A node's jobs see the mock GPU in $CLUSTER/NODE/, which the command must make.
#
# slurmd and the namespaces need root, so another user is asked for sudo. The command and its jobs
# still run as that user, who is the cluster's administrator, and leave no file of root's behind.
set -euo pipefail
PATH+=:/usr/sbin

if [[ -z ${CLUSTER:-} ]]; then
    for program in munged slurmctld slurmd sbatch ip; do
        command -v $program >/dev/null || {
            echo "cannot find $program; scripts/install-deps --slurm installs it" >&2
            exit 1
        }
    done
    as_root=()
    if ((EUID != 0)); then
        command -v sudo >/dev/null || {
            echo 'slurmd must be started by root, and there is no sudo' >&2
            exit 1
        }
        as_root=(sudo --preserve-env)
    fi
    CLUSTER=$(mktemp -d /tmp/cugrade-cluster-XXXXXX)
    trap '"${as_root[@]}" rm -rf "$CLUSTER"' EXIT
    # sudo resets these two even when it preserves the rest.
    "${as_root[@]}" env PATH="$PATH" HOME="$HOME" CLUSTER="$CLUSTER" \
        unshare --net --uts --pid --fork --kill-child --mount-proc "$0" "$@"
    exit
fi

user=$(stat -c %U "$CLUSTER")
as_user=(setpriv --reuid "$user" --regid "$(id -g "$user")" --init-groups)

hostname localhost
ip link set lo up
# Slurm resolves no name on a machine whose only address is 127.0.0.1.
ip address add 127.0.0.2/8 dev lo

export SLURM_CONF=$CLUSTER/slurm.conf
sed "s|@CLUSTER@|$CLUSTER|g; s|@USER@|$user|" "${0%/*}/slurm.conf" >"$SLURM_CONF"
echo 'Name=gpu File=/dev/full' >"$CLUSTER/gres.conf"
cat >"$CLUSTER/prolog" <<END
#!/bin/sh
echo "export LD_LIBRARY_PATH=$CLUSTER/\$SLURMD_NODENAME"
echo "export CUGRADE_NVCC=$BUILD/mock-gpu/bin/nvcc"
END
chmod 755 "$CLUSTER" "$CLUSTER/prolog"

"${as_user[@]}" mungekey --create --keyfile "$CLUSTER/munge.key"
"${as_user[@]}" munged --key-file "$CLUSTER/munge.key" --socket "$CLUSTER/munge.socket" \
    --pid-file "$CLUSTER/munged.pid" --log-file "$CLUSTER/munged.log" \
    --seed-file "$CLUSTER/munged.seed"
"${as_user[@]}" slurmctld
slurmd -N node1
slurmd -N node2
for ((waited = 0; $(sinfo --noheader --Node --states=idle | wc -l) < 2; waited++)); do
    ((waited < 60)) || {
        tail "$CLUSTER"/*.log >&2
        exit 1
    }
    sleep 1
done
"${as_user[@]}" "$@"
