# A course that is graded by cugrade. `make help` lists the targets.

# The assignment to work on when the command line names none.
ASSIGNMENT ?= @NAME@

ifeq ($(wildcard .cugrade/cugrade),)
$(error .cugrade does not lead to an installed cugrade; run `cugrade init` in this folder)
endif
include .cugrade/share/templates/course.mk
