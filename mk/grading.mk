# Grading. mk/commands.mk says how the variables get here.

#: SUBMISSIONS=PATH   a folder, or a platform's zip (submissions/)
#: RESULTS=DIR        where grades and reports go (results/ASSIGNMENT)
#: ROSTER=FILE        the class as CSV, or the platform's gradebook
#: ROSTER_COLUMNS=LIST  which of its columns are which, as in 'id=Student ID,time='
#: ROSTER_DATES=ORDER dmy or mdy: how it means 1/3/2026
#: JOBS=N             submissions to work on at once (by cores and memory)
#: SANDBOX=no         grade without the sandbox, letting students' code do all that you can

ROSTER_PASSED := ROSTER_COLUMNS ROSTER_DATES
$(foreach name,$(ROSTER_PASSED),$(eval export CUGRADE_$(name) := $$(call given,$(name))))
unexport $(ROSTER_PASSED)

ROSTER_FLAGS = --columns "$$CUGRADE_ROSTER_COLUMNS" --dates "$$CUGRADE_ROSTER_DATES"
GRADING_FLAGS = --results "$$CUGRADE_RESULTS" --backend "$$CUGRADE_BACKEND" --jobs "$$CUGRADE_JOBS" \
	$(if $(filter 0 no false off,$(call given,SANDBOX)),--no-sandbox) $(SLURM_FLAGS)

.PHONY: grade regrade

grade: all ## grade SUBMISSIONS= into RESULTS=; with none, the sample class
	$(call cugrade,grade) --submissions "$$CUGRADE_SUBMISSIONS" --roster "$$CUGRADE_ROSTER" \
		$(ROSTER_FLAGS) $(GRADING_FLAGS)

regrade: all ## judge student ID=, or all, anew and show what would change
	$(call cugrade,regrade) $(GRADING_FLAGS) -- $${CUGRADE_ID:+"$$CUGRADE_ID"}
