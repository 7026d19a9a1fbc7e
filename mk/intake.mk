.PHONY: fetch

fetch: all ## clone the url column of ROSTER= into SUBMISSIONS=
	$(call cugrade,fetch) --submissions "$$CUGRADE_SUBMISSIONS" $(ROSTER_FLAGS) -- "$${CUGRADE_ROSTER:?name the class list with ROSTER=FILE}"
