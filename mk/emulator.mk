# Builds the emulator. It is linked into students' runners, so it is never instrumented.

EMULATOR_SOURCES := $(filter-out grader/emulator/abi/%, \
	$(sort $(wildcard grader/emulator/*.c grader/emulator/*/*.c)))
EMULATOR_OBJECTS := $(EMULATOR_SOURCES:grader/%.c=$(BUILD)/%.o)

# Results must be IEEE's, one rounding an instruction. The rest lets the loops over lanes become
# vector code.
EMULATOR_FLAGS := -O2 -g1 -fPIC -ffp-contract=off -fno-math-errno -fno-trapping-math \
	-fno-strict-aliasing -ftree-vectorize

$(BUILD)/emulator/%.o: grader/emulator/%.c
	@mkdir -p $(@D)
	$(call say,CC,$<) $(CC) $(CPPFLAGS) $(CFLAGS) $(EMULATOR_FLAGS) $(DEPENDENCY_FLAGS) -c -o $@ $<

$(BUILD)/libcugrade-emulator.a: $(EMULATOR_OBJECTS)
	@rm -f $@
	$(call say,AR,$@) $(AR) qcs $@ $^

all: $(BUILD)/libcugrade-emulator.a

-include $(EMULATOR_OBJECTS:.o=.d)
