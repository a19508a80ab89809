# The tests, and the benchmark.
.PHONY: test test-dist test-install test-languages test-agents test-sdks bench

# Not the examples: tests/all holds and runs their code.
test: wasm-target ## Every test that needs no other agent
	tests/require bwrap curl python3 tmux
	$(CARGO) test --release --tests
	$(CARGO) test --release --doc

test-dist: build ## The slim hook binary
	$(CARGO) test --release --test slim_hook

test-install: dist ## Each way to install, in an empty home; ONLY=slim adds the slow one
	tests/install/run $(ONLY)

test-languages: wasm-target go ## new, build and test in each language; ONLY=python picks tests
	$(CARGO) test --release --test languages -- $(ONLY)

test-agents: build ## The real Claude Code, Codex and Gemini CLIs and the official MCP client, offline; needs npm
	$(CARGO) build $(GUEST) --package test-guests --example puppet
	tests/agents/run dist/tenter

# SCENARIOS may name a further Python program, which drives the binary in --cli against its own mock.
test-sdks: build agent-sdks ts-tools ## The Agent SDK examples in Python and TypeScript, offline; needs pip and npm
	$(NPM_BIN)/tsc --project $(SDK_TS)
	examples/agent-sdk/run dist/tenter dist/examples/no-sudo-rust.wasm $(SDK_VENV)/bin/python
	$(if $(SCENARIOS),env -i PATH="$$PATH" $(SDK_VENV)/bin/python $(SCENARIOS) --cli dist/tenter)

bench: peers build examples ## Times each path beside its peers; ONLY="dispatch hook" picks groups
	$(CARGO) bench --profile release --bench bench -- $(ONLY)
