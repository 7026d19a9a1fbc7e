# Reports and exports. They need the results, but neither a GPU nor the submissions.

EXPORT_PASSED := TO GRADEBOOK COLUMN GRADEBOOK_COLUMNS OUT_OF FROM NOTE KNOWN
$(foreach name,$(EXPORT_PASSED),$(eval export CUGRADE_$(name) := $$(call given,$(name))))
unexport $(EXPORT_PASSED)

#: TO=PLATFORM        export to canvas, moodle, gradescope or autolab; feedback to the first two
#: GRADEBOOK=FILE     the Canvas gradebook or Moodle worksheet to fill in
#: COLUMN=NAME        the assignment in a Canvas gradebook that has several
#: GRADEBOOK_COLUMNS= which of its columns are which, as in 'id=Matric'
#: OUT_OF=POINTS      scale the export so that full base points are worth this
#: COMMENTS=1         also put the derivation of each grade into Moodle's comments
#: INSIST=1           export, pack or mail provisional grades too
#: FROM=ADDRESS       who mail is from
#: NOTE=TEXT          words of your own, to open each mail
#: SEND=1             send the mail; without it, make mail is a dry run
#: CHANGED=1          mail again those whose total has changed
#: KNOWN=PATH         an earlier term's results, or a folder of public solutions

.PHONY: scoreboard export feedback mail known

scoreboard: all ## rewrite the reports from the database in RESULTS=
	$(call cugrade,scoreboard) --results "$$CUGRADE_RESULTS"

export: all ## export the grades in RESULTS= to the platform TO=
	$(call cugrade,export) --results "$$CUGRADE_RESULTS" --column "$$CUGRADE_COLUMN" \
		--columns "$$CUGRADE_GRADEBOOK_COLUMNS" --out-of "$$CUGRADE_OUT_OF" \
		$(call switch,INSIST,--insist) $(call switch,COMMENTS,--comments) \
		-- "$$CUGRADE_TO" $${CUGRADE_GRADEBOOK:+"$$CUGRADE_GRADEBOOK"}

feedback: all ## pack the students' pages in a zip that the platform TO= takes back
	$(call cugrade,feedback) --results "$$CUGRADE_RESULTS" $(call switch,INSIST,--insist) \
		-- "$$CUGRADE_TO"

# A SEND that happens to be in the caller's environment must not turn a dry run into a real one.
mail: all ## e-mail each student their feedback FROM= you, once; a dry run without SEND=1
	$(call cugrade,mail) --results "$$CUGRADE_RESULTS" --from "$$CUGRADE_FROM" --note "$$CUGRADE_NOTE" \
		$(if $(call given,SEND),$(call switch,SEND,--send)) $(call switch,CHANGED,--changed) \
		$(call switch,INSIST,--insist)

known: all ## compare the class with the solutions in KNOWN= too; without it, list them
	$(call cugrade,known) --results "$$CUGRADE_RESULTS" -- $${CUGRADE_KNOWN:+"$$CUGRADE_KNOWN"}
