# Installing, the source tarball, and the package for machines without root.
#
# cugrade finds everything beside its real executable, so all of it goes into lib/cugrade/, and
# bin/ gets a link. The installed tree can be moved.

#: PREFIX=DIR         where install puts cugrade (/usr/local); DESTDIR= is put before it
#: STAFF_GROUP=NAME   who else may read the installed hidden cases and staff solutions (nobody)
PREFIX ?= /usr/local

# The shell reads these from its environment, so that they may hold spaces and quotes.
install uninstall: export CUGRADE_PREFIX = $(DESTDIR)$(PREFIX)
install: export CUGRADE_STAFF_GROUP = $(STAFF_GROUP)

.PHONY: install uninstall dist package test-slow

install: all ## install under PREFIX=
	@scripts/install $(BUILD) "$$CUGRADE_PREFIX" "$$CUGRADE_STAFF_GROUP"

uninstall: ## remove it again; courses and results stay
	@scripts/install --remove "$$CUGRADE_PREFIX"

DIST := cugrade-$(VERSION)

dist: ## pack the files that git tracks as cugrade-VERSION.tar.gz
	@mkdir -p $(BUILD)
	@git ls-files -z >$(BUILD)/dist.files
	@tar --create --gzip --file $(DIST).tar.gz --transform 's|^|$(DIST)/|S' --owner=0 --group=0 \
		--numeric-owner --mode=u+rw,go=u-w --mtime=@$$(git log -1 --format=%ct) \
		--null --files-from $(BUILD)/dist.files
	@echo 'Wrote $(DIST).tar.gz'

package: ## pack cugrade with its libraries, for a cluster; it needs micromamba or conda
	+@scripts/package $(BUILD)/package $(DIST)-x86_64.tar.gz

test-slow: all ## test the tarball, a clone, the package, and each assignment's validity and handout
	@$(TEST_ENVIRONMENT) tests/run $(or $(TESTS),$(wildcard tests/slow/*.bats))
