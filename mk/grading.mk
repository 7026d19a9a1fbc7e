# Grading. mk/commands.mk says how the variables get here.

#: SUBMISSIONS=PATH   a folder, or a platform's zip (submissions/)
#: RESULTS=DIR        where grades and reports go (results/ASSIGNMENT)
#: ROSTER=FILE        the class as CSV, or the platform's gradebook
#: JOBS=N             submissions to work on at once (by cores and memory)
#: SANDBOX=no         grade without the sandbox, letting students' code do all that you can

GRADING_FLAGS = --results "$$CUGRADE_RESULTS" --backend "$$CUGRADE_BACKEND" --jobs "$$CUGRADE_JOBS" \
	$(if $(filter 0 no false off,$(call given,SANDBOX)),--no-sandbox) $(SLURM_FLAGS)

.PHONY: grade regrade

grade: all ## grade SUBMISSIONS= into RESULTS=; with none, the sample class
	$(call cugrade,grade) --submissions "$$CUGRADE_SUBMISSIONS" --roster "$$CUGRADE_ROSTER" \
		$(GRADING_FLAGS)

regrade: all ## judge student ID=, or all, anew and show what would change
	$(call cugrade,regrade) $(GRADING_FLAGS) -- $${CUGRADE_ID:+"$$CUGRADE_ID"}
