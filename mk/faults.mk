# Tests that are too long for `make test`, or need more than it does.

.PHONY: test-slurm test-kills test-faults

test-slurm: all mock-gpu ## grade through a Slurm cluster that is started on loopback (needs root or sudo)
	@$(TEST_ENVIRONMENT) tests/slurm/with-cluster.sh tests/run tests/slurm/slurm.bats

#: KILLS=N SEED=N     how often test-kills kills (100), and the seed of its choices (1)
test-kills: all mock-gpu ## kill -9 a grading at random moments, and compare its grades
	@$(TEST_ENVIRONMENT) tests/faults/kills.sh $(or $(KILLS),100) $(or $(SEED),1)

#: SCENES=NAME...     the gradings of tests/faults/scenes.bash that test-faults disturbs (all)
test-faults: all mock-gpu $(BUILD)/saboteur ## make each program and each folder of a grading fail in turn
	@$(TEST_ENVIRONMENT) tests/faults/sweep.sh all $(or $(SEED),1) $(SCENES)

test: $(BUILD)/saboteur

$(BUILD)/saboteur: tests/faults/saboteur.c
	@mkdir -p $(@D)
	$(call say,CC,$<) $(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $< -lseccomp -lpthread
