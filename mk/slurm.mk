# Work on a cluster's nodes. mk/commands.mk says how the variables get here.

#: SLURM=1            from a login node: grade in Slurm's jobs, or selfcheck through srun
#: SLURM_OPTIONS=TEXT more options for sbatch or srun, such as --account=mine

export CUGRADE_SLURM_OPTIONS := $(call given,SLURM_OPTIONS)
on_slurm = $(filter-out 0 no false off,$(call given,SLURM))
SLURM_FLAGS = $(if $(on_slurm),--slurm --slurm-options "$$CUGRADE_SLURM_OPTIONS")

ifneq ($(on_slurm),)
selfcheck submit profile doctor validate: private CUGRADE := $(CUGRADE) srun --cache $(BUILD)/cache \
	--assignment "$$CUGRADE_ASSIGNMENT" --backend "$$CUGRADE_BACKEND" \
	--slurm-options "$$CUGRADE_SLURM_OPTIONS" --
endif
