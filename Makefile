# Tests and distribution share the release profile, so that wasmtime is built once.
CARGO ?= cargo
GUEST := --profile guest --target wasm32-wasip2
TARGET_DIR := $(or $(CARGO_TARGET_DIR),target)
# Loading shared libraries would be a quarter of a hook's time. The result is still position-independent.
# host/hook/layout/generate explains the linker script.
HOOK_FLAGS := $(if $(filter Linux,$(shell uname)),-C target-feature=+crt-static -C link-arg=-Thost/hook/layout/hot.ld)
RUST_EXAMPLES := no-sudo-rust inventory no-console-log
# tests/languages installs its toolchains here too.
TOOLS := $(abspath $(TARGET_DIR))/tmp/languages/tools
GO_HOME := $(TOOLS)/go-1.26.3
export PATH := $(PATH):$(GO_HOME)/bin
export GOCACHE = $(TOOLS)/go-cache
ARCHIVE = tenter-$(shell dist/tenter --version | cut -d' ' -f2)-$(shell rustc --print host-tuple)

.PHONY: test-sdks agent-sdks ts-tools
.PHONY: lint-ts lint-python lint-go lint-c
.PHONY: demo test test-dist test-agents test-languages examples bench lint dist build tenter go wasm-target

demo: tenter ## One scripted session in a scratch project; needs no key
	examples/demo/run dist

test: wasm-target ## Every test that needs no other agent
	tests/require bwrap curl python3 tmux
	$(CARGO) test --release

test-dist: build ## The slim hook binary, which only `make dist` builds
	$(CARGO) test --release --test slim_hook

test-agents: build ## The real Claude Code, Codex and Gemini CLIs and the official MCP client, offline; needs npm
	$(CARGO) build $(GUEST) --package test-guests --example puppet
	tests/agents/run dist/tenter

SDK_VENV := $(TOOLS)/agent-sdk
SDK_TS := examples/agent-sdk/typescript
# SCENARIOS may name a further Python program, which drives the binary in --cli against its own mock.
test-sdks: build agent-sdks ts-tools ## The Agent SDK examples in Python and TypeScript, offline; needs pip and npm
	$(NPM_BIN)/tsc --project $(SDK_TS)
	examples/agent-sdk/run dist/tenter dist/examples/no-sudo-rust.wasm $(SDK_VENV)/bin/python
	$(if $(SCENARIOS),env -i PATH="$$PATH" $(SDK_VENV)/bin/python $(SCENARIOS) --cli dist/tenter)

agent-sdks: $(SDK_VENV)/installed $(SDK_TS)/node_modules/.package-lock.json

$(SDK_VENV)/installed: examples/agent-sdk/python/requirements.txt
	python3 -m venv $(SDK_VENV)
	$(SDK_VENV)/bin/pip install --quiet --requirement $<
	touch $@

$(SDK_TS)/node_modules/.package-lock.json: $(SDK_TS)/package-lock.json
	cd $(SDK_TS) && npm ci --no-audit --no-fund

bench: build ## Times each path; ONLY="dispatch hook" picks groups
	$(CARGO) bench --profile release --bench bench -- $(ONLY)

lint: wasm-target lint-ts lint-python lint-go lint-c
	$(CARGO) fmt --all --check
	shellcheck $$(git grep -l '^#!.*sh$$' -- ':!*.rs' ':!*.md' ':!*.toml')
	$(CARGO) clippy --release --all-targets -- -D warnings
	$(CARGO) clippy $(GUEST) --workspace --lib --examples $(addprefix --exclude=,$(HOST_CRATES)) -- -D warnings
	cd tests/agents && npx --yes @biomejs/biome@2.6.12 ci .
HOST_CRATES = $(shell sed -n '2s/^name = "\(.*\)"/\1/p' -s host/*/Cargo.toml)

NPM_BIN := plugins/sdk/ts/node_modules/.bin
ts-tools:
	cd plugins/sdk/ts && npm install --ignore-scripts --no-package-lock --no-audit --no-fund

lint-ts: ts-tools agent-sdks
	$(NPM_BIN)/biome ci --error-on-warnings
	$(NPM_BIN)/tsc --project plugins/sdk/ts
	$(NPM_BIN)/tsc --project $(SDK_TS) --noEmit
	$(NPM_BIN)/tsc --ignoreConfig --noEmit --strict --checkJs --module nodenext \
	  --typeRoots plugins/sdk/ts/node_modules/@types --types node plugins/sdk/ts/build.mjs

VENV := $(TOOLS)/python-lint
lint-python: export MYPYPATH = plugins/sdk/python/src:$(VENV)/bindings
lint-python: agent-sdks
	test -d $(VENV) || python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --requirement plugins/sdk/python/requirements-lint.txt
	$(VENV)/bin/ruff check --no-cache
	$(VENV)/bin/ruff format --no-cache --check
	$(VENV)/bin/mypy --strict --python-executable $(SDK_VENV)/bin/python --cache-dir $(VENV)/cache examples/agent-sdk/python
	rm -rf $(VENV)/bindings
	$(VENV)/bin/componentize-py -d wit -d plugins/sdk/guest.wit -w tenter:sdk/python bindings $(VENV)/bindings
	for source in plugins/sdk/python/src plugins/templates/python/*.py examples/*-python/main.py; do \
	  $(VENV)/bin/mypy --strict --python-version 3.14 --follow-imports silent --cache-dir $(VENV)/cache $$source || exit; \
	done

GO_SOURCES = $(wildcard examples/*-go/main.go plugins/templates/go/*.go tests/languages/fixtures/*.go)
lint-go: export GOOS = wasip1
lint-go: export GOARCH = wasm
lint-go: go
	unformatted=$$(gofmt -d plugins/sdk/go $(GO_SOURCES)) && test -z "$$unformatted" || { echo "$$unformatted"; exit 1; }
	# The generated bindings read addresses out of memory, as they must.
	cd plugins/sdk/go && go vet -trimpath -unsafeptr=false ./...
	for source in $(abspath $(GO_SOURCES)); do go -C plugins/sdk/go vet -trimpath $$source || exit; done

C_SOURCES = $(wildcard plugins/sdk/c/*.c examples/*-c/*.c plugins/templates/c/*.c tests/languages/fixtures/*.c)
CLANG_FORMAT := $(TOOLS)/clang-format-23.1.3
lint-c:
	test -x $(CLANG_FORMAT)/bin/clang-format || \
	  { python3 -m venv $(CLANG_FORMAT) && $(CLANG_FORMAT)/bin/pip install --quiet clang-format==23.1.3; }
	$(CLANG_FORMAT)/bin/clang-format --dry-run --Werror $(C_SOURCES) plugins/sdk/c/*.h
	$(CC) -fsyntax-only -std=c17 -Wall -Wextra -Werror -Wno-attributes -Iplugins/sdk/c $(C_SOURCES)

dist: build ## dist/tenter, the Rust examples and an archive
	tar -czf dist/$(ARCHIVE).tar.gz README.md LICENSE docs -C dist tenter tenter-hook examples

build: tenter
	$(CARGO) rustc --profile hook --package tenter-hook --bin tenter-hook --features slim -- $(HOOK_FLAGS)
	install $(TARGET_DIR)/hook/tenter-hook dist/

tenter: wasm-target
	$(CARGO) build --release
	$(CARGO) build $(GUEST) $(addprefix --package=,$(RUST_EXAMPLES))
	mkdir -p dist/examples
	install $(TARGET_DIR)/release/tenter dist/
	for name in $(RUST_EXAMPLES); do \
	  cp $(TARGET_DIR)/wasm32-wasip2/guest/$$(echo $$name | tr - _).wasm dist/examples/$$name.wasm || exit; \
	done

# What toolchains need to reach their registries. Tenter sees nothing else of your set-up.
REGISTRY := $(filter NODE_EXTRA_CA_CERTS NPM_CONFIG_% PIP_% SSL_CERT_% HTTPS_PROXY NO_PROXY,$(.VARIABLES))
examples: tenter go ## Adds the other languages' examples to dist/examples
	home=$$(mktemp -d) && trap 'rm -rf "$$home"' EXIT && \
	for project in $(dir $(wildcard examples/no-sudo-*/tenter-plugin.toml)); do \
	  env -i HOME="$$home" $(foreach name,PATH GOCACHE $(REGISTRY),$(name)="$$$(name)") \
	    dist/tenter build --tools $(TOOLS) $$project && \
	  cp $$project/build/*.wasm dist/examples/$$(basename $$project).wasm || exit; \
	done

test-languages: wasm-target go ## new, build and test in each language; ONLY=python picks tests
	$(CARGO) test --release --test languages -- $(ONLY)

go:
	@command -v go > /dev/null || micromamba create --yes --quiet --prefix $(GO_HOME) --channel conda-forge go-nocgo=1.26.3 || \
	  { echo 'Install Go 1.26 or later: https://go.dev/dl' >&2; exit 1; }

wasm-target:
	@test -d "$$(rustc --print target-libdir --target wasm32-wasip2)" || rustup target add wasm32-wasip2
