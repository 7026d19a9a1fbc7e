# What hands the library's cases to Python. It lies beside cugrade, to find `share` as cugrade does.

LIBRARY_CASES := $(BUILD)/library-cases

test-gpu bench: $(LIBRARY_CASES)

$(LIBRARY_CASES): $(BUILD)/objects/tests/library/cases.o $(BUILD)/libcugrade.a
	@ln -sfnr . $(BUILD)/share
	$(call say,LINK,$@) $(CC) $(LDFLAGS) $(SANITIZE_FLAGS) -o $@ $^ $(LIBRARIES)

-include $(BUILD)/objects/tests/library/cases.d
