# Builds cugrade. SANITIZERS=address,undefined instruments it.

SANITIZE_FLAGS := $(if $(SANITIZERS),-fsanitize=$(SANITIZERS) -fno-sanitize-recover=all)
LIBRARIES := -lsqlite3 -larchive -lseccomp -linih -lcsv -lsodium -lyaml -lm -ldl -lpthread

# A machine that only grades need not have libmicrohttpd.
ifeq ($(shell $(CC) $(CPPFLAGS) -E -include microhttpd.h - </dev/null >/dev/null 2>&1 && echo y),y)
LIBRARIES += -lmicrohttpd
else
LEFT_OUT := grader/server/% grader/cli/serve.c grader/cli/links.c
endif

# The emulator and the harness are linked into runners, not into cugrade. lean/ is for handouts.
SOURCES := $(filter-out grader/emulator/% grader/harness/% $(wildcard grader/*/lean/*) $(LEFT_OUT), \
	$(shell find $(wildcard grader scoreboard) -name '*.c' | sort))
OBJECTS := $(SOURCES:%.c=$(BUILD)/objects/%.o)
COMMAND_OBJECTS := $(filter $(BUILD)/objects/grader/cli/%,$(OBJECTS))
QUERIES := $(shell find $(wildcard grader scoreboard) -path '*/queries/*.sql' | sort)
ASSETS := $(shell find $(wildcard grader/store/schema grader/gpu scoreboard) -type f ! -name '*.[ch]')

$(BUILD)/objects/%.o: %.c
	@mkdir -p $(@D)
	$(call say,CC,$<) $(CC) $(CPPFLAGS) $(CFLAGS) $(SANITIZE_FLAGS) -Wa,-I$(BUILD) $(DEPENDENCY_FLAGS) -c -o $@ $<

# An SQLite that is too old stops the build before anything else is compiled.
SQLITE_CHECK := $(BUILD)/objects/grader/store/library.o
$(filter-out $(SQLITE_CHECK),$(OBJECTS)): | $(SQLITE_CHECK)

# It has the version.
$(OBJECTS): Makefile

# The compiler's own list of dependencies leaves out what EMBED reads.
$(patsubst %.c,$(BUILD)/objects/%.o,$(shell grep -l '^EMBED' $(SOURCES))): $(ASSETS) $(BUILD)/queries.sql

$(BUILD)/queries.sql: $(QUERIES)
	@mkdir -p $(@D)
	@cat $^ >$@

$(BUILD)/libcugrade.a: $(filter-out $(COMMAND_OBJECTS),$(OBJECTS))
	@rm -f $@
	$(call say,AR,$@) $(AR) qcs $@ $^

# cugrade finds the harness and the assignments in `share` beside itself, here as when installed.
$(CUGRADE): $(COMMAND_OBJECTS) $(BUILD)/libcugrade.a
	@ln -sfnr . $(BUILD)/share
	$(call say,LINK,$@) $(CC) $(LDFLAGS) $(SANITIZE_FLAGS) -o $@ $^ $(LIBRARIES)

-include $(OBJECTS:.o=.d)
