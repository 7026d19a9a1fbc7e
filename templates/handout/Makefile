# `make help` lists the targets, and README.md shows how to use them.

ASSIGNMENT = @NAME@
BUILD := cugrade/build
CUGRADE := $(BUILD)/cugrade

.DEFAULT_GOAL := help
MAKEFLAGS += --no-builtin-rules --no-print-directory
MAKEOVERRIDES :=

.PHONY: all clean
all:
	@test -x $(CUGRADE) || echo 'Building the checker. This happens only once.'
	@$(MAKE) --silent --jobs="$$(nproc)" -C cugrade BUILD=build

clean: ## remove the checker and what it has compiled; your solution stays
	rm -rf $(BUILD)

include cugrade/mk/commands.mk cugrade/mk/slurm.mk
