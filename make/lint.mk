# Checks that run none of the code.
.PHONY: lint lint-ts lint-python lint-go lint-c check-platforms

HOST_CRATES = $(shell awk -F '"' 'FNR == 2 { print $$2 }' host/*/Cargo.toml)
EXTISM_GUARD := tests/bench/peers/extism/Cargo.toml

lint: wasm-target lint-ts lint-python lint-go lint-c ## Formatters and linters, for every language
	$(CARGO) fmt --all --check
	shellcheck $$(git grep -l '^#!.*sh$$' -- ':!*.rs' ':!*.md' ':!*.toml')
	$(CARGO) clippy --release --all-targets -- -D warnings
	$(CARGO) clippy $(GUEST) --workspace --lib --examples $(addprefix --exclude=,$(HOST_CRATES)) -- -D warnings
	$(CARGO) fmt --check --manifest-path $(EXTISM_GUARD)
	$(CARGO) clippy --locked --manifest-path $(EXTISM_GUARD) --target wasm32-wasip2 --target-dir $(TARGET_DIR) -- -D warnings
	cd tests/agents && npx --yes @biomejs/biome@2.6.12 ci .

lint-ts: ts-tools agent-sdks
	$(NPM_BIN)/biome ci --error-on-warnings
	$(NPM_BIN)/tsc --project plugins/sdk/ts
	$(NPM_BIN)/tsc --project $(SDK_TS) --noEmit
	$(NPM_BIN)/tsc --ignoreConfig --noEmit --strict --checkJs --module nodenext \
	  --typeRoots plugins/sdk/ts/node_modules/@types --types node plugins/sdk/ts/build.mjs

lint-python: export MYPYPATH = plugins/sdk/python/src:$(PYTHON_LINT)/bindings
lint-python: agent-sdks $(PYTHON_LINT)/installed
	$(PYTHON_LINT)/bin/ruff check --no-cache
	$(PYTHON_LINT)/bin/ruff format --no-cache --check
	$(PYTHON_LINT)/bin/mypy --strict --python-executable $(SDK_VENV)/bin/python --cache-dir $(PYTHON_LINT)/cache examples/agent-sdk/python
	rm -rf $(PYTHON_LINT)/bindings
	$(PYTHON_LINT)/bin/componentize-py -d wit -d plugins/sdk/guest.wit -w tenter:sdk/python bindings $(PYTHON_LINT)/bindings
	for source in plugins/sdk/python/src plugins/templates/python/*.py examples/*-python/main.py tests/bench/peers/*.py; do \
	  $(PYTHON_LINT)/bin/mypy --strict --python-version 3.14 --follow-imports silent --cache-dir $(PYTHON_LINT)/cache $$source || exit; \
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
lint-c: $(CLANG_FORMAT)/installed
	$(CLANG_FORMAT)/bin/clang-format --dry-run --Werror $(C_SOURCES) plugins/sdk/c/*.h
	$(CC) -fsyntax-only -std=c17 -Wall -Wextra -Werror -Wno-attributes -Iplugins/sdk/c $(C_SOURCES)

# Nothing is linked or run. Zig compiles the C of SQLite, ring and wasmtime.
PLATFORMS := aarch64-apple-darwin x86_64-pc-windows-gnu
check-platforms: export CRATE_CC_NO_DEFAULTS = 1
check-platforms: export CC_aarch64_apple_darwin = $(ZIG)/bin/python-zig cc -target aarch64-macos
check-platforms: export AR_aarch64_apple_darwin = $(ZIG)/bin/python-zig ar
check-platforms: export CC_x86_64_pc_windows_gnu = $(ZIG)/bin/python-zig cc -target x86_64-windows-gnu
check-platforms: export AR_x86_64_pc_windows_gnu = $(ZIG)/bin/python-zig ar
check-platforms: wasm-target $(ZIG)/installed ## Whether both programs compile for macOS and Windows
	$(foreach platform,$(PLATFORMS),$(call add-target,$(platform));)
	$(CARGO) check $(PLATFORMS:%=--target=%) --features tenter-hook/slim
