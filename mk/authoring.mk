# From a new assignment to the end of the term. mk/commands.mk says how the variables get here.

.PHONY: handout validate term

handout: all ## pack what students need, as ASSIGNMENT-handout.tar.gz
	$(call cugrade,handout)

# On a cluster it goes to a node as a whole, through srun.
validate: private SLURM_FLAGS :=
validate: all ## check the staff solution, the starter, the samples and the handout
	$(call cugrade,validate) $(GRADING_FLAGS)

term: all ## add up the assignments that term.ini lists, into results/term/
	$(call cugrade,term)
