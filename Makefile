# Each target installs what it needs. Every part must work with GNU Make 3.81, which macOS ships.
include make/build.mk make/dist.mk make/tools.mk make/test.mk make/lint.mk

.DEFAULT_GOAL := help
.PHONY: help
help:
	@awk -F ':.*## ' 'FNR == 1 && NR > 1 && shown { print ""; shown = 0 } \
	  /^[a-z-]+:.*## / { printf "make %-16s%s\n", $$1, $$2; shown = 1 }' $(MAKEFILE_LIST)
