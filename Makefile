# Every entry point of cugrade; `make help` lists them. Settings of your own go in config.mk.

VERSION := 0.2.0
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

# A list of dependencies names its object by $(BUILD), which may be spelt another way next time.
DEPENDENCY_FLAGS = -MMD -MP -MT '$(patsubst $(BUILD)/%,$$(BUILD)/%,$@)'

CUGRADE := $(BUILD)/cugrade
say = $(if $(V),,@printf '  %-4s %s\n' $(1) $(2);)

.PHONY: all clean
all: $(CUGRADE) ## build cugrade

include $(sort $(wildcard mk/*.mk))

clean: ## remove what was built; results stay
	rm -rf $(BUILD)
