# From a new assignment to the end of the term. mk/commands.mk says how the variables get here.

.PHONY: handout validate term

handout: all ## pack what students need, as ASSIGNMENT-handout.tar.gz
	$(call cugrade,handout)
