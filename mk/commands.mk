# The targets that TAs and students use. Each is one call of cugrade. The Makefiles of a course and
# of a handout include this file too.
#
# Values reach the shell through the environment and unexpanded, so that a path or a name may hold
# spaces, quotes or a dollar sign.

# Only these may come from the caller's environment. WSL, for one, sets NAME to the host's name.
INHERITED := ASSIGNMENT BACKEND SUBMISSIONS RESULTS ROSTER SRC LINK
PASSED := $(INHERITED) ID NAME JOBS CASE FLAGS
given = $(if $(filter $(1),$(INHERITED))$(filter-out environment,$(origin $(1))),$(value $(1)))
$(foreach name,$(PASSED),$(eval export CUGRADE_$(name) := $$(call given,$(name))))
unexport $(PASSED)

# $(call switch,VARIABLE,--flag) is the flag if the variable is set to something that means yes.
switch = $(if $(filter-out 0 no false off,$($(1))),$(2))
cugrade = @$(CUGRADE) $(1) --cache $(BUILD)/cache --assignment "$$CUGRADE_ASSIGNMENT"

#: ASSIGNMENT=NAME    a folder in cases/ (kth-attention)
#: BACKEND=WORD       auto, gpu or emulator (auto: the emulator only if no GPU is usable)
#: SRC=PATH           your solution: a folder, a .cu file or an archive (the starter in kernels/)
#: LINK=URL           your personal link, with which submit hands in to the course's server
#: CASE=PATTERN       only the cases whose PROBLEM/NAME fits, with what they print, such as 'kth/*'
#: VERBOSE=true       selfcheck shows every case and the nvcc command; profile, every line
#: SANITIZE=1         selfcheck also runs compute-sanitizer
#: ARGS=WORDS         for the program that run starts
#: FLAGS=TEXT         more for its nvcc, such as '-DN=64 -lcublas'
#: PROFILE=1          run says why the program is slow, in place of the checks

.PHONY: selfcheck submit profile run doctor help

selfcheck: all ## check SRC= on the public cases
	$(call cugrade,selfcheck) --backend "$$CUGRADE_BACKEND" --src "$$CUGRADE_SRC" \
		--id "$$CUGRADE_ID" --case "$$CUGRADE_CASE" \
		$(call switch,VERBOSE,--verbose) $(call switch,SANITIZE,--sanitize)

submit: all ## hand SRC= in by LINK=; or pack it as ID-NAME.tar.gz, given ID= and NAME=
	$(call cugrade,submit) --backend "$$CUGRADE_BACKEND" --src "$$CUGRADE_SRC" \
		--id "$$CUGRADE_ID" --name "$$CUGRADE_NAME" $(call switch,VERBOSE,--verbose)

profile: all ## say why SRC= is slow: by Nsight Compute, or without a GPU by the emulator's counts
	$(call cugrade,profile) --backend "$$CUGRADE_BACKEND" --src "$$CUGRADE_SRC" \
		--id "$$CUGRADE_ID" --case "$$CUGRADE_CASE" $(call switch,VERBOSE,--verbose)

run: all ## build any CUDA program SRC=FILE.cu, and run it under the emulator's checks
	$(if $(CUGRADE_SRC),,$(error Say which program, as in: make run SRC=hello.cu))
	$(call cugrade,run) --flags "$$CUGRADE_FLAGS" $(call switch,PROFILE,--profile) \
		$(call switch,VERBOSE,--verbose) "$$CUGRADE_SRC" -- $(call given,ARGS)

doctor: all ## say what this machine can do, and how to mend what it cannot
	$(call cugrade,doctor)

help: ## show this
	@echo 'Targets:'
	@sed -n 's/^\([a-z-]*\):.* ## /\1|/p' $(MAKEFILE_LIST) | sort | \
		while IFS='|' read -r name text; do printf '  make %-11s %s\n' "$$name" "$$text"; done
	@echo
	@echo 'Variables:'
	@sed -n 's/^#: /  /p' $(MAKEFILE_LIST)
