# What a course's Makefile includes: the checkout's targets, less those that build cugrade.

BUILD := build
CUGRADE := .cugrade/cugrade

.DEFAULT_GOAL := help
MAKEFLAGS += --no-builtin-rules

.PHONY: all
all:

# The fragments that pass something to cugrade, after the one that says how.
COMMAND_RULES := .cugrade/share/mk/commands.mk
include $(COMMAND_RULES)
include $(filter-out $(COMMAND_RULES),$(shell grep -lE 'call (cugrade|given),' .cugrade/share/mk/*.mk))
