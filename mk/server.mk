# The server. mk/commands.mk says how the variables get here.

#: PORT=N             that serve listens on (8080)

export CUGRADE_PORT := $(call given,PORT)
unexport PORT

.PHONY: serve links

# A course's Makefile names an assignment for the other targets, but the server shows them all.
# It takes the shell's place, so that the signal which ends make reaches it.
serve: export CUGRADE_ASSIGNMENT := \
	$(if $(filter-out file,$(origin ASSIGNMENT))$(call given,RESULTS),$(call given,ASSIGNMENT))
serve: all ## take uploads on PORT=, judge them, and show students and staff their pages
	$(if $(LEFT_OUT),$(error The server needs libmicrohttpd; run scripts/install-deps))
	@exec $(patsubst @%,%,$(call cugrade,serve)) --port "$$CUGRADE_PORT" \
		--roster "$$CUGRADE_ROSTER" $(ROSTER_FLAGS) $(GRADING_FLAGS)

links: all ## print the server's personal links as CSV
	$(call cugrade,links) --results "$$CUGRADE_RESULTS"
