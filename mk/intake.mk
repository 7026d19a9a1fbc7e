.PHONY: fetch

fetch: all ## clone the url column of ROSTER=, or Canvas's links, into SUBMISSIONS=
	$(call cugrade,fetch) --submissions "$$CUGRADE_SUBMISSIONS" $(ROSTER_FLAGS) -- "$$CUGRADE_ROSTER"
