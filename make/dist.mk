# From dist/ to a user's machine.
.PHONY: install dist completions

PREFIX ?= $(HOME)/.local
PROGRAMS := dist/tenter$(EXE) dist/tenter-hook$(EXE)
# dist/ keeps the symbols, for profiling. A Windows program has none inside.
INSTALL_STRIPPED := install $(if $(EXE),,-s)
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
ARCHIVE = tenter-$(VERSION)-$(shell rustc --print host-tuple)
SHA256 = $(if $(shell command -v sha256sum),sha256sum,shasum -a 256)

install: build completions ## Both programs and their completions, into ~/.local or PREFIX
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	$(INSTALL_STRIPPED) $(PROGRAMS) "$(DESTDIR)$(PREFIX)/bin/"
	share="$(DESTDIR)$(PREFIX)/share" && \
	mkdir -p "$$share/bash-completion/completions" "$$share/zsh/site-functions" "$$share/fish/vendor_completions.d" && \
	cp dist/completions/tenter.bash "$$share/bash-completion/completions/tenter" && \
	cp dist/completions/_tenter "$$share/zsh/site-functions/" && \
	cp dist/completions/tenter.fish "$$share/fish/vendor_completions.d/"
	@test "$$(command -v tenter)" -ef "$(PREFIX)/bin/tenter" || echo 'Now put $(PREFIX)/bin first on your PATH.'

dist: build completions ## The same in an archive, with its checksum
	rm -rf dist/tenter-[0-9]*
	mkdir -p dist/$(ARCHIVE)/examples
	$(INSTALL_STRIPPED) $(PROGRAMS) dist/$(ARCHIVE)/
	cp -R dist/completions README.md CHANGELOG.md LICENSE docs wit dist/$(ARCHIVE)/
	cp $(RUST_EXAMPLES:%=dist/examples/%.wasm) dist/$(ARCHIVE)/examples/
	cd dist && tar -czf $(ARCHIVE).tar.gz $(ARCHIVE) && $(SHA256) $(ARCHIVE).tar.gz > $(ARCHIVE).tar.gz.sha256
	rm -r dist/$(ARCHIVE)

completions: tenter
	mkdir -p dist/completions
	for pair in bash:tenter.bash zsh:_tenter fish:tenter.fish powershell:_tenter.ps1; do \
	  env -i dist/tenter completions $${pair%:*} > dist/completions/$${pair#*:} || exit; \
	done
