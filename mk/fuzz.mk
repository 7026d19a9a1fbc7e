# libFuzzer on the targets in tests/fuzz/. They get a build of their own, by clang.

FUZZ_TARGETS := $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_FLAGS := -O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all

#: FUZZ=NAME...       the targets in tests/fuzz/ that fuzz runs (all)
#: FUZZ_S=N           seconds for each (300)
.PHONY: fuzz
fuzz: ## fuzz the parsers under the sanitizers
	@$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_FLAGS)' SANITIZERS= WERROR= \
		$(patsubst %,$(BUILD)/fuzz/%_fuzz,$(or $(FUZZ),$(FUZZ_TARGETS)))
	@tests/fuzz/run.sh $(BUILD)/fuzz $(or $(FUZZ_S),300) $(or $(FUZZ),$(FUZZ_TARGETS))

.SECONDARY: $(FUZZ_TARGETS:%=$(BUILD)/objects/tests/fuzz/%_fuzz.o)
$(BUILD)/%_fuzz: $(BUILD)/objects/tests/fuzz/%_fuzz.o $(BUILD)/libcugrade.a \
		$(BUILD)/libcugrade-emulator.a
	$(call say,LINK,$@) $(CC) $(CFLAGS) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES)

-include $(wildcard $(BUILD)/objects/tests/fuzz/*.d)
