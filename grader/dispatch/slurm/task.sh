#!/bin/sh
# What cugrade gives to sbatch. The command comes as arguments, so that nothing needs quoting.
exec "$@" "$SLURM_ARRAY_TASK_ID"
