# Reports and exports. They need the results, but neither a GPU nor the submissions.

EXPORT_PASSED := TO GRADEBOOK COLUMN
$(foreach name,$(EXPORT_PASSED),$(eval export CUGRADE_$(name) := $$(call given,$(name))))
unexport $(EXPORT_PASSED)

#: TO=PLATFORM        export to canvas, moodle, gradescope or autolab
#: GRADEBOOK=FILE     the Canvas gradebook or Moodle worksheet to fill in
#: COLUMN=NAME        the assignment in a Canvas gradebook that has several
#: INSIST=1           export provisional grades too

.PHONY: scoreboard export

scoreboard: all ## rewrite the reports from the database in RESULTS=
	$(call cugrade,scoreboard) --results "$$CUGRADE_RESULTS"

export: all ## export the grades in RESULTS= to the platform TO=
	$(call cugrade,export) --results "$$CUGRADE_RESULTS" --column "$$CUGRADE_COLUMN" \
		$(call switch,INSIST,--insist) -- "$$CUGRADE_TO" $${CUGRADE_GRADEBOOK:+"$$CUGRADE_GRADEBOOK"}
