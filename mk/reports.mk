# Reports and exports. They need the results, but neither a GPU nor the submissions.

.PHONY: scoreboard

scoreboard: all ## rewrite the reports from the database in RESULTS=
	$(call cugrade,scoreboard) --results "$$CUGRADE_RESULTS"
