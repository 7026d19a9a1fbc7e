# Tests, benchmarks and lint.

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))
TEST_ENVIRONMENT = BUILD=$(abspath $(BUILD))

.PHONY: test test-unit test-gpu bench lint format

.SECONDARY: $(UNIT_TESTS:$(BUILD)/%=$(BUILD)/objects/%.o)
$(BUILD)/tests/unit/%: $(BUILD)/objects/tests/unit/%.o $(BUILD)/libcugrade.a
	@mkdir -p $(@D)
	$(call say,LINK,$@) $(CC) $(LDFLAGS) $(SANITIZE_FLAGS) -o $@ $^ -lcmocka $(LIBRARIES)

-include $(wildcard $(BUILD)/objects/tests/unit/*.d)

#: TESTS=FILE...      the .bats files that test or test-gpu runs (all)
#: QUICK=1            test and test-slurm leave out the tests that are tagged as long
test: all $(UNIT_TESTS) ## run the tests that need no GPU
	@$(TEST_ENVIRONMENT) tests/run $(or $(TESTS),$(UNIT_TESTS) $(wildcard tests/*.bats))

test-unit: $(UNIT_TESTS)
	@$(TEST_ENVIRONMENT) tests/run $(UNIT_TESTS)

# These compare times, or read the card's counters, so each has the machine to itself.
GPU_TESTS_ALONE := $(patsubst %,tests/gpu/%.bats,assignments counters device rules samples tools) \
	tests/isolation.bats tests/sandbox.bats
GPU_TESTS := $(or $(TESTS),$(sort $(GPU_TESTS_ALONE) $(wildcard tests/gpu/*.bats)))

test-gpu: all ## run the tests that need a GPU
	@$(TEST_ENVIRONMENT) TEST_JOBS=3 TEST_BACKEND=gpu tests/run \
		$(filter-out $(GPU_TESTS_ALONE),$(GPU_TESTS)) --alone $(filter $(GPU_TESTS_ALONE),$(GPU_TESTS))

#: BENCH=NAME...      the scripts in bench/ that bench runs (all)
bench: all ## measure speed and memory against their targets
	@for script in $(or $(BENCH:%=bench/%.sh),$(wildcard bench/*.sh)); do \
		echo "== $$script"; $(TEST_ENVIRONMENT) bash $$script || exit; done

lint: $(CUGRADE) ## check includes and format, and run the static analysers
	@$(TEST_ENVIRONMENT) tests/lint $(CPPFLAGS)

format:
	@tests/lint --fix
