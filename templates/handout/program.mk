# Builds the cugrade of a handout, which holds just the sources that it needs.

SOURCES := $(filter-out grader/emulator/% grader/harness/%,$(shell find grader -name '*.c'))
OBJECTS := $(SOURCES:%.c=$(BUILD)/objects/%.o)

$(BUILD)/objects/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(CUGRADE): $(OBJECTS)
	ln -sfn .. $(BUILD)/share
	$(CC) $(LDFLAGS) -o $@ $^ -lm -ldl -lpthread

# Warnings are for those who can mend them, and other compilers find other ones.
override CFLAGS += -w
say :=

-include $(OBJECTS:.o=.d)
