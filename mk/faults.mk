# Tests that are too long for `make test`, or need more than it does.

.PHONY: test-slurm test-kills

test-slurm: all mock-gpu ## grade through a Slurm cluster that is started on loopback (needs root or sudo)
	@$(TEST_ENVIRONMENT) tests/slurm/with-cluster.sh tests/run tests/slurm/slurm.bats

#: KILLS=N SEED=N     how often test-kills kills (100), and the seed of its choices (1)
test-kills: all mock-gpu ## kill -9 a grading at random moments, and compare its grades
	@$(TEST_ENVIRONMENT) tests/faults/kills.sh $(or $(KILLS),100) $(or $(SEED),1)
