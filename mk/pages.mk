# Joins the page templates for scoreboard/pages.c: each file's name and then its text, both ended by
# a zero byte. The folder's date changes when a file is removed.

PAGES := $(sort $(wildcard scoreboard/pages/*))

$(BUILD)/pages.joined: $(PAGES) scoreboard/pages
	@mkdir -p $(@D)
	@for page in $(PAGES); do printf '%s\0' "$${page##*/}" && cat $$page && printf '\0'; done >$@

$(BUILD)/objects/scoreboard/pages.o: $(BUILD)/pages.joined
