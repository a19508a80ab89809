# What the tests and linters need besides Rust. Each is installed once.
.PHONY: tools agent-sdks ts-tools go peers

# tests/languages installs its toolchains here too.
TOOLS := $(abspath $(TARGET_DIR))/tmp/languages/tools
SDK_VENV := $(TOOLS)/agent-sdk
SDK_TS := examples/agent-sdk/typescript
NPM_BIN := plugins/sdk/ts/node_modules/.bin
PYTHON_LINT := $(TOOLS)/python-lint
CLANG_FORMAT := $(TOOLS)/clang-format-23.1.3
ZIG := $(TOOLS)/cross-compiler-0.17.1
GO_HOME := $(TOOLS)/go-1.26.3

# Not for every target, since Windows separates its PATH otherwise.
GO_USERS := go examples test-languages lint-go bench
$(GO_USERS): export PATH := $(PATH):$(GO_HOME)/bin
export GOCACHE = $(TOOLS)/go-cache

tools: agent-sdks ts-tools go $(PYTHON_LINT)/installed $(CLANG_FORMAT)/installed
	tests/agents/install

peers:
	tests/bench/peers/install

agent-sdks: $(SDK_VENV)/installed $(SDK_TS)/node_modules/.package-lock.json

ts-tools: plugins/sdk/ts/node_modules/.installed

$(SDK_VENV)/installed: examples/agent-sdk/python/requirements.txt
$(PYTHON_LINT)/installed: plugins/sdk/python/requirements-lint.txt
$(SDK_VENV)/installed $(PYTHON_LINT)/installed:
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --requirement $^
	touch $@

$(CLANG_FORMAT)/installed: PIN = clang-format==23.1.3
$(ZIG)/installed: PIN = ziglang==0.17.1
$(CLANG_FORMAT)/installed $(ZIG)/installed:
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet $(PIN)
	touch $@

$(SDK_TS)/node_modules/.package-lock.json: $(SDK_TS)/package-lock.json
	cd $(SDK_TS) && npm ci --no-audit --no-fund

plugins/sdk/ts/node_modules/.installed: plugins/sdk/ts/package.json
	cd $(<D) && npm install --ignore-scripts --no-package-lock --no-audit --no-fund
	touch $@

go:
	@command -v go > /dev/null || micromamba create --yes --quiet --prefix $(GO_HOME) --channel conda-forge go-nocgo=1.26.3 || \
	  { echo 'Install Go 1.26 or later: https://go.dev/dl' >&2; exit 1; }
