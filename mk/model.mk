# The model test of tests/model/. It lies beside cugrade, to find `share` as cugrade does.

MODEL_TEST := $(BUILD)/model-test
MODEL_OBJECTS := $(patsubst %.c,$(BUILD)/objects/%.o,$(wildcard tests/model/*.c))

.PHONY: test-model test-model-faults
test: $(MODEL_TEST)

$(MODEL_TEST): $(MODEL_OBJECTS) $(BUILD)/libcugrade.a
	@ln -sfnr . $(BUILD)/share
	$(call say,LINK,$@) $(CC) $(LDFLAGS) $(SANITIZE_FLAGS) -Wl,--wrap=scratch_sweep \
		-o $@ $^ $(LIBRARIES)

-include $(MODEL_OBJECTS:.o=.d)

#: SEQUENCES=N        how many test-model plays (10000), with seeds from SEED on
test-model: $(MODEL_TEST) ## play random sequences of events against a model of the gradebook
	@XDG_CACHE_HOME=$(abspath $(BUILD))/xdg-cache $< $(or $(SEED),1) $(or $(SEQUENCES),10000)

test-model-faults: ## put known faults into a copy, and fail unless test-model finds each
	@tests/model/faults.sh $(or $(SEQUENCES),2000)
