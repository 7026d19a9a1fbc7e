# The handout. Its cugrade has only the students' commands and links no library: what would need
# one has a stand-in under lean/ in its own folder. Linking that program here proves that it can be
# done, and the linker's map then says which sources a handout must hold.

LEAN_COMMANDS := main cli probe srun selfcheck submit profile run doctor
LEAN_ROOTS := $(patsubst %.c,$(BUILD)/objects/%.o, \
	$(LEAN_COMMANDS:%=grader/cli/%.c) $(wildcard grader/*/lean/*.c))

# A thin archive, so that the map names its members by their paths.
$(BUILD)/lean/libcugrade.a: $(BUILD)/libcugrade.a
	@mkdir -p $(@D) && rm -f $@
	@$(AR) qcsT $@ $(filter-out $(COMMAND_OBJECTS),$(OBJECTS))

$(BUILD)/handout.files: $(LEAN_ROOTS) $(BUILD)/lean/libcugrade.a
	$(call say,LINK,$(BUILD)/lean/cugrade) $(CC) $(LDFLAGS) $(SANITIZE_FLAGS) \
		-Wl,-Map=$(BUILD)/lean/map -o $(BUILD)/lean/cugrade $^ -lm -ldl -lpthread
	@sed -n 's|.*objects/\(grader/[^ ()]*\)\.o.*|$(BUILD)/objects/\1.d|p' $(BUILD)/lean/map | \
		sort -u | xargs grep -ho 'grader/[^ :]*\.[ch]\b' | sort -u >$@
	@echo grader/gpu/gate.ptx >>$@

all: $(BUILD)/handout.files

-include $(LEAN_ROOTS:.o=.d)
