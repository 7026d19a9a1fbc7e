# Every entry point of cugrade; `make help` lists them. Settings of your own go in config.mk.

VERSION := 0.1.0
BUILD ?= build
-include config.mk

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:
MAKEFLAGS += --no-builtin-rules --no-print-directory

CFLAGS ?= -O2 -g
override CFLAGS += -std=gnu17 -Wall -Wextra -Wshadow -Wformat=2 -Wvla -Wmissing-prototypes \
	$(if $(WERROR),-Werror)
override CPPFLAGS += -D_GNU_SOURCE -Igrader -I. -DCUGRADE_VERSION='"$(VERSION)"'

CUGRADE := $(BUILD)/cugrade
say = $(if $(V),,@printf '  %-4s %s\n' $(1) $(2);)

.PHONY: all clean help
all: $(CUGRADE) ## build cugrade

include $(sort $(wildcard mk/*.mk))

clean: ## remove what was built; results stay
	rm -rf $(BUILD)

help: ## show this
	@echo 'Targets:'
	@sed -n 's/^\([a-z-]*\):.* ## /\1|/p' $(MAKEFILE_LIST) | sort | \
		while IFS='|' read -r name text; do printf '  make %-11s %s\n' "$$name" "$$text"; done
	@echo
	@echo 'Variables:'
	@sed -n 's/^#: /  /p' $(MAKEFILE_LIST)
